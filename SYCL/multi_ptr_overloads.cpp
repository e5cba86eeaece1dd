// Each constructor, conversion and operator of multi_ptr keeps or moves the address as that of a
// plain pointer would (SYCL 2020, 4.7.7.1 "Multi-pointer class").
//
// REQUIRES: aspect-usm_shared_allocations, full
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/pointer_arrays.hpp"

#include <sycl/ext/oneapi/experimental/address_cast.hpp>
#include <sycl/ext/oneapi/experimental/prefetch.hpp>

namespace experimental = sycl::ext::oneapi::experimental;
using sycl::address_space_cast;

template <address_space Space, decorated D> void arithmetic(Observations &o, int *array) {
  multi_ptr<int, Space, D> p = address_space_cast<Space, D>(array);
  o.equal(*++p, 11);
  o.equal(*p++, 11);
  o.equal(*p, 12);
  o.equal(*--p, 11);
  o.equal(*p--, 11);
  o.equal(*p, 10);
  o.equal(*(p += 3), 13);
  o.equal(*(p -= 2), 11);
  o.equal(*(p + 2), 13);
  o.equal(*(p - 1), 10);
  o.equal(p[-1], 10);
  o.equal(*p.operator->(), 11);
  o.equal(*p.get(), 11);
  o.equal(*p.get_decorated(), 11);
  o.equal(*p.get_raw(), 11);
  p[1] = 42;
  o.equal(array[2], 42);
}

/// A bit for each of ==, !=, <, >, <= and >=.
template <typename A, typename B> int compared(A a, B b) {
  return (a == b) << 5 | (a != b) << 4 | (a < b) << 3 | (a > b) << 2 | (a <= b) << 1 | (a >= b);
}

template <address_space Space> void comparisons(Observations &o, int *array) {
  constexpr int same = 0b100011, lower = 0b011010, higher = 0b010101;
  using Pointer = multi_ptr<int, Space, decorated::no>;
  Pointer p = address_space_cast<Space, decorated::no>(array + 1);
  o.equal(compared(p, p), same);
  o.equal(compared(p, p + 1), lower);
  o.equal(compared(p, p - 1), higher);
  o.equal(compared(Pointer(), nullptr), same);
  o.equal(compared(nullptr, Pointer(nullptr)), same);
  // Only equality is specified between an object's address and null.
  o.equal(compared(p, nullptr) >> 4, 0b01);
  o.equal(compared(nullptr, p) >> 4, 0b01);
  p = nullptr;
  o.equal(compared(p, nullptr), same);
}

template <typename Void, typename Int, address_space Space>
void untyped(Observations &o, multi_ptr<Int, Space, decorated::yes> typed) {
  using Pointer = multi_ptr<Void, Space, decorated::yes>;
  Pointer p = typed;
  o.equal(at(p.get()), *typed);
  o.equal(at(Pointer(p.get()).get()), *typed);
  o.equal(*static_cast<multi_ptr<Int, Space, decorated::yes>>(p), *typed);
  const multi_ptr<Void, Space, decorated::no> raw = p;
  o.equal(at(raw.get()), *typed);
  o.equal(Pointer() == nullptr, true);
  o.equal(Pointer(nullptr) == nullptr, true);
  o.equal((p = nullptr) == nullptr, true);
}

template <address_space Space> void conversions(Observations &o, int *array) {
  const auto p = address_space_cast<Space, decorated::yes>(array + 2);
  o.equal(*multi_ptr<int, Space, decorated::yes>(p.get_decorated() + 1), 13);
  const multi_ptr<const int, Space, decorated::yes> constant = p;
  const multi_ptr<int, Space, decorated::no> raw = p;
  o.equal(*constant, 12);
  o.equal(*raw, 12);
  untyped<void>(o, p);
  untyped<const void>(o, constant - 1);
  multi_ptr<int, Generic, decorated::no> generic;
  generic = p;
  o.equal(*generic, 12);
  o.equal(*static_cast<multi_ptr<int, Space, decorated::yes>>(generic), 12);
  o.equal(*static_cast<multi_ptr<const int, Space, decorated::no>>(generic), 12);
  --generic;
  o.equal(*generic, 11);
  o.equal(*experimental::static_address_cast<Space>(array + 3), 13);
  o.equal(*experimental::dynamic_address_cast<Space>(array + 1), 11);
  const multi_ptr<int, Generic, decorated::yes> marked = generic;
  o.equal(*experimental::static_address_cast<Space>(marked), 11);
  o.equal(*experimental::dynamic_address_cast<Space>(marked), 11);
}

void deviceToGlobal(Observations &o, int *array) {
  constexpr auto device = address_space::ext_intel_global_device_space;
  const auto p = address_space_cast<device, decorated::yes>(array + 1);
  const multi_ptr<void, device, decorated::yes> untyped = p;
  const multi_ptr<const void, device, decorated::yes> constant(untyped.get());
  o.equal(*static_cast<multi_ptr<int, Global, decorated::yes>>(p), 11);
  o.equal(at(static_cast<multi_ptr<void, Global, decorated::yes>>(untyped).get()), 11);
  o.equal(at(static_cast<multi_ptr<const void, Global, decorated::yes>>(constant).get()), 11);
}

template <address_space Space, typename Accessor>
void fromAccessor(Observations &o, const Accessor &accessor) {
  initialise(accessor);
  o.equal(multi_ptr<int, Space, decorated::no>(accessor)[1], 11);
  o.equal(multi_ptr<const int, Space, decorated::yes>(accessor)[2], 12);
  o.equal(at(multi_ptr<void, Space, decorated::no>(accessor).get()), 10);
  o.equal(at(multi_ptr<const void, Space, decorated::yes>(accessor).get()), 10);
  o.equal(accessor.template get_multi_ptr<decorated::yes>()[3], 13);
}

/// A prefetch changes nothing (also sycl_ext_oneapi_prefetch).
void prefetches(suite::Case &c) {
  observe(c, [](sycl::handler &handler, sycl::buffer<int> &buffer) {
    return [all = sycl::accessor(buffer, handler)](Observations &o) {
      const multi_ptr<int, Global, decorated::yes> p = all;
      const multi_ptr<void, Global, decorated::yes> untyped = p;
      p.prefetch(4);
      experimental::prefetch(static_cast<void *>(&all[0]));
      experimental::prefetch(static_cast<void *>(&all[0]), 16);
      experimental::prefetch(&all[0]);
      experimental::prefetch(&all[0], 4);
      experimental::prefetch(untyped);
      experimental::prefetch(untyped, 16);
      experimental::prefetch(p);
      experimental::prefetch(p, 4);
      experimental::prefetch(all, sycl::id<1>(1));
      experimental::prefetch(all, 1, 3);
      for (int i = 0; i < 4; ++i)
        o.equal(all[i], 10 + i);
    };
  });
}

template <address_space Space> void run(suite::Cases &cases, const std::string &space) {
  cases.run("arithmetic/decorated/" + space, inSpace<Space, arithmetic<Space, decorated::yes>>);
  cases.run("arithmetic/raw/" + space, inSpace<Space, arithmetic<Space, decorated::no>>);
  cases.run("comparisons/" + space, inSpace<Space, comparisons<Space>>);
  cases.run("conversions/" + space, inSpace<Space, conversions<Space>>);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  run<Global>(cases, "global");
  run<Local>(cases, "local");
  run<Private>(cases, "private");
  cases.run("device-to-global", inSpace<Global, deviceToGlobal>);
  cases.run("from-accessors", [](suite::Case &c) {
    observe(c, [](sycl::handler &handler, sycl::buffer<int> &buffer) {
      return [global = sycl::accessor(buffer, handler),
              local = sycl::local_accessor<int>(4, handler)](Observations &o) {
        fromAccessor<Global>(o, global);
        fromAccessor<Local>(o, local);
      };
    });
  });
  cases.run("prefetches", prefetches);
  return cases.finish();
}
