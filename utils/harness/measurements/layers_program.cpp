// The test in which `layers.py` plants faults, or on whose toolchain it does.
//
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>

#include <sycl/atomic_ref.hpp>
#include <sycl/builtins.hpp>
#include <sycl/group_barrier.hpp>

constexpr int size = 16;

struct Parameter {
  char narrow;
  long wide;
};

void transfers(suite::Cases &cases, sycl::queue &q, int *data) {
  cases.run("copy", [&](suite::Case &c) {
    const int from = 41;
    data[0] = 0;
    q.memcpy(data, &from, sizeof from).wait();
    c.equal("copied", data[0], 41);
  });
  cases.run("fill", [&](suite::Case &c) {
    data[size - 1] = 0;
    q.fill(data, 7, size).wait();
    c.equal("filled", data[size - 1], 7);
  });
  cases.run("kind", [&](suite::Case &c) {
    c.equal("kind", sycl::get_pointer_type(data, q.get_context()), sycl::usm::alloc::shared);
  });
  cases.run("buffer", [&](suite::Case &c) {
    int host[size] = {};
    {
      sycl::buffer<int> buffer(host, size);
      q.submit([&](sycl::handler &h) { h.fill(sycl::accessor(buffer, h), 5); });
    }
    c.equal("element", host[3], 5);
  });
}

void kernels(suite::Cases &cases, sycl::queue &q, int *data) {
  cases.run("parameter", [&](suite::Case &c) {
    Parameter parameter{-3, 1000}; // A constant would be folded into the kernel.
    q.single_task([=] { data[0] = int(parameter.wide) ^ parameter.narrow; }).wait();
    c.equal("mixed", data[0], 1000 ^ -3);
  });
  cases.run("bits", [&](suite::Case &c) {
    data[0] = 0x70;
    q.single_task([=] { data[0] = sycl::clz(data[0]) * sycl::ctz(data[0]); }).wait();
    c.equal("zeros", data[0], 25 * 4);
  });
  cases.run("atomic", [&](suite::Case &c) {
    data[0] = 0;
    using Atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;
    q.parallel_for(sycl::nd_range<1>(size, size), [=](sycl::nd_item<1>) {
       Atomic(data[0]).fetch_add(2);
     }).wait();
    c.equal("sum", data[0], 2 * size);
  });
  cases.run("barrier", [&](suite::Case &c) {
    q.submit([&](sycl::handler &h) {
       const sycl::local_accessor<int> local(size, h);
       h.parallel_for(sycl::nd_range<1>(size, size), [=](sycl::nd_item<1> item) {
         const int own = int(item.get_local_id(0));
         local[own] = own;
         sycl::group_barrier(item.get_group());
         data[own] = local[size - 1 - own];
       });
     }).wait();
    c.each("reversed", data, size, [](int i) { return size - 1 - i; });
  });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  const suite::Usm<int> data(size);
  transfers(cases, suite::queue(), data.get());
  kernels(cases, suite::queue(), data.get());
  return cases.finish();
}
