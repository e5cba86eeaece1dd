// The rule of atomic_dword.cpp, for the forms that ask for an LSC message: the lsc_ functions,
// cache hints, and native::lsc::atomic_op.
//
// REQUIRES: esimd-lsc, aspect-fp16
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/product.hpp"

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  runInEachMemory<Api::LscAtomic, Hardware::Lsc>(cases);
  runForm<Api::HintedAtomic, Memory::Usm, Hardware::Lsc>(cases);
  runForm<Api::NativeAtomic, Memory::Usm, Hardware::Lsc>(cases);
  return cases.finish();
}
