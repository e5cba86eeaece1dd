#include "compiler/image/sampling.h"

#include "compiler/image/conversion.h"
#include "compiler/lowering/arithmetic.h"

using namespace llvm;

namespace emu::image {
namespace {

struct Sampler {
  Expr addresses(std::uint32_t mode) const { return (bits & sampler::addressingBits).is(mode); }
  Expr has(std::uint32_t flag) const { return (bits & flag).isNot(0); }

  Expr bits;
};

/// Where a sample lies along one axis.
struct Position {
  Expr first, second; ///< The two texels that a linear filter blends. Other filters take the first.
  Expr weight;        ///< Of the second.
  Expr nearest;
  Expr isOutside; ///< The sample itself, and not just a texel that is blended in.
};

Expr wholeNumber(const Expr &real) { return saturateReal(real, real.emitter->getInt32Ty(), true); }

Expr clampedTo(const Expr &size, const Expr &index) {
  return index.apply(Intrinsic::smax, 0).apply(Intrinsic::smin, size - 1);
}

/// In texels from the edge. A coordinate that is not normalised repeats after the image's size.
Expr placeAlong(const Sampler &sampler, const Expr &coordinate, const Expr &extent) {
  const Expr normalised = sampler.has(sampler::normalised);
  const Expr period = normalised.choose(extent.like(1), extent), periods = coordinate / period;
  const Expr repeated = coordinate - periods.apply(Intrinsic::floor) * period;
  const Expr mirrored = (coordinate - (periods * 0.5).apply(Intrinsic::roundeven) * 2 * period)
                            .apply(Intrinsic::fabs);
  const Expr folded =
      sampler.addresses(sampler::repeat)
          .choose(repeated, sampler.addresses(sampler::mirror).choose(mirrored, coordinate));
  return folded * normalised.choose(extent, 1);
}

/// An index that stays outside the image stands for the border.
Expr addressed(const Sampler &sampler, const Expr &index, const Expr &size) {
  const Expr wrapped =
      (index < 0).choose(index + size, (index >= size).choose(index - size, index));
  const Expr clamps = sampler.addresses(sampler::clampToEdge) | sampler.addresses(sampler::mirror);
  return sampler.addresses(sampler::repeat)
      .choose(wrapped, clamps.choose(clampedTo(size, index), index));
}

Position positionAlong(const Sampler &sampler, const Expr &coordinate, const Expr &size) {
  Emitter &emit = *size.emitter;
  const Expr linear = sampler.has(sampler::linear);
  const Expr extent = emit(emit.CreateSIToFP(size, coordinate.type()));
  const Expr place = placeAlong(sampler, coordinate, extent);
  const Expr start = linear.choose(place - 0.5, place), below = start.apply(Intrinsic::floor);
  const Expr blends = linear & (start > below);
  return {.first = addressed(sampler, wholeNumber(below), size),
          .second = addressed(sampler, wholeNumber(below + 1), size),
          .weight = blends.choose(start - below, 0),
          .nearest = wholeNumber(place.apply(Intrinsic::floor)),
          .isOutside = ~((place >= 0) & linear.choose(place <= extent, place < extent))};
}

Position positionAmongLayers(const Expr &coordinate, const Expr &size) {
  const Expr layer = clampedTo(size, wholeNumber(coordinate.apply(Intrinsic::roundeven)));
  return {layer, layer, coordinate.like(0), layer, layer < 0};
}

void checkInside(const Surface &image, const Sampler &sampler, ArrayRef<Position> positions) {
  Texel nearest;
  Expr isOutside = image.emit(image.emit.getFalse());
  for (const Position &position : positions) {
    nearest.push_back(position.nearest);
    isOutside = position.isOutside | isOutside;
  }
  image.reportIf(sampler.addresses(sampler::noAddressing) & isOutside, Misuse::SampleOutside,
                 nearest);
}

/// A texel without weight is not read, so it can be neither uninitialised nor raced for.
Expr blend(const Surface &image, const Sampler &sampler, ArrayRef<Position> positions,
           unsigned filteredAxes) {
  Emitter &emit = image.emit;
  AllocaInst *sum =
      emit.variableWith(ConstantFP::getNegativeZero(FixedVectorType::get(emit.getFloatTy(), 4)));
  const Expr corners = sampler.has(sampler::linear).choose(emit.int32(1 << filteredAxes), 1);
  emit.forRange(emit.int32(0), corners, emit.int32(1), [&](const Expr &corner) {
    Texel texel;
    Expr weight = positions[0].weight.like(1);
    for (const auto &[axis, position] : enumerate(positions)) {
      const Expr isSecond = (corner & (1 << axis)).isNot(0);
      texel.push_back(isSecond.choose(position.second, position.first));
      weight = weight * isSecond.choose(position.weight, weight.like(1) - position.weight);
    }
    emit.onlyIf(weight > 0, [&] {
      const Expr term = realColour(image, image.load(texel)) * weight;
      emit.CreateStore(emit.read(sum) + term, sum);
    });
  });
  return emit.read(sum);
}

} // namespace

Expr sample(const Surface &image, ImageShape shape, const Expr &samplerBits,
            const Expr &coordinates, bool inFloats) {
  Emitter &emit = image.emit;
  const bool namesTexel = coordinates.type()->isIntOrIntVectorTy();
  Sampler sampler = {namesTexel ? samplerBits & sampler::addressingBits : samplerBits};
  if (!inFloats) {
    image.reportIf(sampler.has(sampler::linear), Misuse::FilteredIntegers);
    sampler.bits = sampler.bits & ~std::int64_t{sampler::linear};
  }
  const unsigned filteredAxes = axesOf(shape) - isArray(shape);
  SmallVector<Position, 3> positions;
  for (unsigned axis = 0; axis < axesOf(shape); ++axis) {
    const Expr given = coordinates[static_cast<int>(axis)];
    const Expr real = namesTexel ? emit(emit.CreateSIToFP(given, emit.getFloatTy()))
                                 : given.resized(emit.getFloatTy());
    positions.push_back(
        axis == filteredAxes
            ? positionAmongLayers(real, image.size(axis))
            : positionAlong(sampler, namesTexel ? real + 0.5 : real, image.size(axis)));
  }
  checkInside(image, sampler, positions);
  if (inFloats)
    return blend(image, sampler, positions, filteredAxes);
  Texel texel;
  for (const Position &position : positions)
    texel.push_back(position.first);
  return integerColour(image, image.load(texel));
}

} // namespace emu::image
