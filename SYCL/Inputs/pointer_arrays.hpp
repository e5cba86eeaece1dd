// Runs a kernel on the array {10, 11, 12, 13}, in each kind of memory that a multi_ptr can name.
#pragma once

#include "observations.hpp"

#include <new>

using sycl::multi_ptr;
using sycl::access::address_space;
using sycl::access::decorated;

constexpr auto Global = address_space::global_space, Local = address_space::local_space,
               Private = address_space::private_space, Generic = address_space::generic_space;

/// The element that a pointer to int or to void names.
inline int at(const void *pointer) { return *static_cast<const int *>(pointer); }

/// `make(handler, buffer)` returns the body of the kernel, which takes the observations.
template <typename Make> void observe(suite::Case &c, Make make) {
  const suite::Usm<Observations> seen(1);
  new (seen.get()) Observations;
  int array[] = {10, 11, 12, 13};
  sycl::buffer<int> buffer(array, 4);
  suite::queue()
      .submit([&](sycl::handler &handler) {
        handler.parallel_for(
            sycl::nd_range<1>(1, 1),
            [body = make(handler, buffer), o = seen.get()](sycl::nd_item<1>) { body(*o); });
      })
      .wait_and_throw();
  seen[0].verify(c);
}

template <typename Array> void initialise(const Array &array) {
  for (int i = 0; i < 4; ++i)
    array[i] = 10 + i;
}

template <address_space Space, void (&Body)(Observations &, int *)> void inSpace(suite::Case &c) {
  observe(c, [](sycl::handler &handler, sycl::buffer<int> &buffer) {
    return [global = sycl::accessor(buffer, handler),
            local = sycl::local_accessor<int>(4, handler)](Observations &o) {
      int own[4];
      int *array = Space == Private ? own : Space == Local ? &local[0] : &global[0];
      initialise(array);
      Body(o, array);
    };
  });
}
