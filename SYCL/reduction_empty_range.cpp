// A range may be empty, and a reduction over it leaves its variable as it was (SYCL 2020, 4.9.2
// "Reduction variables").
//
// REQUIRES: aspect-usm_shared_allocations
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>

#include <sycl/reduction.hpp>

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("sum", [](suite::Case &c) {
    const suite::Usm<int> total(1);
    total[0] = 5;
    // Or the compiler could drop a division by the size.
    const volatile std::size_t size = 0;
    suite::queue()
        .parallel_for(sycl::range<1>(size), sycl::reduction(total.get(), sycl::plus<>()),
                      [](sycl::id<1>, auto &sum) { sum += 1; })
        .wait_and_throw();
    c.equal("total", total[0], 5);
  });
  return cases.finish();
}
