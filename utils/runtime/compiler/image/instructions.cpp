// SPIR-V's instructions on images, with those of SPV_INTEL_bindless_images.
#include "compiler/image/conversion.h"
#include "compiler/image/opaque_types.h"
#include "compiler/image/sampling.h"
#include "compiler/lowering/call.h"

using namespace llvm;

namespace emu {
namespace image {
namespace {

/// An access to the image that is the call's first operand, at its second.
struct Access {
  /// `options` is where the Image Operands stand, if there are any.
  Access(Call &call, Type *data, unsigned options)
      : image(call[0]), shape(declaredShape(*call.instruction.getCalledFunction())) {
    // An image has one level of detail, and its format says how to extend a number.
    constexpr std::uint64_t lod = 0x2, gradient = 0x4, signExtend = 0x1000, zeroExtend = 0x2000;
    if (call.size() > options &&
        call.constant(options) & ~(lod | gradient | signExtend | zeroExtend))
      throw Unsupported("an image access with an offset, a sample number or a scope");
    if (elementCount(data) > 4 || elementCount(call[1].type()) < axesOf(shape))
      throw Unsupported("an image access with more than four components, or too few coordinates");
    image.reportIf(
        image.field(offsetof(ImageDescriptor, shape)).isNot(static_cast<std::uint32_t>(shape)),
        Misuse::WrongShape);
    checkConvertible(image, data);
  }

  Texel texelAt(const Expr &coordinates, Misuse ifOutside) const {
    if (!coordinates.type()->isIntOrIntVectorTy())
      throw Unsupported("floating-point coordinates without a sampler");
    Texel texel;
    for (unsigned axis = 0; axis < axesOf(shape); ++axis)
      texel.push_back(coordinates[static_cast<int>(axis)].resized(32, /*isSigned=*/true));
    image.reportIf(~image.contains(texel), ifOutside, texel);
    return texel;
  }

  Surface image;
  ImageShape shape;
};

Value *asResult(Call &call, const Expr &colour) {
  return call.fromElements(call.type(), [&](int i) -> Value * {
    return colour[i].resized(call.type(), /*isSigned=*/true);
  });
}

Value *read(Call &call) {
  const Access access(call, call.type(), 2);
  const Expr words = access.image.load(access.texelAt(call[1], Misuse::ReadOutside));
  return asResult(call, call.type()->isFPOrFPVectorTy() ? realColour(access.image, words)
                                                        : integerColour(access.image, words));
}

Value *write(Call &call) {
  const Access access(call, call[2].type(), 3);
  const Texel texel = access.texelAt(call[1], Misuse::WriteOutside);
  access.image.store(texel, wordsOf(access.image, call[2]));
  return nullptr;
}

Value *readSampled(Call &call) {
  const Access access(call, call.type(), 2);
  return asResult(call, sample(access.image, access.shape, call[0].asInteger().resized(32), call[1],
                               call.type()->isFPOrFPVectorTy()));
}

Value *querySize(Call &call) {
  const Surface image(call[0]);
  return call.fromElements(call.type(), [&](int axis) -> Value * {
    return (axis < 3 ? image.size(axis) : call.int32(0)).resized(call.type());
  });
}

Lowering queryFormat(std::size_t field) {
  return [field](Call &call) -> Value * {
    return Surface(call[0]).format(field).resized(call.type());
  };
}

Value *sameBits(Call &call) { return call[0].asInteger().resized(64).as(call.type()); }

Value *withSampler(Call &call) {
  return ((call[0].asInteger() & ~std::uint64_t{sampler::allBits}) | (call[1] & sampler::allBits))
      .as(call.type());
}

} // namespace
} // namespace image

void addImageFunctions(Builtins &builtins) {
  builtins["ImageRead"] = image::read;
  builtins["ImageWrite"] = image::write;
  builtins["ImageSampleExplicitLod"] = image::readSampled;
  builtins["SampledImage"] = image::withSampler;
  builtins["ImageQuerySize"] = builtins["ImageQuerySizeLod"] = image::querySize;
  builtins["ImageQueryOrder"] = image::queryFormat(offsetof(TexelFormat, spirvOrder));
  builtins["ImageQueryFormat"] = image::queryFormat(offsetof(TexelFormat, spirvType));
  // The last is what the translator makes of OpConstantSampler.
  for (const char *name : {"Image", "ConvertHandleToImageINTEL", "ConvertHandleToSampledImageINTEL",
                           "ConvertHandleToSamplerINTEL", "__translate_sampler_initializer"})
    builtins[name] = image::sameBits;
}

} // namespace emu
