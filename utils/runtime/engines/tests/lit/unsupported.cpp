// What the runtime cannot run is a finding that names it, and other kernels of the module still
// run.
//
// REQUIRES: reference-runtime && !level_zero_v2_adapter
// RUN: %{build} -fsycl-device-code-split=off -o %t.out
// RUN: %{run} sh %S/../../../kernel_checks/twins.sh %t.out 2>&1 | FileCheck %s

#include "../../../kernel_checks/twins.hpp"

template <typename Body> void runIf(bool wanted, Body body) {
  int *out = sycl::malloc_device<int>(1, suite::queue());
  if (wanted)
    suite::queue().single_task([=] { body(out); });
  else
    suite::queue().single_task([=] { *out = 1; });
}

int main(int argc, char **argv) {
  const Twins twins(argc, argv);

  // CHECK-LABEL: twins assembly
  // CHECK: error: unsupported: the kernel uses inline assembly
  twins.add("assembly", [](int fault) {
    runIf(fault, [](int *out) {
#ifdef __SYCL_DEVICE_ONLY__
      asm volatile("mov (M1, 1) %0(0,0)<1> 7:d" : "=rw"(*out));
#endif
    });
  });

  // CHECK-LABEL: twins instruction
  // CHECK: error: unsupported: the kernel uses the SPIR-V instruction OpGroupNonUniformElect
  twins.add("instruction", [](int fault) {
    runIf(fault, [](int *out) {
#ifdef __SYCL_DEVICE_ONLY__
      *out = __spirv_GroupNonUniformElect(3);
#endif
    });
  });

  // CHECK-LABEL: twins private-memory
  // CHECK: error: unsupported: the kernel uses more than 4194304 bytes of private memory
  twins.add("private-memory", [](int fault) {
    runIf(fault, [](int *out) {
      volatile int huge[2 << 20];
      huge[*out] = 1;
      *out = huge[*out / 2];
    });
  });
}
