// Loads and stores of whole blocks, in one and two dimensions.
#include "compiler/esimd/lanes.h"
#include "compiler/esimd/lowerings.h"
#include "compiler/esimd/vectors.h"

using namespace llvm;

namespace emu::esimd {
namespace {

constexpr unsigned owordBytes = 16;

/// Blocks that lie side by side on a surface, and how a register holds them.
struct Shape {
  int blocks, width, height;
  int elementBytes;
  int registerSize; ///< Each block has an equal share of it.
  bool transposed;
  bool packed; ///< Each dword holds a piece of one column, as DPAS wants its matrix B.

  int columns() const { return blocks * width; }

  int registerIndex(int row, int column) const {

    const int perDword = packed ? 4 / elementBytes : 1;
    const int pitch = PowerOf2Ceil(transposed ? height : width * perDword);

    const int start = column / width * (registerSize / blocks);
    column %= width;
    return start + (transposed ? column * pitch + row
                               : row / perDword * pitch + column * perDword + row % perDword);
  }
};

/// The limits are those of the intrinsics: one less than the size, and in bytes but for the height.
struct Surface {
  Expr address, lastByte, lastRow, pitchLimit;
  Expr x, y; ///< Of the first block, in elements.
};

struct Access {
  Shape shape;
  Surface surface;
  Expr enabled;
};

Access decode(Call &call, Type *data) {
  constexpr std::uint64_t transposed = 2;
  const auto number = [&](unsigned operand) { return static_cast<int>(call.constant(operand)); };
  const int elementBytes = data->getScalarSizeInBits() / 8, size = elementCount(data);
  const StringRef name = intrinsicName(call.symbol);
  if (!name.contains(".desc"))
    return {{number(5), number(6), number(7), elementBytes, size, number(4) == transposed,
             number(8) != 0},
            {call[9], call[10], call[11], call[12], call[13], call[14]},
            call[0][0]};
  const Expr fields = call[5];
  return {{number(2), number(3), number(4), elementBytes, size, name.ends_with(".transpose"),
           name.ends_with(".vnni")},
          {fields.as(vectorOf(call.getInt64Ty(), 8))[0], fields[2], fields[3], fields[4],
           fields[5] + call[6], fields[6] + call[7]},
          call[0][0]};
}

/// Calls `body` for each run of elements that lies on the surface, with its place in row-major
/// order: for whole rows if they fit, and else for single elements.
void forEachRun(const Access &access,
                function_ref<void(Expr pointer, Expr first, int count)> body) {
  const auto &[shape, surface, enabled] = access;
  Emitter &emit = *enabled.emitter;
  if (shape.columns() <= 0 || shape.height <= 0 || (shape.packed && shape.elementBytes > 4))
    throw Unsupported("a 2-D block whose shape is not valid");
  auto *known = dyn_cast<PtrToIntInst>(&*surface.address);
  Value *base =
      known ? known->getPointerOperand() : surface.address.as(emit.getPtrTy(GenericSpace));
  const Expr pitch = surface.pitchLimit.resized(64) + 1, rows = surface.lastRow.resized(64) + 1;
  const Expr columns = (surface.lastByte.resized(64) + 1) / shape.elementBytes;
  const Expr x = surface.x.resized(64, /*isSigned=*/true);
  const Expr y = surface.y.resized(64, /*isSigned=*/true);

  const auto run = [&](const Expr &row, const Expr &column, int count) {
    const Expr down = y + row.resized(64), across = x + column.resized(64);
    emit.onlyIf(down.below(rows) & across.below(columns), [&] {
      body(emit.offsetPointer(base, down * pitch + across * shape.elementBytes),
           row * shape.columns() + column, count);
    });
  };
  const Expr fits = (x >= 0) & (x + shape.columns() <= columns);
  emit.onlyIf(enabled & fits, [&] {
    emit.forEach(shape.height, [&](const Expr &row) { run(row, emit.int32(0), shape.columns()); });
  });
  emit.onlyIf(enabled & ~fits, [&] {
    emit.forEach(shape.height, [&](const Expr &row) {
      emit.forEach(shape.columns(), [&](const Expr &column) { run(row, column, 1); });
    });
  });
}

} // namespace

void relaxAlignments(Kernel &kernel) {
  const bool slmIsAccessors = kernel.code.localVariables.empty();
  const auto relax = [&](auto *access) {
    Type *type = getLoadStoreType(access);
    // copy_to and copy_from promise users that an element's alignment is enough there.
    if (slmIsAccessors && access->getPointerAddressSpace() == LocalSpace)
      type = type->getScalarType();
    // The headers claim 16 bytes by default, even of a block whose neighbour cannot have them.
    access->setAlignment(
        commonAlignment(access->getAlign(), kernel.layout().getTypeStoreSize(type)));
  };
  for_each(allOf<LoadInst>(*kernel.body), relax);
  for_each(allOf<StoreInst>(*kernel.body), relax);
}

Value *owordLoad(Call &call) {
  const bool inBytes = intrinsicName(call.symbol).ends_with(".unaligned");
  const Expr pointer =
      call.offsetPointer(surfaceStart(call[1]), inBytes ? call[2] : call[2] * owordBytes);
  // Even the unaligned form reads dwords.
  return call.CreateAlignedLoad(call.type(), pointer, Align(4));
}

Value *owordStore(Call &call) {
  call.CreateAlignedStore(call[2], call.offsetPointer(surfaceStart(call[0]), call[1] * owordBytes),
                          Align(4));
  return nullptr;
}

Value *load2d(Call &call) {
  const Access access = decode(call, call.type());
  const Shape &shape = access.shape;
  const int size = shape.height * shape.columns(), registerSize = shape.registerSize;
  const Staged matrix(call(Constant::getNullValue(vectorOf(call.type(), size))));
  forEachRun(access, [&](const Expr &pointer, const Expr &first, int count) {
    matrix.write(first, call.load(vectorOf(call.type(), count), pointer));
  });
  SmallVector<int> sources(registerSize, noElement);
  for (int i = 0; i < size; ++i)
    if (const int place = shape.registerIndex(i / shape.columns(), i % shape.columns());
        place < registerSize)
      sources[place] = i;
  const Expr loaded = permute(matrix.whole(), registerSize, [&](int i) { return sources[i]; });
  const bool passesThrough = intrinsicName(call.symbol).contains(".desc");
  return passesThrough ? access.enabled.choose(loaded, call[8]) : loaded;
}

Value *store2d(Call &call) {
  const Expr data = call[call.size() - 1];
  const Access access = decode(call, data.type());
  const Shape &shape = access.shape;
  const Staged matrix(permute(data, shape.height * shape.columns(), [&](int i) {
    return shape.registerIndex(i / shape.columns(), i % shape.columns());
  }));
  forEachRun(access, [&](const Expr &pointer, const Expr &first, int count) {
    call.store(matrix.elements(first, count), pointer);
  });
  return nullptr;
}

} // namespace emu::esimd
