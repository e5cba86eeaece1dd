// Memory from async_malloc is the queue's from that command until async_free, and a pool counts
// what it has given out (sycl_ext_oneapi_async_memory_alloc).
//
// REQUIRES: aspect-ext_oneapi_async_memory_alloc, full
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>

#include <sycl/ext/oneapi/experimental/async_alloc/async_alloc.hpp>
#include <sycl/ext/oneapi/experimental/async_alloc/memory_pool.hpp>

#include <vector>

namespace experimental = sycl::ext::oneapi::experimental;
using suite::Case, suite::queue;

constexpr std::size_t count = 1000, bytes = count * sizeof(int);

/// Allocates, uses and frees several times over, and waits only at the end.
template <typename Allocate> void reuse(Case &c, Allocate allocate) {
  constexpr int rounds = 4;
  std::vector<int> results(rounds * count);
  for (int round = 0; round < rounds; ++round) {
    auto *memory = static_cast<int *>(allocate());
    queue().parallel_for(count, [=](sycl::id<1> i) { memory[i] = round * count + i; });
    queue().copy(memory, &results[round * count], count);
    experimental::async_free(queue(), memory);
  }
  queue().wait_and_throw();
  c.each("result", results.data(), results.size(), [](int i) { return i; });
}

void sizes(Case &c) {
  experimental::memory_pool pool(queue(), sycl::usm::alloc::device);
  c.equal("used at first", pool.get_used_size_current(), 0);
  void *memory = experimental::async_malloc_from_pool(queue(), bytes, pool);
  queue().wait_and_throw();
  c.check("the allocation counts as used", pool.get_used_size_current() >= bytes);
  c.check("what is used is reserved",
          pool.get_reserved_size_current() >= pool.get_used_size_current());
  experimental::async_free(queue(), memory);
  queue().wait_and_throw();
  c.equal("used at last", pool.get_used_size_current(), 0);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("default-pool", [](Case &c) {
    reuse(c, [] { return experimental::async_malloc(queue(), sycl::usm::alloc::device, bytes); });
  });
  cases.run("own-pool", [](Case &c) {
    const experimental::memory_pool pool(queue(), sycl::usm::alloc::device);
    reuse(c, [&] { return experimental::async_malloc_from_pool(queue(), bytes, pool); });
  });
  cases.run("sizes", sizes);
  return cases.finish();
}
