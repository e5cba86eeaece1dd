// Usage: planted FAULT RATE [MARKER]
// Runs a kernel, with the fault planted in that share of runs. With a MARKER, the run that
// creates that file always has the fault.
#include <sycl/detail/core.hpp>
#include <sycl/group_barrier.hpp>
#include <sycl/usm.hpp>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <string>

namespace {

bool creates(const char *marker) { return !std::ifstream(marker) && std::ofstream(marker); }

} // namespace

int main(int argc, char **argv) {
  std::random_device dice;
  const bool strikes =
      (argc > 3 && creates(argv[3])) || std::bernoulli_distribution(std::stod(argv[2]))(dice);
  const std::string fault = strikes ? argv[1] : "";
  const bool diverges = fault == "deadlock";
  const int wrong = fault == "fail" ? 1 : 0;

  sycl::queue queue;
  volatile int *value = sycl::malloc_shared<int>(1, queue);
  *value = fault == "hang" ? -1 : 0;
  queue.parallel_for(sycl::nd_range<1>(2, 2), [=](sycl::nd_item<1> item) {
    const bool first = item.get_local_id(0) == 0;
    while (first && *value < 0) {
      *value = -1 - (-*value % 1000);
    }
    if (first || !diverges) {
      sycl::group_barrier(item.get_group());
    }
    if (first) {
      *value = 7 + wrong;
    }
  });
  queue.wait();
  if (fault == "crash") {
    std::abort();
  }
  std::printf("got %d, expected 7\n", *value);
  return *value == 7 ? 0 : 1;
}
