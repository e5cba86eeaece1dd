// Compares what a kernel adds to zeroes with a function of the index.
#pragma once

#include <suite/device.hpp>

#include <algorithm>

/// `launch(handler, T *)` submits the kernel. As it adds, a work-item that runs twice shows, and so
/// does one that runs past the end.
template <typename T = int, typename Launch, typename Expected>
void expect(suite::Case &c, std::size_t count, Launch launch, Expected expected) {
  const suite::Usm<T> results(count + 64);
  std::fill(results.begin(), results.end(), T(0));
  suite::queue().submit([&](sycl::handler &h) { launch(h, results.get()); }).wait_and_throw();
  c.each("result", results.get(), results.size(),
         [&](std::size_t i) { return i < count ? T(expected(i)) : T(0); });
}
