// A kernel's parameters may together be as large as info::device::max_parameter_size, which is at
// least 1024 bytes (SYCL 2020, 4.6.4.4 "Information descriptors").
//
// RUN: %{build} -fsycl-device-code-split=per_kernel -o %t.out
// RUN: %{run} %t.out

#include "Inputs/echo.hpp"

// The words come first, and so give the parameter its type. parameter_limit_bytes.cpp has bytes.
template <std::size_t Size> union Block {
  long words[Size / sizeof(long)];
  unsigned char bytes[Size];
};

std::size_t limit() {
  return suite::queue().get_device().get_info<sycl::info::device::max_parameter_size>();
}

template <std::size_t Total> void run(suite::Cases &cases) {
  cases.run(std::to_string(Total) + "-bytes", [](suite::Case &c) {
    if (Total > limit())
      return c.skip("the device's limit is " + std::to_string(limit()) + " bytes");
    // The kernel's other two parameters take up to 16 bytes.
    using T = Block<Total - 16>;
    checkEcho<ByLambda, T>(c, mark<T>);
  });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("limit", [](suite::Case &c) { c.check("at least 1024", limit() >= 1024); });
  // The limits that devices report.
  run<1024>(cases);
  run<2048>(cases);
  run<3840>(cases);
  run<4096>(cases);
  return cases.finish();
}
