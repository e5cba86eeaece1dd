// What a kernel writes to a stream, or prints, has reached standard output once the kernel is
// complete (SYCL 2020, 4.16 "Stream class"; OpenCL C, "printf").
//
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out | FileCheck %s --match-full-lines

#include <suite/device.hpp>

#include <sycl/ext/oneapi/experimental/builtins.hpp>
#include <sycl/stream.hpp>

int main() {
  sycl::queue &queue = suite::queue();
  queue.submit([](sycl::handler &h) {
    sycl::stream out(4096, 128, h);
    h.parallel_for(sycl::nd_range<1>(3, 3), [=](sycl::nd_item<1> item) {
      const int self = item.get_global_id(0);
      out << "item " << self << ' ' << -1.5F * self - 1 << ' ' << sycl::hex << 250 + self
          << sycl::endl;
      out << "flushed " << self << sycl::endl;
    });
  });
  queue.wait_and_throw();
  // CHECK-DAG: item 0 -1 fa
  // CHECK-DAG: item 1 -2.5 fb
  // CHECK-DAG: item 2 -4 fc
  // CHECK-DAG: flushed 0
  // CHECK-DAG: flushed 1
  // CHECK-DAG: flushed 2
  std::puts("after the stream");
  std::fflush(stdout);
  // CHECK: after the stream

  queue.parallel_for(sycl::nd_range<1>(2, 1), [](sycl::nd_item<1> item) {
    const int self = item.get_global_id(0);
    sycl::ext::oneapi::experimental::printf("%d|%5u|%-3x|%ld|%.2f|%c|%s|%%\n", -self, 7U, 10 + self,
                                            1L << 40, 0.25F + self, 'a' + self, "text");
  });
  queue.wait_and_throw();
  // CHECK-DAG: 0| 7|a |1099511627776|0.25|a|text|%
  // CHECK-DAG: -1| 7|b |1099511627776|1.25|b|text|%
  std::puts("after printf");
  // CHECK: after printf
}
