#include "kernel_checks/uninitialised/compiler/tags.h"

#include <llvm/ADT/SmallVectorExtras.h>

using namespace llvm;

namespace emu::uninitialised {
namespace {

unsigned memberCount(const Type *aggregate) {
  return aggregate->isStructTy() ? aggregate->getStructNumElements()
                                 : aggregate->getArrayNumElements();
}

} // namespace

Type *shadowType(Type *type) {
  LLVMContext &context = type->getContext();
  if (const auto *structure = dyn_cast<StructType>(type))
    return StructType::get(context, map_to_vector(type->subtypes(), shadowType),
                           structure->isPacked());
  if (type->isArrayTy())
    return ArrayType::get(shadowType(type->getArrayElementType()), type->getArrayNumElements());
  const unsigned bits = type->getScalarSizeInBits();
  return type->getWithNewType(IntegerType::get(context, bits == 0 ? 64 : alignTo(bits, 8)));
}

Expr repeated(Emitter &emit, Type *type, std::uint8_t byte) {
  return emit(ConstantInt::get(type, APInt::getSplat(type->getScalarSizeInBits(), APInt(8, byte))));
}

Expr topBitOfNonZeroBytes(const Expr &bytes) {
  const Expr low = repeated(*bytes.emitter, bytes.type(), 0x7f);
  return (((bytes & low) + low) | bytes) & ~low;
}

Expr nonZeroBytes(const Expr &bytes) {
  if (bytes.bits() == 8)
    return bytes.isNot(0).resized(8, /*isSigned=*/true);
  const Expr top = topBitOfNonZeroBytes(bytes);
  return (top - (top >> 7)) | top;
}

Expr eitherTags(const Expr &first, const Expr &second) {
  if (isa<Constant>(*second) && cast<Constant>(*second).isNullValue())
    return first;
  return (second & ~nonZeroBytes(first)) | first;
}

Expr anyTagByElement(const Expr &tags) {
  if (tags.bits() == 8)
    return tags;
  const unsigned half = alignTo(tags.bits() / 2, 8);
  return anyTagByElement(tags.resized(half).apply(Intrinsic::umax, (tags >> half).resized(half)));
}

Expr anyTag(const Expr &tags) {
  Emitter &emit = *tags.emitter;
  const bool isAggregate = tags.type()->isAggregateType();
  if (!isAggregate && !tags.type()->isVectorTy())
    return anyTagByElement(tags);
  // A reduction would keep the kernel from being widened, which ESIMD kernels never are.
  if (!isAggregate && emit.kernel.hasEsimd)
    return anyTagByElement(emit(emit.CreateIntMaxReduce(tags)));
  Expr tag = emit(emit.getInt8(0));
  for (unsigned i = 0; i < (isAggregate ? memberCount(tags.type()) : elementCount(tags.type()));
       ++i)
    tag = tag.apply(Intrinsic::umax,
                    anyTag(isAggregate ? emit(emit.CreateExtractValue(tags, i)) : tags[int(i)]));
  return tag;
}

Expr spreadTag(const Expr &tag, Type *type) {
  Emitter &emit = *tag.emitter;
  if (!type->isAggregateType()) {
    const Expr ones = repeated(emit, type, 1);
    return ones.like(tag.resized(type)) * ones;
  }
  Value *tags = Constant::getNullValue(type);
  for (unsigned i = 0; i < memberCount(type); ++i)
    tags =
        emit.CreateInsertValue(tags, spreadTag(tag, ExtractValueInst::getIndexedType(type, i)), i);
  return emit(tags);
}

} // namespace emu::uninitialised
