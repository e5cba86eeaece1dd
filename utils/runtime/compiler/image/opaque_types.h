// SPIR-V's types of images and samplers, which no back end knows.
#pragma once

#include "core/engine.h"
#include "core/image_descriptor.h"

#include <llvm/IR/Module.h>

namespace emu::image {

/// Nothing for any other type.
std::optional<ParameterKind> parameterKindOf(const llvm::Type *type);

/// Makes pointers of images and sampled images, and integers of samplers, so that they can go
/// wherever those can.
void replaceOpaqueTypes(llvm::Module &module);

/// What the type of a builtin's first operand said before that. Throws Unsupported.
ImageShape declaredShape(const llvm::Function &builtin);

} // namespace emu::image
