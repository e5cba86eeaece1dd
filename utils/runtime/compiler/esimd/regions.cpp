// Parts of registers. What lies outside the register reads as some value, and is not written.
#include "compiler/esimd/lowerings.h"
#include "compiler/esimd/vectors.h"

using namespace llvm;

namespace emu::esimd {
namespace {

/// Rows of `width` elements, `stride` apart. The rows are `rowStride` apart, or each has an offset.
struct Region {
  /// The four operands that describe it begin at `first`.
  Region(Call &call, unsigned first, Type *part)
      : rowStride(call.signedConstant(first)), width(call.constant(first + 1)),
        stride(call.signedConstant(first + 2)), count(elementCount(part)),
        parentCount(elementCount(call[0].type())),
        offsets(call[first + 3].resized(32) / (call[0].bits() / 8)) {
    if (width <= 0 || count % width != 0 || rowStride < 0 || stride < 0)
      throw Unsupported("a region whose width or stride is not valid");
    if (hasRowOffsets())
      rowStride = 0;
  }

  bool hasRowOffsets() const { return elementCount(offsets.type()) > 1; }
  /// Of element i, from its offset.
  int distance(int i) const { return i / width * rowStride + i % width * stride; }
  /// The elements that the region reaches over from one offset.
  int span() const { return distance(count - 1) + 1; }

  /// The index of each element in the parent, if the offsets are constant.
  std::optional<SmallVector<int>> indices() const {
    if (!isa<Constant>(*offsets))
      return std::nullopt;
    SmallVector<int> found;
    for (int i = 0; i < count; ++i) {
      const auto *offset = dyn_cast<ConstantInt>(&*offsets[hasRowOffsets() ? i / width : 0]);
      found.push_back(offset ? offset->getZExtValue() + distance(i) : parentCount);
    }
    return found;
  }

  /// An offset that is too large leads into the spare room of the staged parent.
  Expr boundedOffsets() const { return offsets.apply(Intrinsic::umin, parentCount); }

  int rowStride, width, stride, count, parentCount;
  Expr offsets;
};

/// `parent`, with each `part[i]` at `index(i)` where the mask is set.
Expr merge(const Expr &parent, const Expr &part, const Expr &mask, function_ref<int(int)> index) {
  Emitter &emit = *parent.emitter;
  const int parentCount = elementCount(parent.type()), count = elementCount(part.type());
  SmallVector<int> sources(parentCount, noElement), choices = to_vector(seq(parentCount));
  for (int i = 0; i < count; ++i)
    if (const int place = index(i); place < parentCount) {
      sources[place] = i;
      choices[place] = parentCount + place;
    }
  Expr kept = part;
  if (const auto *known = dyn_cast<Constant>(&*mask); !known || !known->isAllOnesValue())
    kept = mask.choose(part, permute(parent, count, index));
  if (ShuffleVectorInst::isIdentityMask(sources, count) && !is_contained(sources, noElement))
    return kept;
  return emit(emit.CreateShuffleVector(parent, emit.CreateShuffleVector(kept, sources), choices));
}

/// For each row: its offset, and the index of its first element in the part.
void forEachRow(const Region &region, function_ref<void(Expr, Expr)> body) {
  const Staged offsets(region.boundedOffsets());
  forEachUnrolled(*region.offsets.emitter, region.count / region.width,
                  [&](const Expr &row) { body(offsets.element(row), row * region.width); });
}

} // namespace

Value *readRegion(Call &call) {
  const Region region(call, 1, call.type());
  if (const auto indices = region.indices(); indices && !isAtHome(call[0]))
    return permute(call[0], region.count, [&](int i) { return (*indices)[i]; }).as(call.type());

  const Staged parent(call[0], region.span());
  const auto read = [&](const Expr &offset, int count) {
    return permute(parent.elements(offset, region.span()), count,
                   [&](int i) { return region.distance(i); });
  };
  if (!region.hasRowOffsets())
    return read(region.boundedOffsets()[0], region.count).as(call.type());
  const Staged part(call(UndefValue::get(call.type())));
  forEachRow(region, [&](const Expr &offset, const Expr &first) {
    part.write(first, read(offset, region.width));
  });
  return part.whole();
}

Value *writeRegion(Call &call) {
  const Region region(call, 2, call[1].type());
  const Expr part = asVector(call[1]), mask = part.like(call[7]);
  // Of several lanes with one place, the last that is not masked wins.
  if (const auto indices = region.indices();
      indices && !region.hasRowOffsets() && !isAtHome(call[0]))
    return merge(asVector(call[0]), part, mask, [&](int i) { return (*indices)[i]; })
        .as(call.type());

  const Staged parent(call[0], region.span());
  const auto write = [&](const Expr &offset, const Expr &values, const Expr &valuesMask) {
    parent.write(offset, merge(parent.elements(offset, region.span()), values, valuesMask,
                               [&](int i) { return region.distance(i); }));
  };
  if (!region.hasRowOffsets()) {
    write(region.boundedOffsets()[0], part, mask);
  } else {
    const Staged values(part), flags(mask.resized(8));
    forEachRow(region, [&](const Expr &offset, const Expr &first) {
      write(offset, values.elements(first, region.width),
            flags.elements(first, region.width).isNot(0));
    });
  }
  return parent.whole();
}

Value *readVariable(Call &call) { return call.load(call.type(), call[0]); }

Value *writeVariable(Call &call) {
  call.store(call[0], call[1]);
  return nullptr;
}

Value *anyLane(Call &call) { return call.CreateOrReduce(asVector(call[0])); }

Value *allLanes(Call &call) { return call.CreateAndReduce(asVector(call[0])); }

} // namespace emu::esimd
