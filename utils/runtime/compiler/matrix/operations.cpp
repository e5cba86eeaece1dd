// Making, loading and storing a matrix, and asking about its elements.
#include "compiler/lowering/lowering.h"
#include "compiler/matrix/share.h"

using namespace llvm;

namespace emu::matrix {
namespace {

enum Layout : std::uint8_t { RowMajor, ColumnMajor, Packed };

/// The rows and columns of memory that a checked instruction may touch, and where it begins.
struct Bounds {
  /// The operands are the first row and column, and later the height and width.
  Bounds(Call &call, unsigned corner, unsigned size)
      : firstRow(call[corner].resized(64, /*isSigned=*/true)),
        firstColumn(call[corner + 1].resized(64, /*isSigned=*/true)),
        height(call[size].resized(64)), width(call[size + 1].resized(64)) {}

  Expr contain(const Expr &row, const Expr &column) const {
    return (row + firstRow).below(height) & (column + firstColumn).below(width);
  }

  Expr firstRow, firstColumn, height, width;
};

struct Place {
  Expr pointer, layout, stride;
  std::optional<Bounds> bounds = {};
};

/// The operands are a pointer, a row and a column in memory, and later the layout and the stride.
Place placeAtOffset(Call &call, const Share &share, unsigned layout) {
  const Expr stride = call[layout + 1].resized(64);
  const Expr elements =
      call[1].resized(64, /*isSigned=*/true) * stride + call[2].resized(64, /*isSigned=*/true);
  return {call.offsetPointer(call[0], elements * (share.element->getScalarSizeInBits() / 8)),
          call[layout], stride};
}

/// On a GPU the lanes are in lock-step, so none is at an earlier access or past this one.
void meet(Call &call) {
  call.groupFunction(Scope::SubGroup, [&]() -> Value * {
    return call.primitive(Primitive::SubGroupBarrier, call.getVoidTy(),
                          {call.newSite(SiteKind::SubGroupBarrier)});
  });
}

void forEachInMemory(Call &call, const Share &share, const Place &place,
                     function_ref<void(Expr slot, Expr pointer)> access) {
  const unsigned bytes = share.element->getScalarSizeInBits() / 8, perDword = 4 / bytes;
  const auto byLayout = [&](const Expr &rowMajor, const Expr &columnMajor, const Expr &packed) {
    const Expr other = place.layout.is(int{ColumnMajor}).choose(columnMajor, packed);
    return place.layout.is(int{RowMajor}).choose(rowMajor, other).resized(64);
  };
  meet(call);
  share.forEach(call, [&](const Expr &slot, const Expr &row, const Expr &column) {
    const Expr down = byLayout(row, column, row / perDword);
    const Expr across = byLayout(column, row, column * perDword + row % perDword);
    const auto accessAt = [&](const Expr &down, const Expr &across) {
      access(slot,
             call.offsetPointer(place.pointer, (down * place.stride.resized(64) + across) * bytes));
    };
    if (!place.bounds)
      return accessAt(down, across);
    call.onlyIf(place.bounds->contain(down, across), [&] {
      accessAt(down + place.bounds->firstRow, across + place.bounds->firstColumn);
    });
  });
  meet(call);
}

void fill(Call &call, const Share &share, Value *value, const std::optional<Bounds> &bounds = {}) {
  // A bfloat16 or a half may come wrapped in a struct, and that behind a pointer.
  while (value->getType()->isStructTy())
    value = call.CreateExtractValue(value, 0);
  const Expr filler = value->getType()->isPointerTy() ? call.load(share.element, value)
                                                      : call(value).as(share.element);
  share.forEach(call, [&](const Expr &slot, const Expr &row, const Expr &column) {
    share.write(slot, bounds
                          ? bounds->contain(row.resized(64), column.resized(64)).choose(filler, 0)
                          : filler);
  });
}

void load(Call &call, const Share &share, const Place &place) {
  if (place.bounds)
    fill(call, share, Constant::getNullValue(share.element));
  forEachInMemory(call, share, place, [&](const Expr &slot, const Expr &pointer) {
    share.write(slot, call.load(share.element, pointer));
  });
}

void store(Call &call, const Share &share, const Place &place) {
  forEachInMemory(call, share, place, [&](const Expr &slot, const Expr &pointer) {
    call.store(share.read(slot), pointer);
  });
}

} // namespace

Value *lowerOperation(Call &call, ShareOf shareOf) {
  StringRef name = builtinName(call.symbol);
  name.consume_front("CooperativeMatrix");
  const auto result = [&] { return shareOf(&call.instruction); };
  if (name == "LengthKHR")
    return shareOf(call[0]).length(call).resized(call.type());
  if (name == "GetElementCoordINTEL" || name == "JointMatrixGetElementCoordINTEL") {
    const auto coordinates = shareOf(call[0]).rowAndColumn(call[1].resized(32));
    return call.fromElements(call.type(), [&](int i) -> Value * {
      return i == 0 ? coordinates.first : coordinates.second;
    });
  }
  if (name == "CompositeConstruct")
    fill(call, result(), call[0]);
  else if (name == "ConstructCheckedINTEL")
    fill(call, result(), call[4], Bounds(call, 0, 2));
  else if (name == "LoadKHR")
    load(call, result(), {call[0], call[1], call[2]});
  else if (name == "LoadCheckedINTEL")
    load(call, result(), {call[0], call[3], call[6], Bounds(call, 1, 4)});
  else if (name == "LoadOffsetINTEL")
    load(call, result(), placeAtOffset(call, result(), 3));
  else if (name == "StoreOffsetINTEL")
    store(call, shareOf(call[3]), placeAtOffset(call, shareOf(call[3]), 4));
  else if (name == "StoreKHR")
    store(call, shareOf(call[1]), {call[0], call[2], call[3]});
  else if (name == "StoreCheckedINTEL")
    store(call, shareOf(call[3]), {call[0], call[4], call[7], Bounds(call, 1, 5)});
  else if (name == "MulAddKHR")
    multiplyAndAdd(call, shareOf);
  else
    throw Unsupported("the SPIR-V instruction Op" + builtinName(call.symbol) + " on a matrix");
  return nullptr;
}

} // namespace emu::matrix
