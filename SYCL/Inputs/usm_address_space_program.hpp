// A program that uses device_ptr and host_ptr. Tests build it with the extension on and off.
#pragma once

#include <suite/device.hpp>

#include <sycl/atomic_ref.hpp>
#include <sycl/ext/intel/usm_pointers.hpp>

#include <algorithm>
#include <numeric>

using sycl::access::address_space;
using sycl::access::decorated;
using sycl::usm::alloc;

constexpr address_space deviceSpace = address_space::ext_intel_global_device_space;
constexpr address_space hostSpace = address_space::ext_intel_global_host_space;
constexpr std::size_t count = 64;

template <address_space Space> using Pointer = sycl::multi_ptr<int, Space, decorated::yes>;

template <address_space Space> Pointer<Space> into(int *raw) {
  return Pointer<Space>((typename Pointer<Space>::pointer)raw);
}

/// Runs `kernel(int *, index)` on the numbers 0, 1, 2... in the USM that belongs to `Space`.
template <address_space Space, typename Kernel, typename Expected>
void expect(suite::Case &c, Kernel kernel, Expected expected) {
  const suite::Usm<int> memory(count, Space == deviceSpace ? alloc::device : alloc::host);
  int values[count];
  std::iota(values, values + count, 0);
  sycl::queue &queue = suite::queue();
  queue.copy(values, memory.get(), count);
  queue.parallel_for(sycl::nd_range<1>(count, 8), [=, p = memory.get()](sycl::nd_item<1> item) {
    kernel(p, item.get_global_id(0));
  });
  queue.copy(memory.get(), values, count).wait_and_throw();
  c.each("memory", values, count, expected);
}

template <address_space Space, address_space AtomicSpace> void addAtomically(suite::Case &c) {
  if (Space == hostSpace &&
      !suite::needs(c, sycl::aspect::usm_atomic_host_allocations, "usm_atomic_host_allocations"))
    return;
  using Atomic =
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device, AtomicSpace>;
  expect<Space>(
      c, [](int *p, int) { Atomic(into<Space>(p)[1]).fetch_add(2); },
      [](int i) { return i == 1 ? 1 + 2 * count : i; });
}

template <address_space Space> void run(suite::Cases &cases, const std::string &name) {
  cases.run(name + "/load-and-store", [](suite::Case &c) {
    expect<Space>(
        c, [](int *p, int i) { into<Space>(p)[i] = *(into<Space>(p) + i) * 3 + 1; },
        [](int i) { return i * 3 + 1; });
  });

  cases.run(name + "/to-global-keeps-address", [](suite::Case &c) {
    const auto kernel = [](int *p, int i) {
      const Pointer<address_space::global_space> global(into<Space>(p + i));
      *global += global.get_raw() == p + i ? 1000 : -1;
    };
    expect<Space>(c, kernel, [](int i) { return i + 1000; });
  });

  cases.run(name + "/from-global-keeps-address", [](suite::Case &c) {
    const auto kernel = [](int *p, int i) {
      const auto global = into<address_space::global_space>(p + i).get_decorated();
      const Pointer<Space> narrowed((typename Pointer<Space>::pointer)global);
      *narrowed += narrowed.get_raw() == p + i ? 1000 : -1;
    };
    expect<Space>(c, kernel, [](int i) { return i + 1000; });
  });

  cases.run(name + "/atomic-through-global", addAtomically<Space, address_space::global_space>);

  cases.run(name + "/captured", [](suite::Case &c) {
    const suite::Usm<int> memory(1, Space == deviceSpace ? alloc::device : alloc::host);
    const Pointer<Space> captured = into<Space>(memory.get());
    int value = 0;
    suite::queue().single_task([captured] { *captured = 42; });
    suite::queue().copy(memory.get(), &value, 1).wait_and_throw();
    c.equal("stored", value, 42);
  });
}

// NOLINTNEXTLINE(misc-definitions-in-headers): two tests build this one program.
int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  run<deviceSpace>(cases, "device");
  cases.run("device/atomic-in-own-space", addAtomically<deviceSpace, deviceSpace>);
  run<hostSpace>(cases, "host");
  return cases.finish();
}
