#include "compiler/image/surface.h"

#include "compiler/cpu/check_pass.h"

using namespace llvm;

namespace emu::image {

Surface::Surface(const Expr &handle)
    : emit(*handle.emitter),
      descriptor((handle.asInteger() & ~std::uint64_t{sampler::allBits}).as(handle.type())),
      texels(emit(emit.CreateFreeze(emit.load(handle.type(), descriptor)))) {
  static_assert(offsetof(ImageDescriptor, texels) == 0);
}

/// Frozen, since the check of uninitialised values need not follow it.
Expr Surface::field(std::size_t offset, Type *type) const {
  return emit(emit.CreateFreeze(emit.loadInternal(
      type ? type : emit.getInt32Ty(), emit.offsetPointer(descriptor, emit.int64(offset)))));
}

Expr Surface::contains(const Texel &texel) const {
  Expr inside = emit(emit.getTrue());
  for (const auto &[axis, coordinate] : enumerate(texel))
    inside = coordinate.below(size(axis)) & inside;
  return inside;
}

Expr Surface::pointerInRow(const Texel &texel, const Expr &offset) const {
  constexpr std::array pitches = {offsetof(ImageDescriptor, rowPitch),
                                  offsetof(ImageDescriptor, slicePitch)};
  Expr bytes = offset.resized(64);
  for (const auto &[coordinate, pitch] : zip(drop_begin(texel), pitches))
    bytes = bytes + coordinate.resized(64) * field(pitch, emit.getInt64Ty());
  return emit.offsetPointer(texels, bytes);
}

void Surface::forEachPiece(const Texel &texel,
                           function_ref<void(Type *, Expr, Expr, Expr)> access) const {
  emit.onlyIf(contains(texel), [&] {
    const Expr bytes = texelBytes();
    const Expr first = pointerInRow(texel, texel[0].resized(64) * bytes.resized(64));
    const auto inPiecesOf = [&](unsigned pieceBytes) {
      emit.forRange(emit.int32(0), bytes, emit.int32(pieceBytes), [&](const Expr &offset) {
        access(emit.getIntNTy(8 * pieceBytes), emit.offsetPointer(first, offset),
               offset / texelWordBytes,
               pieceBytes == texelWordBytes ? emit.int32(0) : offset % texelWordBytes * 8);
      });
    };
    const Expr inWords = (bytes % texelWordBytes).is(0);
    emit.onlyIf(inWords, [&] { inPiecesOf(texelWordBytes); });
    emit.onlyIf(~inWords, [&] { inPiecesOf(1); });
  });
}

Expr Surface::load(const Texel &texel) const {
  AllocaInst *words =
      emit.variableWith(Constant::getNullValue(FixedVectorType::get(emit.getInt32Ty(), 4)));
  forEachPiece(texel, [&](Type *type, const Expr &pointer, const Expr &word, const Expr &bit) {
    const Expr piece = emit.load(type, pointer).resized(32) << bit, old = emit.read(words);
    emit.CreateStore(emit.withElement(old, word, old[word] | piece), words);
  });
  return emit.read(words);
}

void Surface::store(const Texel &texel, const Expr &words) const {
  forEachPiece(texel, [&](Type *type, const Expr &pointer, const Expr &word, const Expr &bit) {
    emit.store((words[word] >> bit).resized(type), pointer);
  });
}

void Surface::reportIf(const Expr &condition, Misuse misuse, const Texel &texel) const {
  if (!emit.kernel.variant.has(CheckId::Images))
    return;
  emit.onlyIf(condition, [&] {
    const auto along = [&](unsigned axis) {
      return axis < texel.size() ? texel[axis] : emit.int32(0);
    };
    callHook(emit, misuseHook, emit.getVoidTy(),
             {emit.int32(static_cast<std::uint32_t>(misuse)), emit.newSite(SiteKind::Other),
              emit.localIndex().resized(32), descriptor.asInteger(), along(0), along(1), along(2)});
  });
}

} // namespace emu::image
