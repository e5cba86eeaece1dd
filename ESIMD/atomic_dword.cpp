// atomic_update and slm_atomic_update change the element of each active lane in one indivisible
// step, return its old value, and touch nothing else (sycl_ext_intel_esimd, "atomic_update"). These
// are the 32-bit and 64-bit operations that every ESIMD device has. Inputs/plan.hpp lists the
// masks.
//
// REQUIRES: esimd
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/product.hpp"

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  runInEachMemory<Api::Atomic, Hardware::Any>(cases);
  return cases.finish();
}
