// atomic_update changes the locations of its active lanes and nothing else (sycl_ext_intel_esimd,
// "atomic_update"). 11 groups of 11 threads each repeat an 8-lane update 100 times, with lane 5
// masked. The lanes lie 111 elements apart, from element 5; every other element is a sentinel.
//
// REQUIRES: esimd
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/esimd.hpp>

#include <algorithm>
#include <cstdint>

using esimd::atomic_op;

constexpr int lanes = 8, maskedLane = 5;
constexpr int groups = 11, groupSize = 11, repeats = 100;
constexpr int threads = groups * groupSize, updates = threads * repeats;
constexpr int start = 5, stride = 111, elements = start + lanes * stride;

/// Never zero. Counting up from it carries into the top half of T.
template <typename T> T initial(int index) { return (T(3) << 4 * sizeof(T)) - 2000 + index; }

/// Differs by lane and, where the result cannot depend on the order of threads, by thread.
template <atomic_op Op, typename T> T operand(int thread, int lane) {
  if (Op == atomic_op::store)
    return T(-1000 - lane);
  if (Op == atomic_op::umin || Op == atomic_op::umax) // Both sides of the sign bit.
    return thread % 2 ? T(-thread - lane) : T(thread + lane + 1);
  return thread % 7 + lane + 1;
}

template <atomic_op Op, typename T> T afterAllUpdates(T value, int lane) {
  for (int i = 0; i < updates; ++i) {
    const T x = operand<Op, T>(i % threads, lane);
    value = Op == atomic_op::inc     ? value + 1
            : Op == atomic_op::dec   ? value - 1
            : Op == atomic_op::add   ? value + x
            : Op == atomic_op::sub   ? value - x
            : Op == atomic_op::umin  ? std::min(value, x)
            : Op == atomic_op::umax  ? std::max(value, x)
            : Op == atomic_op::store ? x
                                     : value;
  }
  return value;
}

template <atomic_op Op, typename T> void check(suite::Case &c) {
  const suite::Usm<T> memory(elements), returned(threads * lanes);
  for (int i = 0; i < elements; ++i)
    memory[i] = initial<T>(i);
  std::fill(returned.begin(), returned.end(), T(0));

  const auto kernel = [p = memory.get(),
                       out = returned.get()](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
    const int thread = item.get_global_id(0);
    const esimd::simd<std::uint32_t, lanes> offsets(start * sizeof(T), stride * sizeof(T));
    esimd::simd_mask<lanes> mask = 1;
    mask[maskedLane] = 0;
    esimd::simd<T, lanes> values = 0, old = 0;
    for (int lane = 0; lane < lanes; ++lane)
      values[lane] = operand<Op, T>(thread, lane);
    for (int i = 0; i < repeats; ++i)
      if constexpr (Op == atomic_op::inc || Op == atomic_op::dec || Op == atomic_op::load)
        old = esimd::atomic_update<Op>(p, offsets, mask);
      else
        old = esimd::atomic_update<Op>(p, offsets, values, mask);
    // What the masked lane returns is unspecified.
    old[maskedLane] = 0;
    old.copy_to(out + thread * lanes);
  };
  suite::queue().parallel_for(sycl::nd_range<1>(threads, groupSize), kernel).wait_and_throw();

  c.each("memory", memory.get(), elements, [](int i) {
    const int lane = (i - start) / stride;
    const bool active = i >= start && (i - start) % stride == 0 && lane != maskedLane;
    return active ? afterAllUpdates<Op>(initial<T>(i), lane) : initial<T>(i);
  });
  // An element moves one way only. A thread's last store finds what its own earlier ones left.
  for (int i = 0; i < threads * lanes; ++i) {
    const int lane = i % lanes, index = start + lane * stride;
    const T first = Op == atomic_op::store ? memory[index] : initial<T>(index);
    const auto [low, high] = std::minmax(first, memory[index]);
    c.equal("returned, lane " + std::to_string(lane), returned[i],
            lane == maskedLane ? 0 : std::clamp(returned[i], low, high));
  }
}

template <typename T> void run(suite::Cases &cases, const std::string &type) {
  cases.run("inc/" + type, check<atomic_op::inc, T>);
  cases.run("dec/" + type, check<atomic_op::dec, T>);
  cases.run("add/" + type, check<atomic_op::add, T>);
  cases.run("sub/" + type, check<atomic_op::sub, T>);
  if constexpr (std::is_unsigned_v<T>) {
    cases.run("umin/" + type, check<atomic_op::umin, T>);
    cases.run("umax/" + type, check<atomic_op::umax, T>);
  }
  cases.run("load/" + type, check<atomic_op::load, T>);
  cases.run("store/" + type, check<atomic_op::store, T>);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  run<std::int32_t>(cases, "int32");
  run<std::uint32_t>(cases, "uint32");
  run<std::int64_t>(cases, "int64");
  run<std::uint64_t>(cases, "uint64");
  return cases.finish();
}
