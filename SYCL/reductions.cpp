// A reduction combines one value from each work-item with the variable's own, unless it is told to
// start from the identity (SYCL 2020, 4.9.2 "Reduction variables").
//
// REQUIRES: aspect-usm_shared_allocations, aspect-usm_device_allocations
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/usm_kinds.hpp"

#include <sycl/reduction.hpp>

#include <algorithm>

using sycl::usm::alloc;

int valueOf(std::size_t i) { return int(i * 7919 % 1009) - 500; }

template <typename T, typename Combine> T onHost(T start, std::size_t count, Combine combine) {
  for (std::size_t i = 0; i < count; ++i)
    start = combine(start, T(valueOf(i)));
  return start;
}

template <typename T> void sum(suite::Case &c) {
  for (const std::size_t count : {1, 1000, 4099}) {
    const suite::Usm<T> total(1, alloc::device);
    upload<T>({5}, total);
    suite::queue().parallel_for(sycl::range<1>(count), sycl::reduction(total.get(), sycl::plus<>()),
                                [](sycl::id<1> i, auto &sum) { sum += T(valueOf(i)); });
    c.equal("sum of " + std::to_string(count), download(total)[0],
            onHost<T>(5, count, std::plus<>()));
  }
}

void twoAtOnce(suite::Case &c) {
  int least = 1000, greatest = 1000;
  {
    sycl::buffer<int> first(&least, 1), second(&greatest, 1);
    suite::queue().submit([&](sycl::handler &h) {
      const sycl::property::reduction::initialize_to_identity afresh;
      h.parallel_for(sycl::nd_range<2>({6, 40}, {3, 8}),
                     sycl::reduction(first, h, sycl::minimum<>()),
                     sycl::reduction(second, h, sycl::maximum<>(), afresh),
                     [](sycl::nd_item<2> item, auto &low, auto &high) {
                       low.combine(valueOf(item.get_global_linear_id()));
                       high.combine(valueOf(item.get_global_linear_id()));
                     });
    });
  }
  c.equal("minimum", least, onHost(1000, 240, [](int a, int b) { return std::min(a, b); }));
  c.equal("maximum", greatest, onHost(-1000, 240, [](int a, int b) { return std::max(a, b); }));
}

struct Extent {
  int low, high;
};

void ownOperation(suite::Case &c) {
  const auto widen = [](Extent a, Extent b) {
    return Extent{std::min(a.low, b.low), std::max(a.high, b.high)};
  };
  const suite::Usm<Extent> extent(1, alloc::device);
  upload<Extent>({{0, 0}}, extent);
  suite::queue().parallel_for(sycl::nd_range<1>(1024, 64),
                              sycl::reduction(extent.get(), Extent{1000, -1000}, widen),
                              [](sycl::nd_item<1> item, auto &all) {
                                const int value = valueOf(item.get_global_id(0));
                                all.combine({value, value});
                              });
  // 1009 is prime, so that many indices reach every remainder.
  c.equal("low", download(extent)[0].low, -500);
  c.equal("high", download(extent)[0].high, 508);
}

void histogram(suite::Case &c) {
  const suite::Usm<int> bins(4, alloc::device);
  upload({10, 20, 30, 40}, bins);
  suite::queue().parallel_for(sycl::range<1>(1002),
                              sycl::reduction(sycl::span<int, 4>(bins.get(), 4), sycl::plus<>()),
                              [](sycl::id<1> i, auto &counts) { counts[i[0] % 4] += 1; });
  c.each("bin", download(bins).data(), 4, [](int i) { return 10 * (i + 1) + 250 + (i < 2); });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("sum/int", sum<int>);
  cases.run("sum/float", sum<float>);
  cases.run("two-at-once", twoAtOnce);
  cases.run("own-operation", ownOperation);
  cases.run("span", histogram);
  return cases.finish();
}
