// Every member of a function object reaches the kernel (SYCL 2020, "Rules for parameter passing to
// kernels"). DPC++ passes those of the object itself, and of any class with an accessor, one by
// one.
//
// REQUIRES: aspect-usm_shared_allocations, full
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>

using Reader = sycl::accessor<int, 1, sycl::access_mode::read>;

struct BitFields {
  int *out;
  unsigned low : 3, high : 5;
  void operator()() const { *out = high; }
};

struct BesideAccessor {
  Reader reader;
  unsigned low : 3, high : 5;
};

struct PointerAndAccessor {
  int *out;
  Reader reader;
};
struct Derived : PointerAndAccessor {
  void operator()() const { *out = reader[0]; }
};

/// `launch(handler, out, reader)` has a kernel store 21, which is also what the reader holds.
template <typename Launch> void check(suite::Cases &cases, const char *name, Launch launch) {
  cases.run(name, [&](suite::Case &c) {
    const int number = 21;
    sycl::buffer<int> buffer(&number, 1);
    const suite::Usm<int> out(1);
    out[0] = -1;
    suite::queue()
        .submit([&](sycl::handler &h) { launch(h, out.get(), Reader(buffer, h)); })
        .wait_and_throw();
    c.equal("the member", out[0], number);
  });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  check(cases, "bit-field/of-functor",
        [](sycl::handler &h, int *out, const Reader &) { h.single_task(BitFields{out, 2, 21}); });
  check(cases, "bit-field/beside-accessor", [](sycl::handler &h, int *out, const Reader &reader) {
    h.single_task([out, s = BesideAccessor{reader, 2, 21}] { *out = s.high; });
  });
  check(cases, "pointer-in-base-with-accessor",
        [](sycl::handler &h, int *out, const Reader &reader) {
          h.single_task(Derived{{out, reader}});
        });
  return cases.finish();
}
