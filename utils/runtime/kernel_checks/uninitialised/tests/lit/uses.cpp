// Each use of an uninitialised value is reported with its origin, and its twin, in which the value
// has been written, is not. That holds however the program and the kernel are compiled.
//
// REQUIRES: emulator
// DEFINE: %{twins} = sh %S/../../../twins.sh
// DEFINE: %{vectorised} = env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1
// RUN: %{build} -g -O0 -o %t.O0.out
// RUN: %{run} %{twins} %t.O0.out 2>&1 | FileCheck %s --check-prefixes=CHECK,O0
// RUN: %{run} %{vectorised} %{twins} %t.O0.out 2>&1 | FileCheck %s --check-prefixes=CHECK,O0
// RUN: %{build} -g -O2 -o %t.O2.out
// RUN: %{run} %{twins} %t.O2.out 2>&1 | FileCheck %s
// RUN: %{run} %{vectorised} %{twins} %t.O2.out 2>&1 | FileCheck %s
// RUN: %{run} %{runtime}/bin/sycl-emu --checks memory,races,api %t.O2.out branch 1

#include "../../../twins.hpp"

#include <sycl/group_algorithm.hpp>

constexpr int items = 32, last = items - 1;

template <typename Body> void forItems(Body body) {
  suite::queue()
      .parallel_for(sycl::nd_range<1>(items, items),
                    [=](sycl::nd_item<1> item) { body(item.get_global_id(0)); })
      .wait();
}

template <typename Body> void withLocalMemory(int groups, Body body) {
  suite::queue().submit([&](sycl::handler &handler) {
    const sycl::local_accessor<int> local(items, handler);
    handler.parallel_for(sycl::nd_range<1>(std::size_t{items} * groups, items),
                         [=](sycl::nd_item<1> item) { body(item, &local[0]); });
  });
}

/// Ones, but for the last `unwritten` of them.
int *ones(int unwritten) {
  int *values = sycl::malloc_device<int>(items, suite::queue());
  suite::queue().fill(values, 1, items - unwritten).wait();
  return values;
}

/// A branch that no optimiser can remove.
void branchOn(int value, int *out) {
  if (value > 100)
    Atomic(*out).fetch_add(1);
}

struct Flags {
  unsigned low : 3, middle : 13, high : 16;
};

int main(int argc, char **argv) {
  const Twins twins(argc, argv);

  // CHECK-LABEL: twins branch
  // CHECK: error: uninitialised: a branch depends on an uninitialised value
  // CHECK: work-item: (31, 0, 0)
  // CHECK: origin: never-written device USM or buffer of 128 bytes
  // CHECK: uses.cpp:
  // CHECK-NOT: error
  twins.add("branch", [](int fault) {
    int *in = ones(fault), *out = ones(0);
    forItems([=](int i) { branchOn(in[i], out); });
  });

  // CHECK-LABEL: twins branch-made-a-select
  // CHECK: error: uninitialised: a branch {{(or comparison )?}}depends
  // CHECK: uses.cpp:[[@LINE+3]]
  twins.add("branch-made-a-select", [](int fault) {
    int *in = ones(fault), *out = ones(0);
    forItems([=](int i) { out[i] = in[i] > 5 ? 3 : 7; });
  });

  // CHECK-LABEL: twins address
  // CHECK: error: uninitialised: an address depends on an uninitialised value
  // CHECK: uses.cpp:[[@LINE+3]]
  twins.add("address", [](int fault) {
    int *in = ones(fault), *table = ones(0), *out = ones(0);
    forItems([=](int i) { out[i] = table[in[i] & 15]; });
  });

  // CHECK-LABEL: twins divisor
  // CHECK: error: uninitialised: a divisor depends on an uninitialised value
  twins.add("divisor", [](int fault) {
    int *in = ones(fault), *out = ones(0);
    forItems([=](int i) { out[i] = 1000 / in[i]; });
  });

  // CHECK-LABEL: twins real-divisor
  // CHECK: error: uninitialised: a divisor depends on an uninitialised value
  twins.add("real-divisor", [](int fault) {
    int *in = ones(fault), *dividends = ones(items), *out = ones(0);
    forItems([=](int i) { out[i] = static_cast<int>(1e-9F * dividends[i] / in[i]); });
  });

  // CHECK-LABEL: twins through-copies-and-kernels
  // CHECK: work-item: (31, 0, 0)
  // CHECK: origin: never-written device USM or buffer of 132 bytes
  twins.add("through-copies-and-kernels", [](int fault) {
    int *first = sycl::malloc_device<int>(items + 1, suite::queue());
    int *second = ones(0), *out = ones(0);
    float *third = sycl::malloc_device<float>(items, suite::queue());
    suite::queue().memset(first, 0, sizeof(int) * (items - fault)).wait();
    suite::queue().copy(first, second, items).wait();
    forItems([=](int i) { third[i] = sycl::sqrt(static_cast<float>(second[i] * 3 + 1)); });
    forItems([=](int i) { branchOn(static_cast<int>(third[i]), out); });
  });

  // CHECK-LABEL: twins behind-a-loaded-pointer
  // CHECK: error: uninitialised: a branch
  twins.add("behind-a-loaded-pointer", [](int fault) {
    int **rows = sycl::malloc_shared<int *>(2, suite::queue()), *out = ones(0);
    rows[0] = ones(0);
    rows[1] = ones(items);
    forItems([=](int i) {
      if (i < items - fault)
        rows[1][i] = i;
    });
    forItems([=](int i) { branchOn(rows[i % 2][i], out); });
  });

  // CHECK-LABEL: twins atomic-counter
  // CHECK: error: uninitialised: an address
  twins.add("atomic-counter", [](int fault) {
    int *counter = ones(fault) + last, *out = ones(0);
    forItems([=](int i) { Atomic(out[Atomic(*counter).fetch_add(1) & last]).store(i); });
  });

  // CHECK-LABEL: twins no-init-buffer
  // CHECK: origin: never-written device USM or buffer of 128 bytes
  twins.add("no-init-buffer", [](int fault) {
    std::array<int, items> onHost{};
    int *out = ones(0);
    sycl::buffer<int> buffer(onHost.data(), items);
    suite::queue().submit([&](sycl::handler &handler) {
      const sycl::accessor values(buffer, handler, sycl::read_write,
                                  fault ? sycl::property_list{sycl::no_init}
                                        : sycl::property_list{});
      handler.parallel_for(sycl::range<1>(items), [=](sycl::id<1> i) { branchOn(values[i], out); });
    });
  });

  // CHECK-LABEL: twins local-memory
  // CHECK: work-group: (2, 0, 0)
  // CHECK: origin: never-written local memory of 128 bytes
  twins.add("local-memory", [](int fault) {
    int *out = ones(0);
    withLocalMemory(3, [=](sycl::nd_item<1> item, int *local) {
      const int i = item.get_local_id(0);
      if (item.get_global_id(0) < 3 * items - fault)
        local[i] = i;
      sycl::group_barrier(item.get_group());
      branchOn(local[last - i], out);
    });
  });

  // CHECK-LABEL: twins local-memory-used-by-a-later-kernel
  // CHECK: origin: never-written local memory or SLM, which a kernel stored in device USM
  twins.add("local-memory-used-by-a-later-kernel", [](int fault) {
    int *between = ones(0), *out = ones(0);
    withLocalMemory(1, [=](sycl::nd_item<1> item, int *local) {
      const int i = item.get_local_id(0);
      if (i >= fault)
        local[i] = i;
      sycl::group_barrier(item.get_group());
      between[i] = local[last - i];
    });
    suite::queue().wait();
    forItems([=](int i) { branchOn(between[i], out); });
  });

  // CHECK-LABEL: twins through-a-group-function
  // CHECK: error: uninitialised: a branch
  twins.add("through-a-group-function", [](int fault) {
    int *in = ones(fault), *out = ones(0);
    withLocalMemory(1, [=](sycl::nd_item<1> item, int *) {
      const int sum =
          sycl::reduce_over_group(item.get_group(), in[item.get_local_id(0)], sycl::plus<>());
      if (item.get_local_id(0) == 0)
        branchOn(sum, out);
    });
  });

  // CHECK-LABEL: twins private-array
  // CHECK: work-item: (31, 0, 0)
  // CHECK: origin: never-written private variable of 128 bytes
  // O0-SAME: uses.cpp:[[@LINE+4]]
  twins.add("private-array", [](int fault) {
    int *step = ones(0), *out = ones(0);
    forItems([=](int i) {
      int own[items];
      for (int k = 0; k < items - fault; k += *step)
        own[k] = k;
      branchOn(own[i], out);
    });
  });

  // CHECK-LABEL: twins private-sum
  // CHECK: origin: never-written private variable of 4 bytes
  twins.add("private-sum", [](int fault) {
    int *in = ones(0), *out = ones(0);
    // Two kernels, since an optimiser would give `sum` the one value that it can have.
    const auto kernel = [=](auto isFaulty) {
      forItems([=](int i) {
        int sum;
        if constexpr (!isFaulty)
          sum = 0;
        for (int k = 0; k <= i; ++k)
          sum += in[k];
        branchOn(sum, out);
      });
    };
    fault ? kernel(std::true_type()) : kernel(std::false_type());
  });

  // CHECK-LABEL: twins bit-field
  // CHECK: error: uninitialised: a branch
  twins.add("bit-field", [](int fault) {
    Flags *flags = sycl::malloc_device<Flags>(items, suite::queue());
    int *out = ones(0);
    forItems([=](int i) {
      flags[i].low = i;
      if (!fault)
        flags[i].high = i;
    });
    forItems([=](int i) { branchOn(flags[i].low * 50 + flags[i].high, out); });
  });
}
