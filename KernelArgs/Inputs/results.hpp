// Compares the numbers that a kernel writes with a list.
#pragma once

#include <suite/device.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

using Numbers = std::vector<std::int64_t>;

/// `makeKernel(handler, std::int64_t *out)` returns the kernel.
template <typename MakeKernel>
void expectFromGroup(suite::Case &c, const Numbers &expected, MakeKernel makeKernel) {
  const suite::Usm<std::int64_t> results(expected.size());
  std::fill(results.begin(), results.end(), 0);
  suite::queue()
      .submit([&](sycl::handler &h) { h.single_task(makeKernel(h, results.get())); })
      .wait_and_throw();
  c.each("result", results.get(), expected.size(), [&](std::size_t i) { return expected[i]; });
}

/// `write(std::int64_t *out)` runs on the device.
template <typename Write> void expect(suite::Case &c, const Numbers &expected, Write write) {
  expectFromGroup(c, expected, [&](sycl::handler &, auto *out) { return [=] { write(out); }; });
}
