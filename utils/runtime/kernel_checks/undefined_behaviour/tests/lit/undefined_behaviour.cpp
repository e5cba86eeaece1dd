// An integer division by zero and reaching unreachable code are reported, in ordinary and ESIMD
// kernels, and the program carries on. Their twins are not.
//
// REQUIRES: emulator && !level_zero_v2_adapter
// DEFINE: %{twins} = sh %S/../../../twins.sh
// RUN: %{build} -g -O0 -o %t.O0.out
// RUN: %{run} %{twins} %t.O0.out 2>&1 | FileCheck %s
// RUN: %{build} -g -O2 -o %t.O2.out
// RUN: %{run} %{twins} %t.O2.out 2>&1 | FileCheck %s
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 %{twins} %t.O2.out 2>&1 | FileCheck %s

#include "../../../twins.hpp"

#include <suite/esimd.hpp>

constexpr int items = 32;

/// Ones, and in a faulty twin a zero as number 5.
int *numbers(int fault) {
  int *values = sycl::malloc_shared<int>(items, suite::queue());
  std::fill_n(values, items, 1);
  values[5] = 1 - fault;
  return values;
}

template <typename Body> void forItems(Body body) {
  suite::queue()
      .parallel_for(sycl::nd_range<1>(items, items),
                    [=](sycl::nd_item<1> item) { body(item.get_global_id(0)); })
      .wait();
}

int main(int argc, char **argv) {
  const Twins twins(argc, argv);

  // CHECK-LABEL: twins division
  // CHECK: error: undefined-behaviour: integer division by zero
  // CHECK: work-item: (5, 0, 0)
  // CHECK: undefined_behaviour.cpp:[[@LINE+4]]
  // CHECK: carried on: 100
  twins.add("division", [](int fault) {
    int *values = numbers(fault);
    forItems([=](int i) { values[i] = 100 / values[i]; });
    std::printf("carried on: %d\n", values[items - 1]);
  });

  // CHECK-LABEL: twins remainder
  // CHECK: error: undefined-behaviour: remainder of an integer division by zero
  twins.add("remainder", [](int fault) {
    int *values = numbers(fault);
    forItems([=](int i) { values[i] = static_cast<int>(100UL % values[i]); });
  });

  // CHECK-LABEL: twins guarded-division
  // CHECK: error: undefined-behaviour: integer division by zero
  twins.add("guarded-division", [](int fault) {
    int *values = numbers(1);
    forItems([=](int i) {
      if (i != 5 - fault)
        values[i] = 100 / values[i];
    });
  });

  // CHECK-LABEL: twins unreachable
  // CHECK: error: undefined-behaviour: reached code that was declared unreachable
  // CHECK: work-item: (5, 0, 0)
  twins.add("unreachable", [](int fault) {
    int *values = numbers(fault);
    forItems([=](int i) {
      if (values[i] == 0)
        __builtin_unreachable();
      values[i] = 2;
    });
  });

  // CHECK-LABEL: twins esimd-division
  // CHECK: error: undefined-behaviour: integer division by zero
  // CHECK: lane: 5
  twins.add("esimd-division", [](int fault) {
    int *values = numbers(fault);
    suite::queue().single_task([=]() SYCL_ESIMD_KERNEL {
      (esimd::simd<int, 8>(100) / esimd::simd<int, 8>(values)).copy_to(values);
    });
  });

  // CHECK-LABEL: twins esimd-unreachable
  // CHECK: error: undefined-behaviour: reached code that was declared unreachable
  twins.add("esimd-unreachable", [](int fault) {
    int *values = numbers(fault);
    suite::queue().single_task([=]() SYCL_ESIMD_KERNEL {
      if (values[5] == 0) {
        // Without an effect before it, DPC++ would remove the whole branch at -O2.
        *static_cast<volatile int *>(values) = 3;
        __builtin_unreachable();
      }
      values[0] = 2;
    });
  });
}
