// The rule of gather_scatter.cpp, through LSC messages. Given pass-through values, gather returns
// them in its masked lanes.
//
// REQUIRES: esimd-lsc, aspect-fp16
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/product.hpp"

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  runInEachMemory<Api::Gather, Hardware::Lsc>(cases);
  runInEachMemory<Api::PassThrough, Hardware::Lsc>(cases);
  runForm<Api::LscGather, Memory::Usm, Hardware::Lsc>(cases);
  runForm<Api::LscGather, Memory::Slm, Hardware::Lsc>(cases);
  return cases.finish();
}
