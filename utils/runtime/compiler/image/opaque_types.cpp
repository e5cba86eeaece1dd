#include "compiler/image/opaque_types.h"

#include "compiler/kernel.h"
#include "compiler/lowering/lowering.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace emu::image {
namespace {

constexpr StringLiteral shapeAttribute = "emu.image.shape";

bool isNamed(const Type *type, StringRef name) {
  return type->isTargetExtTy() && type->getTargetExtName() == name;
}

bool isImage(const Type *type) {
  return isNamed(type, "spirv.Image") || isNamed(type, "spirv.SampledImage");
}

std::optional<ImageShape> shapeOf(const TargetExtType &image) {
  enum Parameter : std::uint8_t { Dim, Depth, Arrayed, Multisampled };
  enum Dimensionality : std::uint8_t { Line, Plane, Volume, Buffer = 5 };
  const unsigned dim = image.getIntParameter(Dim);
  if (image.getIntParameter(Multisampled))
    return std::nullopt;
  if (dim == Line || dim == Plane)
    return static_cast<ImageShape>(2 * dim + (image.getIntParameter(Arrayed) != 0));
  if (dim == Volume || dim == Buffer)
    return dim == Volume ? ImageShape::Volume : ImageShape::Buffer;
  return std::nullopt;
}

class PlainTypes final : public ValueMapTypeRemapper {
public:
  Type *remapType(Type *type) override {
    if (Type *known = plain.lookup(type))
      return known;
    Type *made = make(type);
    return plain[type] = made;
  }

private:
  Type *make(Type *type) {
    LLVMContext &context = type->getContext();
    if (const std::optional<ParameterKind> kind = parameterKindOf(type))
      return kind == ParameterKind::Sampler ? static_cast<Type *>(Type::getInt64Ty(context))
                                            : PointerType::get(context, GlobalSpace);
    const auto parts = map_to_vector(type->subtypes(), [&](Type *part) { return remapType(part); });
    if (equal(parts, type->subtypes()))
      return type;
    if (auto *function = dyn_cast<FunctionType>(type))
      return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), function->isVarArg());
    if (auto *structure = dyn_cast<StructType>(type))
      return StructType::get(context, parts, structure->isPacked());
    return type->isArrayTy() ? ArrayType::get(parts[0], type->getArrayNumElements()) : type;
  }

  DenseMap<Type *, Type *> plain;
};

void retype(Function &old, FunctionType *type) {
  Function *function =
      Function::Create(type, old.getLinkage(), old.getAddressSpace(), "", old.getParent());
  function->copyAttributesFrom(&old);
  function->copyMetadata(&old, 0);
  function->takeName(&old);
  function->splice(function->end(), &old);
  for (auto [from, to] : zip(old.args(), function->args())) {
    from.mutateType(to.getType());
    from.replaceAllUsesWith(&to);
  }
  old.replaceAllUsesWith(function);
  old.eraseFromParent();
}

void retypeAttributes(Function &function, PlainTypes &types) {
  for (llvm::Argument &argument : function.args())
    for (const Attribute::AttrKind kind : {Attribute::ByVal, Attribute::StructRet})
      if (argument.hasAttribute(kind))
        argument.addAttr(
            Attribute::get(function.getContext(), kind,
                           types.remapType(argument.getAttribute(kind).getValueAsType())));
}

/// ESIMD makes an image's surface index in this way, and a buffer's with a plain cast.
void castDirectly(Function &conversion) {
  for (User *user : to_vector(conversion.users()))
    if (auto *call = dyn_cast<CallInst>(user))
      replace(call,
              new PtrToIntInst(call->getOperand(0), call->getType(), "", call->getIterator()));
}

} // namespace

std::optional<ParameterKind> parameterKindOf(const Type *type) {
  if (isNamed(type, "spirv.Sampler"))
    return ParameterKind::Sampler;
  return isImage(type) ? std::optional(ParameterKind::Image) : std::nullopt;
}

void replaceOpaqueTypes(Module &module) {
  PlainTypes types;
  bool hasAny = false;
  for (Function &function : make_early_inc_range(module)) {
    auto *type = cast<FunctionType>(types.remapType(function.getFunctionType()));
    if (type == function.getFunctionType())
      continue;
    hasAny = true;
    if (Type *first = function.arg_empty() ? type : function.getArg(0)->getType(); isImage(first))
      if (const std::optional<ImageShape> shape = shapeOf(*cast<TargetExtType>(first)))
        function.addFnAttr(shapeAttribute, std::to_string(static_cast<unsigned>(*shape)));
    retype(function, type);
  }
  if (!hasAny)
    return;
  ValueToValueMapTy unchanged;
  for (Function &function : module) {
    retypeAttributes(function, types);
    RemapFunction(function, unchanged, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges, &types);
  }
  for (Function &function : module)
    if (function.hasFnAttribute(shapeAttribute) &&
        builtinName(function.getName()) == "ConvertPtrToU")
      castDirectly(function);
}

ImageShape declaredShape(const Function &builtin) {
  if (!builtin.hasFnAttribute(shapeAttribute))
    throw Unsupported("a multisampled, cube or rectangle image");
  return static_cast<ImageShape>(builtin.getFnAttributeAsParsedInteger(shapeAttribute));
}

} // namespace emu::image
