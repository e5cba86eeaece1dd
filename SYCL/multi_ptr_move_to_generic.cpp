// A generic multi_ptr can be assigned from a temporary one of another address space (SYCL 2020,
// "Multi-pointer class": operator=(multi_ptr<value_type, AS, IsDecorated> &&)).
//
// REQUIRES: full
// RUN: %clangxx -fsycl -fsycl-device-only -fsyntax-only %{suite-include} %s

#include <suite/device.hpp>

using sycl::access::address_space;
using sycl::access::decorated;

void assign(sycl::multi_ptr<int, address_space::generic_space, decorated::no> &to, int *from) {
  to = sycl::address_space_cast<address_space::global_space, decorated::no>(from);
}
