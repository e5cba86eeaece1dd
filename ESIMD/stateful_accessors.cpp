// In stateful mode an accessor is a surface rather than a pointer, and other instructions reach it
// (sycl_ext_intel_esimd, "Stateless/stateful memory mode"). The rules of atomic_dword.cpp and
// gather_scatter.cpp still hold.
//
// REQUIRES: esimd-lsc, aspect-fp16
// RUN: %{build} -fno-sycl-esimd-force-stateless-mem -o %t.out
// RUN: %{run} %t.out

#include "Inputs/product.hpp"

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  runForm<Api::Atomic, Memory::Accessor, Hardware::Any>(cases);
  runForm<Api::LscAtomic, Memory::Accessor, Hardware::Lsc>(cases);
  runForm<Api::Gather, Memory::Accessor, Hardware::Any>(cases);
  runForm<Api::LscGather, Memory::Accessor, Hardware::Lsc>(cases);
  return cases.finish();
}
