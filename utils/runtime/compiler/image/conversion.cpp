#include "compiler/image/conversion.h"

#include "compiler/lowering/arithmetic.h"

using namespace llvm;

namespace emu::image {
namespace {

constexpr unsigned components = 4, alpha = 3;

/// The constants of the sRGB curve: a line near black, and a power above.
namespace srgb {
constexpr double slope = 12.92, offset = 0.055, exponent = 2.4;
constexpr double encodedKnee = 0.04045, linearKnee = 0.0031308;
} // namespace srgb

Type *colourOf(Type *element) { return FixedVectorType::get(element, components); }

/// The format's fields for each component. No branch depends on a texel, which may be
/// uninitialised.
struct Channels {
  explicit Channels(const Surface &image)
      : emit(image.emit), integers(colourOf(emit.getInt32Ty())), reals(colourOf(emit.getFloatTy())),
        offsets(image.format(offsetof(TexelFormat, offsets), integers)),
        masks(image.format(offsetof(TexelFormat, masks), integers)),
        constants(image.format(offsetof(TexelFormat, constants), integers)),
        type(image.format(offsetof(TexelFormat, type))) {}

  Expr are(ChannelType wanted) const { return type.is(static_cast<std::uint32_t>(wanted)); }
  Expr areSigned() const { return are(ChannelType::Signed) | are(ChannelType::SignedNormalised); }
  Expr areIntegers() const { return are(ChannelType::Signed) | are(ChannelType::Unsigned); }
  Expr areNormalised() const { return ~(areIntegers() | are(ChannelType::Float)); }
  Expr areHalves() const { return masks.is(UINT16_MAX); }
  Expr largest() const { return areSigned().choose(masks >> 1, masks); }
  Expr scale() const { return emit(emit.CreateUIToFP(largest(), reals)); }

  /// Extended by their sign, if they have one.
  Expr unpack(const Expr &words) const {
    const Expr word = offsets / 32, sign = masks ^ largest();
    const Expr holders = emit.fromElements(integers, [&](int i) { return &*words[word[i]]; });
    return (((holders >> (offsets % 32)) & masks) ^ sign) - sign;
  }

  /// Of components that share a channel, the first is stored.
  Expr pack(const Expr &values) const {
    const Expr word = offsets / 32, shift = offsets % 32;
    const Expr fields = (values & masks) << shift, kept = ~(masks << shift);
    Expr words = emit(Constant::getNullValue(integers));
    for (int i = alpha; i >= 0; --i)
      words = emit.withElement(words, word[i], (words[word[i]] & kept[i]) | fields[i]);
    return words;
  }

  Expr saturated(const Expr &values) const {
    const Expr most = largest();
    return areSigned().choose(values.apply(Intrinsic::smin, most).apply(Intrinsic::smax, ~most),
                              values.apply(Intrinsic::umin, most));
  }

  /// Alpha stays linear.
  Expr curvedIfSrgb(const Expr &colour, function_ref<Expr(const Expr &)> curve) const {
    AllocaInst *result = emit.variableWith(colour);
    emit.onlyIf(are(ChannelType::Srgb), [&] {
      emit.CreateStore(emit.withElement(curve(colour), emit.int32(alpha), colour[alpha]), result);
    });
    return emit.read(result);
  }

  Emitter &emit;
  Type *integers, *reals;
  Expr offsets, masks, constants, type;
};

Expr linearFromSrgb(const Expr &encoded) {
  const Expr base = (encoded + srgb::offset) / (1 + srgb::offset);
  return (encoded <= srgb::encodedKnee)
      .choose(encoded / srgb::slope, mathFunction("pow", {base, base.like(srgb::exponent)}));
}

Expr srgbFromLinear(const Expr &linear) {
  const Expr power = mathFunction("pow", {linear, linear.like(1 / srgb::exponent)});
  return (linear < srgb::linearKnee)
      .choose(linear * srgb::slope, power * (1 + srgb::offset) - srgb::offset);
}

Expr channelsFromReals(const Channels &channels, const Expr &colour) {
  Emitter &emit = channels.emit;
  const Expr scaled = channels.curvedIfSrgb(colour, srgbFromLinear) * channels.scale();
  const Expr rounded = saturateReal(scaled.apply(Intrinsic::roundeven), channels.integers, true);
  const Expr normalised =
      channels.saturated(channels.areSigned().choose(rounded, rounded.apply(Intrinsic::smax, 0)));
  const Expr halves = colour.resized(emit.getHalfTy()).asInteger().resized(32);
  return channels.areNormalised().choose(normalised,
                                         channels.areHalves().choose(halves, colour.asInteger()));
}

/// The missing components are those of opaque black.
Expr padded(const Expr &value) {
  Emitter &emit = *value.emitter;
  return emit.fromElements(colourOf(value.type()->getScalarType()), [&](int i) -> Value * {
    return std::cmp_less(i, elementCount(value.type())) ? value[i] : value[0].like(int{i == alpha});
  });
}

unsigned bitsOf(const Type *type) { return type->getPrimitiveSizeInBits(); }

/// Whether it holds a whole texel in too few numbers, which is how DPC++ writes a struct.
Expr isWholeTexel(const Surface &image, Type *type) {
  if (!type->isIntOrIntVectorTy())
    return image.emit(image.emit.getFalse());
  return image.texelBytes().is(bitsOf(type) / 8) &
         (image.format(offsetof(TexelFormat, channels)) > elementCount(type));
}

} // namespace

Expr realColour(const Surface &image, const Expr &words) {
  const Channels channels(image);
  Emitter &emit = image.emit;
  const auto real = [&](const Expr &whole) {
    return emit(emit.CreateSIToFP(whole, channels.reals));
  };
  const Expr values = channels.unpack(words);
  const Expr normalised = (real(values) / channels.scale()).apply(Intrinsic::maxnum, -1);
  const Expr halves = values.resized(16).as(colourOf(emit.getHalfTy())).resized(channels.reals);
  const Expr stored = channels.areNormalised().choose(
      normalised, channels.areHalves().choose(halves, values.as(channels.reals)));
  return channels.masks.is(0).choose(real(channels.constants),
                                     channels.curvedIfSrgb(stored, linearFromSrgb));
}

Expr integerColour(const Surface &image, const Expr &words) {
  const Channels channels(image);
  return channels.unpack(words) | channels.constants;
}

Expr wordsOf(const Surface &image, const Expr &value) {
  const Channels channels(image);
  const Expr colour = padded(value);
  if (value.type()->isFPOrFPVectorTy())
    return channels.pack(channelsFromReals(channels, colour.resized(channels.reals)));
  const Expr extended =
      channels.areSigned().choose(colour.resized(32, /*isSigned=*/true), colour.resized(32));
  const Expr words = channels.pack(channels.saturated(extended));
  const unsigned bits = bitsOf(value.type()), allBits = bitsOf(channels.integers);
  if (bits > allBits)
    return words;
  const Expr whole = value.as(image.emit.getIntNTy(bits)).resized(allBits).as(channels.integers);
  return isWholeTexel(image, value.type()).choose(whole, words);
}

void checkConvertible(const Surface &image, Type *type) {
  const Channels channels(image);
  const Expr integers = channels.areIntegers();
  const Expr ofItsKind = type->isIntOrIntVectorTy() ? integers : ~integers;
  const Expr ofItsWidth =
      (image.texelBytes() * 8)
          .is(image.format(offsetof(TexelFormat, channels)) * type->getScalarSizeInBits());
  image.reportIf(~(ofItsKind | ofItsWidth | isWholeTexel(image, type)), Misuse::WrongType);
}

} // namespace emu::image
