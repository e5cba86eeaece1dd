// Blocks of an image's bytes, which no format converts. A block may hang over an edge: there a
// load repeats the nearest texel, and a store does nothing.
#include "compiler/esimd/lanes.h"
#include "compiler/esimd/lowerings.h"
#include "compiler/esimd/vectors.h"
#include "compiler/image/surface.h"

using namespace llvm;

namespace emu::esimd {
namespace {

class MediaBlock {
public:
  MediaBlock(Call &call, Type *data)
      : bytes(vectorOf(call.getInt8Ty(), data->getPrimitiveSizeInBits() / 8)), call(call),
        image(surfaceStart(call[1])), width(call.constant(3)),
        pitch(std::max<unsigned>(PowerOf2Ceil(width), 4)) {
    if (call.constant(0) != 0 || call.constant(2) != 0)
      throw Unsupported("a media block of one field or plane of an image");
  }

  /// Calls `access` for whole rows if they fit, and else for single bytes, with their place in the
  /// register.
  void forEachRun(bool repeatsEdge,
                  function_ref<void(Expr pointer, Expr first, unsigned count)> access) const {
    const Expr x = call[4].resized(64, /*isSigned=*/true);
    const Expr texelBytes = image.texelBytes().resized(64);
    const Expr rowBytes = image.size(0).resized(64) * texelBytes;
    const Expr fits = (x >= 0) & (x + width <= rowBytes);
    const auto nearestByte = [&](const Expr &byte) {
      const Expr inTexel = (call(call.CreateSRem(byte, texelBytes)) + texelBytes) % texelBytes;
      return (byte < 0).choose(inTexel,
                               (byte < rowBytes).choose(byte, rowBytes - texelBytes + inTexel));
    };
    call.forEach(elementCount(bytes) / pitch, [&](const Expr &row) {
      const Expr y = row + call[5], rows = image.size(1);
      const image::Texel start = {call.int32(0),
                                  y.apply(Intrinsic::smax, 0).apply(Intrinsic::smin, rows - 1)};
      const Expr isWanted = repeatsEdge ? call(call.getTrue()) : y.below(rows);
      call.onlyIf(fits & isWanted,
                  [&] { access(image.pointerInRow(start, x), row * pitch, width); });
      call.onlyIf(~fits & isWanted, [&] {
        call.forEach(width, [&](const Expr &column) {
          const Expr byte = x + column.resized(64);
          call.onlyIf(repeatsEdge ? isWanted : byte.below(rowBytes), [&] {
            access(image.pointerInRow(start, nearestByte(byte)), row * pitch + column, 1);
          });
        });
      });
    });
  }

  Type *const bytes; ///< The register's.

private:
  Call &call;
  const image::Surface image;
  const unsigned width, pitch; ///< Of a row in the image, and in the register.
};

} // namespace

Value *mediaLoad(Call &call) {
  const MediaBlock block(call, call.type());
  const Staged loaded(call(Constant::getNullValue(block.bytes)));
  block.forEachRun(true, [&](const Expr &pointer, const Expr &first, unsigned count) {
    loaded.write(first, call.load(vectorOf(block.bytes, count), pointer));
  });
  return loaded.whole().as(call.type());
}

Value *mediaStore(Call &call) {
  const MediaBlock block(call, call[6].type());
  const Staged stored(call[6].as(block.bytes));
  block.forEachRun(false, [&](const Expr &pointer, const Expr &first, unsigned count) {
    call.store(stored.elements(first, count), pointer);
  });
  return nullptr;
}

} // namespace emu::esimd
