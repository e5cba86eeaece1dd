// The rule of multi_ptr_overloads.cpp, for the interface of SYCL 1.2.1, which is what multi_ptr has
// unless it is given a third argument (SYCL 2020, 4.7.7.1 "Multi-pointer class").
//
// REQUIRES: aspect-usm_shared_allocations, full
// RUN: %{build} -Wno-deprecated-declarations -o %t.out
// RUN: %{run} %t.out

#include "Inputs/pointer_arrays.hpp"

using sycl::access::mode;
using sycl::access::target;

/// What pointers to int and to void have in common.
template <typename T, address_space Space> void common(Observations &o, int *array) {
  using Pointer = multi_ptr<T, Space>;
  T *second = array + 1, *third = array + 2;
  Pointer p(second);
  o.equal(at(p.get()), 11);
  o.equal(at(p.get_decorated()), 11);
  o.equal(at(p.get_raw()), 11);
  o.equal(at(static_cast<T *>(p)), 11);
  const Pointer copy(p.get());
  o.equal(at(copy.get()), 11);
  o.equal(at((p = third).get()), 12);
  o.equal(at((p = copy.get()).get()), 11);
  o.equal((p = nullptr).get() == nullptr, true);
  o.equal(Pointer().get() == nullptr, true);
  o.equal(Pointer(nullptr).get() == nullptr, true);
}

template <address_space Space> void arithmetic(Observations &o, int *array) {
  multi_ptr<int, Space> p(array);
  o.equal(*++p, 11);
  o.equal(*p++, 11);
  o.equal(*p, 12);
  o.equal(*--p, 11);
  o.equal(*p--, 11);
  o.equal(*p, 10);
  o.equal(*(p += 3), 13);
  o.equal(*(p -= 2), 11);
  o.equal(*(p + std::ptrdiff_t(2)), 13);
  o.equal(*(p - std::ptrdiff_t(1)), 10);
  o.equal(*p.operator->(), 11);
  if constexpr (Space == Global)
    p.prefetch(3);
  p[std::ptrdiff_t(1)] = 42;
  o.equal(std::as_const(p)[std::ptrdiff_t(1)], 42);
  o.equal(array[2], 42);
}

template <address_space Space> void conversions(Observations &o, int *array) {
  using Constant = multi_ptr<const int, Space>;
  using ConstantVoid = multi_ptr<const void, Space>;
  const multi_ptr<int, Space> p(array + 2);
  const Constant constant(p);
  const multi_ptr<void, Space> untyped(p);
  const ConstantVoid both(constant);
  o.equal(*constant, 12);
  o.equal(*p.operator Constant(), 12);
  o.equal(at(untyped.get()), 12);
  o.equal(at(both.get()), 12);
  o.equal(at(untyped.operator ConstantVoid().get()), 12);
  o.equal(*untyped.operator multi_ptr<int, Space>(), 12);
  o.equal(*both.operator Constant(), 12);
}

template <address_space Space, typename Accessor>
void fromAccessor(Observations &o, const Accessor &accessor) {
  o.equal(*++multi_ptr<int, Space>(accessor), 11);
  o.equal(*++multi_ptr<const int, Space>(accessor), 11);
  o.equal(at(multi_ptr<void, Space>(accessor).get_raw()), 10);
  o.equal(at(multi_ptr<const void, Space>(accessor).get_raw()), 10);
}

void fromAccessors(suite::Case &c) {
  observe(c, [](sycl::handler &handler, sycl::buffer<int> &buffer) {
    return [global = buffer.get_access<mode::read_write>(handler),
            constant = buffer.get_access<mode::read, target::constant_buffer>(handler),
            older = sycl::accessor<int, 1, mode::read_write, target::local>(4, handler),
            local = sycl::local_accessor<int>(4, handler)](Observations &o) {
      initialise(older);
      initialise(local);
      fromAccessor<Global>(o, global);
      fromAccessor<address_space::constant_space>(o, constant);
      fromAccessor<Local>(o, older);
      fromAccessor<Local>(o, local);
    };
  });
}

template <address_space Space> void run(suite::Cases &cases, const std::string &space) {
  cases.run("int/" + space, inSpace<Space, common<int, Space>>);
  cases.run("void/" + space, inSpace<Space, common<void, Space>>);
  cases.run("const-void/" + space, inSpace<Space, common<const void, Space>>);
  cases.run("arithmetic/" + space, inSpace<Space, arithmetic<Space>>);
  cases.run("conversions/" + space, inSpace<Space, conversions<Space>>);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  run<Global>(cases, "global");
  run<Local>(cases, "local");
  cases.run("from-accessors", fromAccessors);
  return cases.finish();
}
