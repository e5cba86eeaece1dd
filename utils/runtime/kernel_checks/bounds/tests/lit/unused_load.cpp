// A read is checked even if nothing uses its value. Only at -O0 does DPC++ leave it in.
//
// REQUIRES: emulator
// RUN: %{build} -O0 -o %t.out
// RUN: %{run} sh %S/../../../twins.sh %t.out 2>&1 | FileCheck %s

#include "../../../twins.hpp"

int main(int argc, char **argv) {
  // CHECK: error: out-of-bounds: 4-byte read at offset 16 of 16 bytes of device USM
  Twins(argc, argv).add("unused-load", [](int fault) {
    const int *numbers = sycl::malloc_device<int>(4, suite::queue());
    suite::queue().single_task([=] { [[maybe_unused]] const int unused = numbers[3 + fault]; });
  });
}
