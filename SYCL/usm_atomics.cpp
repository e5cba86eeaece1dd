// Each operation of atomic_ref is indivisible, returns the old value, and works in each kind of USM
// and in local memory (SYCL 2020, 4.15.3 "Atomic references").
//
// REQUIRES: aspect-usm_shared_allocations
// RUN: %{build} -fsycl-device-code-split=per_kernel -o %t.out
// RUN: %{run} %t.out

#include "Inputs/usm_kinds.hpp"

#include <sycl/atomic_ref.hpp>
#include <sycl/group_barrier.hpp>

#include <algorithm>

using sycl::usm::alloc;

template <typename T>
using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

constexpr int groups = 16, groupSize = 64, items = groups * groupSize;

enum Step {
  Add,
  Sub,
  Min,
  Max,
  MinAgain,
  MaxAgain,
  Exchange,
  Store,
  Load,
  Miss,
  Hit,
  And,
  Or,
  Xor
};
constexpr const char *stepNames[] = {"add",       "sub",      "min",   "max",  "min again",
                                     "max again", "exchange", "store", "load", "miss",
                                     "hit",       "and",      "or",    "xor"};
template <typename T> constexpr int steps = std::is_integral_v<T> ? Xor + 1 : Hit + 1;

/// Adding to it carries into the upper half of an integer. Floats hold it exactly.
template <typename T> constexpr T start = T((1ULL << 4 * sizeof(T)) - 5);
/// Has its top bit set: the least of the operands if signed, the greatest if not.
template <typename T> constexpr T negative = T(-77);

template <typename T> T onDevice(Step step, T &cell) {
  const Atomic<T> atomic(cell);
  T expected = step == Hit ? start<T> : 1;
  // clang-format off
  switch (step) {
  case Add:      return atomic.fetch_add(9);
  case Sub:      return atomic.fetch_sub(9);
  case Min:      return atomic.fetch_min(negative<T>);
  case Max:      return atomic.fetch_max(negative<T>);
  case MinAgain: return atomic.fetch_min(9);
  case MaxAgain: return atomic.fetch_max(9);
  case Exchange: return atomic.exchange(negative<T>);
  case Store:    return atomic.store(negative<T>), start<T>;
  case Load:     return atomic.load();
  case Miss:     return atomic.compare_exchange_strong(expected, 9) ? 0 : expected;
  case Hit:      return atomic.compare_exchange_strong(expected, 9) ? expected : 0;
  default:       break;
  }
  // clang-format on
  if constexpr (std::is_integral_v<T>)
    return step == And  ? atomic.fetch_and(negative<T>)
           : step == Or ? atomic.fetch_or(negative<T>)
                        : atomic.fetch_xor(negative<T>);
  return 0;
}

template <typename T> std::vector<T> afterEachStep() {
  const T x = start<T>, n = negative<T>, nine = 9;
  std::vector<T> values{x + nine, x - nine, std::min(x, n), std::max(x, n), nine, x, n, n, x,
                        x,        nine};
  if constexpr (std::is_integral_v<T>)
    values.insert(values.end(), {x & n, x | n, x ^ n});
  return values;
}

template <typename T> bool supported(suite::Case &c, alloc kind) {
  // Ponte Vecchio answers an atomic on host memory with a page fault.
  if (kind == alloc::host &&
      !suite::needs(c, sycl::aspect::usm_atomic_host_allocations, "usm_atomic_host_allocations"))
    return false;
  return sizeof(T) == 4 || suite::needs(c, sycl::aspect::atomic64, "atomic64");
}

template <typename T> void operations(suite::Case &c, alloc kind) {
  if (!supported<T>(c, kind))
    return;
  const suite::Usm<T> cells(steps<T>, kind), returned(steps<T>);
  upload(std::vector<T>(steps<T>, start<T>), cells);
  suite::queue().parallel_for(sycl::nd_range<1>(steps<T>, 1),
                              [p = cells.get(), out = returned.get()](sycl::nd_item<1> item) {
                                const int step = item.get_global_id(0);
                                out[step] = onDevice(Step(step), p[step]);
                              });
  const std::vector<T> left = download(cells), expected = afterEachStep<T>();
  for (int step = 0; step < steps<T>; ++step) {
    c.equal(std::string("left by ") + stepNames[step], left[step], expected[step]);
    c.equal(std::string("returned by ") + stepNames[step], returned[step], start<T>);
  }
}

/// Each work-item draws a number from a counter in USM, and one from a counter in local memory.
template <typename T> void contention(suite::Case &c, alloc kind) {
  if (!supported<T>(c, kind))
    return;
  const suite::Usm<T> counter(1, kind), global(items), local(items);
  upload({start<T>}, counter);
  suite::queue().submit([&](sycl::handler &handler) {
    const sycl::local_accessor<T> own(1, handler);
    handler.parallel_for(
        sycl::nd_range<1>(items, groupSize),
        [=, p = counter.get(), a = global.get(), b = local.get()](sycl::nd_item<1> item) {
          if (item.get_local_id(0) == 0)
            own[0] = 0;
          sycl::group_barrier(item.get_group());
          a[item.get_global_id(0)] = Atomic<T>(*p).fetch_add(1);
          b[item.get_global_id(0)] = Atomic<T>(own[0]).fetch_add(1);
        });
  });
  c.equal("counter", download(counter)[0], start<T> + items);
  std::sort(global.begin(), global.end());
  std::sort(local.begin(), local.end());
  c.each("sorted old values", global.get(), items, [](int i) { return start<T> + i; });
  c.each("sorted local old values", local.get(), items, [](int i) { return i / groups; });
}

template <typename T> void run(suite::Cases &cases, const std::string &type) {
  forEachKind(cases, "operations/" + type, operations<T>);
  forEachKind(cases, "contention/" + type, contention<T>);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  run<std::int32_t>(cases, "int32");
  run<std::uint32_t>(cases, "uint32");
  run<std::int64_t>(cases, "int64");
  run<std::uint64_t>(cases, "uint64");
  run<float>(cases, "float");
  return cases.finish();
}
