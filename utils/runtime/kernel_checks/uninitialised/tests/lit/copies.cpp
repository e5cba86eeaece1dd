// Uninitialised bytes travel freely: as padding, in unions, beside bit-fields, through memcpy and
// in values that are computed and dropped. Any finding fails this program. New memory is not zero.
//
// REQUIRES: emulator
// RUN: %{build} -O0 -o %t.O0.out
// RUN: %{run} %t.O0.out
// RUN: %{build} -O2 -o %t.O2.out
// RUN: %{run} %t.O2.out
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 %t.O2.out

#include <suite/device.hpp>

#include <sycl/group_algorithm.hpp>
#include <sycl/group_barrier.hpp>
#include <sycl/reduction.hpp>
#include <sycl/sub_group.hpp>

#include <cstring>
#include <optional>

constexpr int items = 32;
constexpr auto device = sycl::usm::alloc::device;

struct Padded {
  char tag;
  double value;
  bool neverSet;
};

union Either {
  char narrow;
  long wide;
};

struct Fields {
  unsigned first : 1, unset : 6, wide : 11, alsoUnset : 9;
  int last : 5;
};

template <typename Body> void forItems(Body body) {
  suite::queue()
      .submit([&](sycl::handler &handler) {
        const sycl::local_accessor<long> local(4UL * items, handler);
        handler.parallel_for(sycl::nd_range<1>(items, items), [=](sycl::nd_item<1> item) {
          body(static_cast<int>(item.get_local_id(0)), item, &local[0]);
        });
      })
      .wait();
}

/// Each work-item sets part of a T, which goes through every kind of memory, and is then tested.
template <typename T, typename Set, typename Holds>
void travel(suite::Cases &cases, const std::string &name, Set set, Holds holds) {
  cases.run(name, [&](suite::Case &c) {
    const suite::Usm<T> first(items, device), second(items, device);
    const suite::Usm<int> held(items);
    forItems([to = first.get(), set](int i, sycl::nd_item<1> item, long *local) {
      T own;
      set(own, i);
      std::memcpy(static_cast<void *>(local + 4L * i), &own, sizeof own);
      sycl::group_barrier(item.get_group());
      to[items - 1 - i] = *reinterpret_cast<T *>(local + 4L * (items - 1 - i));
    });
    suite::queue().memcpy(second.get(), first.get(), sizeof(T) * items).wait();
    forItems([from = second.get(), held = held.get(), holds](int i, sycl::nd_item<1> item, long *) {
      const T neighbours = sycl::permute_group_by_xor(item.get_sub_group(), from[i ^ 1], 1);
      held[i] = holds(neighbours, i);
    });
    c.each("held", held.get(), items, [](int) { return 1; });
  });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  travel<Padded>(
      cases, "padding",
      [](Padded &own, int i) {
        own.tag = static_cast<char>(i);
        own.value = i;
      },
      [](const Padded &own, int i) { return own.tag == i && own.value == i; });
  travel<Either>(
      cases, "union", [](Either &own, int i) { own.narrow = static_cast<char>(i); },
      [](const Either &own, int i) { return own.narrow == i; });
  travel<Fields>(
      cases, "bit-fields",
      [](Fields &own, int i) {
        own.first = 1;
        own.wide = i;
        own.last = -1 - i % 8;
      },
      [](const Fields &own, int i) {
        return own.first && own.wide == unsigned(i) && own.last < 0;
      });
  travel<std::optional<int>>(
      cases, "optional",
      [](std::optional<int> &own, int i) {
        if (i % 2)
          own = i;
      },
      [](const std::optional<int> &own, int i) { return (own && *own > 0) == (i % 2 == 1); });
  travel<sycl::int3>(
      cases, "three-of-four", [](sycl::int3 &own, int i) { own = sycl::int3(i + 1); },
      [](const sycl::int3 &own, int i) { return (sycl::int3(i + 1) / own).z() == 1; });

  cases.run("computed-and-dropped", [](suite::Case &c) {
    const suite::Usm<int> half(items, device), out(items);
    suite::queue().fill(half.get(), 9, items / 2).wait();
    forItems([in = half.get(), out = out.get()](int i, sycl::nd_item<1>, long *) {
      const int loaded = in[i], doubled = loaded * 2;
      out[i] = i < items / 2 && doubled > 10 ? loaded : loaded * (i < items / 2);
    });
    c.each("out", out.get(), items, [](int i) { return i < items / 2 ? 9 : 0; });
  });

  cases.run("reduction-into-new-memory", [](suite::Case &c) {
    const suite::Usm<int> greatest(1, device), out(1);
    const auto reduction = sycl::reduction(greatest.get(), sycl::maximum<>(),
                                           sycl::property::reduction::initialize_to_identity());
    suite::queue()
        .parallel_for(sycl::range<1>(1000), reduction,
                      [](sycl::id<1> i, auto &most) { most.combine(static_cast<int>(i)); })
        .wait();
    suite::queue()
        .single_task([in = greatest.get(), out = out.get()] { *out = 9990 / *in; })
        .wait();
    c.each("out", out.get(), 1, [](int) { return 10; });
  });

  for (const auto kind : {device, sycl::usm::alloc::host, sycl::usm::alloc::shared})
    for (const std::size_t size : {100UL, (256UL << 20) + 100})
      cases.run(
          "new-usm " + std::to_string(int(kind)) + " " + std::to_string(size), [&](suite::Case &c) {
            const suite::Usm<char> fresh(size, kind), seen(3);
            for (const int part : {0, 1, 2})
              suite::queue().copy(fresh.get() + (size - 1) * part / 2, seen.get() + part, 1).wait();
            c.each("zeros", std::array{std::count(seen.begin(), seen.end(), 0)}.data(), 1,
                   [](int) { return 0; });
          });
  return cases.finish();
}
