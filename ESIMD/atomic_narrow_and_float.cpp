// The rule of atomic_dword.cpp, for what the same functions can do only through LSC messages:
// 16-bit elements, floating-point arithmetic, and a width that is no power of two.
//
// REQUIRES: esimd-lsc, aspect-fp16
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/product.hpp"

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  runInEachMemory<Api::Atomic, Hardware::Lsc>(cases);
  return cases.finish();
}
