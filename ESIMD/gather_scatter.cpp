// gather reads, and scatter writes, the element of each active lane. Neither touches the address of
// a masked lane, however wild (sycl_ext_intel_esimd, "gather" and "scatter").
//
// REQUIRES: esimd, aspect-fp16
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/product.hpp"

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  runInEachMemory<Api::Gather, Hardware::Any>(cases);
  return cases.finish();
}
