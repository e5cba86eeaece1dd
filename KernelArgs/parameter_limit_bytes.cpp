// The rule of parameter_limit.cpp, for an array of bytes.
//
// XFAIL: ocloc-device
// XFAIL: !emulator && (gpu-intel-pvc || gpu-intel-dg2 || arch-intel_gpu_bmg_g21)
// XFAIL-TRACKER: docs/cards.md, "Kernel inputs exceed total register size"
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/echo.hpp"

constexpr std::size_t total = 2048;

// The kernel's other two parameters take up to 16 bytes.
struct Bytes {
  unsigned char bytes[total - 16];
};

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("2048-bytes", [](suite::Case &c) {
    if (suite::queue().get_device().get_info<sycl::info::device::max_parameter_size>() < total)
      return c.skip("the device's limit is lower");
    checkEcho<ByLambda, Bytes>(c, mark<Bytes>);
  });
  return cases.finish();
}
