// In ESIMD kernels, SLM, registers and what masked lanes return start uninitialised. Such lanes may
// be computed with, merged away and stored; only their use is reported.
//
// REQUIRES: emulator
// DEFINE: %{twins} = sh %S/../../../twins.sh
// RUN: %{build} -g -O0 -o %t.O0.out
// RUN: %{run} %{twins} %t.O0.out 2>&1 | FileCheck %s
// RUN: %{build} -g -O2 -o %t.O2.out
// RUN: %{run} %{twins} %t.O2.out 2>&1 | FileCheck %s
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 %{twins} %t.O2.out 2>&1 | FileCheck %s

#include "../../../twins.hpp"

#include <suite/esimd.hpp>

constexpr int lanes = 8;
using Row = esimd::simd<unsigned, lanes>;

unsigned *ones() {
  unsigned *values = sycl::malloc_device<unsigned>(lanes, suite::queue());
  suite::queue().fill(values, 1U, lanes).wait();
  return values;
}

Row offsets() { return {0, sizeof(unsigned)}; }

int main(int argc, char **argv) {
  const Twins twins(argc, argv);

  // CHECK-LABEL: twins masked-gather
  // CHECK: error: uninitialised: an address depends on an uninitialised value
  // CHECK: origin: what a masked lane returned at {{.*}}esimd.cpp:[[@LINE+5]]
  twins.add("masked-gather", [](int fault) {
    unsigned *in = ones(), *out = ones();
    suite::queue().single_task([=]() SYCL_ESIMD_KERNEL {
      const Row lane(0, 1);
      const Row indices = esimd::gather(in, offsets(), lane < 5);
      esimd::gather(in, (indices & 7) * 4, lane < 5 + fault).copy_to(out);
    });
  });

  // CHECK-LABEL: twins masked-atomic
  // CHECK: error: uninitialised: a divisor depends on an uninitialised value
  // CHECK: origin: what a masked lane returned
  twins.add("masked-atomic", [](int fault) {
    unsigned *in = ones(), *out = ones();
    suite::queue().single_task([=]() SYCL_ESIMD_KERNEL {
      const Row lane(0, 1);
      Row old = esimd::atomic_update<esimd::atomic_op::inc>(in, offsets(), lane < 5);
      old.merge(Row(1), lane >= 5 + fault);
      (Row(100) / old).copy_to(out);
    });
  });

  // CHECK-LABEL: twins slm
  // CHECK: error: uninitialised: a branch depends on an uninitialised value
  // CHECK: origin: never-written SLM of 64 bytes
  twins.add("slm", [](int fault) {
    unsigned *out = ones();
    suite::queue().parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) SYCL_ESIMD_KERNEL {
      esimd::slm_init<64>();
      esimd::slm_scatter(offsets(), Row(0), Row(0, 1) < lanes - fault);
      if ((esimd::slm_block_load<unsigned, lanes>(0) == 7).any())
        Row(2).copy_to(out);
    });
  });

  // CHECK-LABEL: twins register
  // CHECK: error: uninitialised: a branch depends on an uninitialised value
  // CHECK: origin: never-written private variable of 32 bytes
  twins.add("register", [](int fault) {
    unsigned *out = ones();
    suite::queue().single_task([=]() SYCL_ESIMD_KERNEL {
      Row half;
      half.select<4, 1>(0) = esimd::simd<unsigned, 4>(out);
      if (half[3 + fault] == 7)
        Row(2).copy_to(out);
    });
  });
}
