// The headers give each intrinsic operands that a GPU can work with. The emulator either refuses
// these or follows the headers, so the code that they emit is checked instead.
//
// REQUIRES: full
// That release lacks some of these functions.
// UNSUPPORTED: dpcpp-2024.2
// RUN: %clangxx -fsycl -fsycl-device-only -O2 %{suite-include} %s -o %t.bc
// RUN: llvm-dis %t.bc -o %t.ll
// RUN: FileCheck --check-prefix=SATURATE %s < %t.ll
// RUN: FileCheck --check-prefix=SQRT %s < %t.ll
// RUN: FileCheck --check-prefix=PITCH %s < %t.ll

#include <suite/esimd.hpp>

using sycl::ext::oneapi::bfloat16;
using Row = esimd::simd<bfloat16, 8>;

// The raw form of bfloat16 is an unsigned short, which means nothing as a number.
// SATURATE: define {{.*}}saturated
// SATURATE-NOT: call {{.*}}__esimd_sat{{.*}}(<8 x i16>
SYCL_EXTERNAL void saturated(bfloat16 *p) SYCL_ESIMD_FUNCTION {
  esimd::saturate<bfloat16>(Row(p)).copy_to(p);
}

// SQRT: define {{.*}}rooted
// SQRT-NOT: call {{.*}}native_sqrt{{.*}}(<8 x i16>
SYCL_EXTERNAL void rooted(bfloat16 *p) SYCL_ESIMD_FUNCTION { esimd::sqrt(Row(p)).copy_to(p); }

// A GPU pads each block to whole registers of 64 bytes, so two of 96 bytes take 256.
// PITCH: call {{.*}}<64 x i32> @{{.*}}__esimd_lsc_load2d_stateless
SYCL_EXTERNAL void loaded(int *p) SYCL_ESIMD_FUNCTION {
  esimd::load_2d<int, 8, 3, 2>(p, 63, 7, 63, 0, 0).copy_to(p);
}
