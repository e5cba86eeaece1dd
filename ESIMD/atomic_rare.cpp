// The rule of atomic_dword.cpp, for what the headers accept but a GPU may lack: comparisons of
// double, sums of half, and 64-bit elements or floating-point sums in local memory.
//
// REQUIRES: reference-runtime, aspect-fp16, aspect-fp64
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/product.hpp"

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  runInEachMemory<Api::Atomic, Hardware::Rare>(cases);
  runInEachMemory<Api::LscAtomic, Hardware::Rare>(cases);
  return cases.finish();
}
