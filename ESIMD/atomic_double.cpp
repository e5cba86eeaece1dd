// The rule of atomic_dword.cpp, for sums, loads and stores of double in global memory.
//
// REQUIRES: esimd-pvc, aspect-fp64
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/product.hpp"

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  runInEachMemory<Api::Atomic, Hardware::Pvc>(cases);
  runInEachMemory<Api::LscAtomic, Hardware::Pvc>(cases);
  return cases.finish();
}
