// A kernel sees the specialization constants of its command group or its bundle, and functions of
// other translation units; a bundle may be built in one step, or compiled and then linked (SYCL
// 2020, 4.9.5 "Specialization constants", 4.11 "Kernel bundles" and 5.10.1 "SYCL functions and
// member functions linkage").
//
// REQUIRES: aspect-usm_shared_allocations
// RUN: %{build} %S/Inputs/external.cpp -o %t.out
// RUN: %{run} %t.out

#include "Inputs/expect.hpp"

#include <sycl/kernel_bundle.hpp>
#include <sycl/specialization_id.hpp>

using sycl::bundle_state;

struct Mixed {
  char narrow;
  std::int64_t wide;
  float reals[2];
};

constexpr sycl::specialization_id<int> scalar(7);
constexpr sycl::specialization_id<bool> flag(false);
constexpr sycl::specialization_id<Mixed> composite(Mixed{1, 2, {3, 4}});
constexpr Mixed otherMixed{-1, -(1LL << 40), {30, 40}};

SYCL_EXTERNAL int tripleInOtherFile(int value);

class Reader;

void submitReader(sycl::handler &h, std::int64_t *out) {
  h.single_task<Reader>([=](sycl::kernel_handler constants) {
    const Mixed mixed = constants.get_specialization_constant<composite>();
    out[0] += tripleInOtherFile(constants.get_specialization_constant<scalar>());
    out[1] += constants.get_specialization_constant<flag>();
    out[2] += mixed.narrow;
    out[3] += mixed.wide;
    out[4] += int(mixed.reals[1]);
  });
}

/// `prepare(handler)` must make the kernel see these values.
template <typename Prepare>
void expectConstants(suite::Case &c, int number, bool on, Mixed mixed, Prepare prepare) {
  const std::int64_t expected[] = {3 * number, on, mixed.narrow, mixed.wide, int(mixed.reals[1])};
  expect<std::int64_t>(
      c, std::size(expected),
      [&](sycl::handler &h, std::int64_t *out) {
        prepare(h);
        submitReader(h, out);
      },
      [&](int i) { return expected[i]; });
}

void defaults(suite::Case &c) {
  expectConstants(c, 7, false, {1, 2, {3, 4}}, [](sycl::handler &) {});
}

void setInCommandGroup(suite::Case &c) {
  for (const int number : {-5, 1000})
    expectConstants(c, number, true, otherMixed, [&](sycl::handler &h) {
      h.set_specialization_constant<scalar>(number);
      h.set_specialization_constant<flag>(true);
      h.set_specialization_constant<composite>(otherMixed);
    });
  defaults(c);
}

template <typename Build> void setInBundle(suite::Case &c, Build build) {
  const sycl::context context = suite::queue().get_context();
  const std::vector devices{suite::queue().get_device()};
  const std::vector kernels{sycl::get_kernel_id<Reader>()};
  if (!sycl::has_kernel_bundle<bundle_state::input>(context, devices, kernels))
    return c.skip("the kernel was compiled ahead of time");
  auto input = sycl::get_kernel_bundle<bundle_state::input>(context, devices, kernels);
  input.set_specialization_constant<scalar>(11);
  input.set_specialization_constant<composite>(otherMixed);
  const sycl::kernel_bundle<bundle_state::executable> executable = build(input);
  c.check("in the bundle", executable.has_kernel(kernels[0]));
  expectConstants(c, 11, false, otherMixed,
                  [&](sycl::handler &h) { h.use_kernel_bundle(executable); });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("defaults", defaults);
  cases.run("set-in-command-group", setInCommandGroup);
  cases.run("build",
            [](suite::Case &c) { setInBundle(c, [](auto &b) { return sycl::build(b); }); });
  cases.run("compile-and-link", [](suite::Case &c) {
    setInBundle(c, [](auto &bundle) { return sycl::link(sycl::compile(bundle)); });
  });
  return cases.finish();
}
