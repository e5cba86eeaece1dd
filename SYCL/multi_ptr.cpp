// address_space_cast gives a multi_ptr to the same object if the object lies in that address space,
// and a null one otherwise. Conversions and arithmetic keep the address (SYCL 2020, 4.7.7.1
// "Multi-pointer class").
//
// REQUIRES: aspect-usm_shared_allocations
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/usm_kinds.hpp"

using sycl::access::address_space;
using sycl::access::decorated;

constexpr address_space spaces[] = {address_space::global_space, address_space::local_space,
                                    address_space::private_space};
constexpr const char *names[] = {"global", "local", "private"};
constexpr int null = -1, elsewhere = -2;

/// Doubles the object through the cast pointer, and reads it through the plain one.
template <address_space Space, decorated Decorated> int throughCast(int *object) {
  const auto cast = sycl::address_space_cast<Space, Decorated>(object);
  if (cast == nullptr)
    return null;
  if (cast.get_raw() != object)
    return elsewhere;
  *cast *= 2;
  return *object;
}

/// Runs `use(int *array)` on {10, 11, 12, 13} in one of `spaces`, which is chosen at run time.
template <typename Use> int onArrayIn(int space, Use use) {
  const suite::Usm<int> memory(5);
  suite::queue()
      .submit([&](sycl::handler &handler) {
        const sycl::local_accessor<int> local(4, handler);
        handler.parallel_for(sycl::nd_range<1>(1, 1), [=, global = memory.get()](sycl::nd_item<1>) {
          int own[4];
          int *array = space == 0 ? global : space == 1 ? &local[0] : own;
          for (int i = 0; i < 4; ++i)
            array[i] = 10 + i;
          global[4] = use(array);
        });
      })
      .wait_and_throw();
  return memory[4];
}

template <int To> void run(suite::Cases &cases) {
  for (int from = 0; from < 3; ++from) {
    const std::string group = from == To ? "cast/same/" : "cast/different/";
    cases.run(group + names[from] + "-to-" + names[To], [&](suite::Case &c) {
      const int expected = from == To ? 22 : null;
      const auto raw = [](int *p) { return throughCast<spaces[To], decorated::no>(p + 1); };
      const auto marked = [](int *p) { return throughCast<spaces[To], decorated::yes>(p + 1); };
      c.equal("undecorated", onArrayIn(from, raw), expected);
      c.equal("decorated", onArrayIn(from, marked), expected);
    });
  }

  cases.run(std::string("arithmetic/") + names[To], [](suite::Case &c) {
    const auto digits = [](int *array) {
      const auto first = sycl::address_space_cast<spaces[To], decorated::yes>(array);
      auto last = first + 2;
      ++last;
      return (*last - 10) * 1000 + (*(last - 1) - 10) * 100 + (first[1] - 10) * 10 + (first < last);
    };
    c.equal("digits", onArrayIn(To, digits), 3211);
  });

  cases.run(std::string("conversions/") + names[To], [](suite::Case &c) {
    const auto roundTrip = [](int *array) {
      using Pointer = sycl::multi_ptr<int, spaces[To], decorated::yes>;
      const Pointer typed = sycl::address_space_cast<spaces[To], decorated::yes>(array + 2);
      const sycl::multi_ptr<void, spaces[To], decorated::yes> untyped = typed;
      const sycl::multi_ptr<int, spaces[To], decorated::no> raw = static_cast<Pointer>(untyped);
      sycl::multi_ptr<int, address_space::generic_space, decorated::no> generic;
      generic = raw;
      return generic.get_raw() == array + 2 ? *generic : elsewhere;
    };
    c.equal("value", onArrayIn(To, roundTrip), 12);
  });
}

template <address_space Space, int Expected> void castUsm(suite::Case &c, sycl::usm::alloc kind) {
  const suite::Usm<int> memory(2, kind);
  upload({21, 0}, memory);
  suite::queue().single_task([p = memory.get()] { p[1] = throughCast<Space, decorated::yes>(p); });
  c.equal("result", download(memory)[1], Expected);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  run<0>(cases);
  run<1>(cases);
  run<2>(cases);
  forEachKind(cases, "usm-is-global", castUsm<address_space::global_space, 42>);
  forEachKind(cases, "usm-is-not-local", castUsm<address_space::local_space, null>);
  return cases.finish();
}
