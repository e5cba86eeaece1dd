// Arithmetic that SPIR-V builtins and ESIMD intrinsics have in common.
#pragma once

#include "compiler/emitter.h"

namespace emu {

/// A function of the C library, by element. Operands are half, float, double or i32.
Expr mathFunction(llvm::StringRef name, llvm::ArrayRef<Expr> operands);

/// Converts between integer types, clamping to the range of the new one.
Expr saturate(const Expr &value, bool fromSigned, llvm::Type *to, bool toSigned);
/// Converts from floating point to an integer type, towards zero, clamping; NaN becomes 0.
Expr saturateReal(const Expr &value, llvm::Type *to, bool toSigned);
/// The upper half of the product.
Expr multiplyHigh(const Expr &left, const Expr &right, bool isSigned);

/// Rounds a float to nearest even, so that its `dropped` lowest bits are zero. Returns its bits.
Expr roundFloatBits(const Expr &value, unsigned dropped);
/// bfloat16 values are held as their 16 bits.
Expr floatToBfloat16(const Expr &value);
Expr bfloat16ToFloat(const Expr &bits);

} // namespace emu
