// Whether a device still runs the simplest kernel.
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue;
  int value = 0;
  sycl::buffer<int> buffer(&value, 1);
  queue.submit([&](sycl::handler &group) {
    sycl::accessor out(buffer, group, sycl::write_only);
    group.single_task([=] { out[0] = 1; });
  });
  queue.wait_and_throw();
  return sycl::host_accessor(buffer)[0] == 1 ? 0 : 1;
}
