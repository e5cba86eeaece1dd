// Kernel bundles reach the driver as modules: built, linked, specialized, with global variables,
// and loaded again from the runtime's persistent cache (SYCL 2020, 4.9.5 and 4.11;
// sycl_ext_oneapi_device_global).
//
// RUN: %{build} -fsycl-device-code-split=per_kernel -o %t.out
// RUN: rm -rf %t.cache
// DEFINE: %{cached} = env SYCL_CACHE_PERSISTENT=1 SYCL_CACHE_DIR=%t.cache %{run} %t.out
// RUN: %{cached}
// RUN: %{cached}

#include <suite/device.hpp>
#include <sycl/sycl.hpp>

namespace experimental = sycl::ext::oneapi::experimental;
using sycl::bundle_state;
using Executable = sycl::kernel_bundle<bundle_state::executable>;

struct Mixed {
  char small;
  std::int64_t large;
  float ratio;
};
constexpr sycl::specialization_id<int> number(7);
constexpr sycl::specialization_id<Mixed> mixed(Mixed{1, 2, 3});

class Specialized;
class First;
class Second;

template <typename Configure> std::int64_t runSpecialized(Configure configure) {
  const suite::Usm<std::int64_t> result(1);
  suite::queue().submit([&, out = result.get()](sycl::handler &handler) {
    configure(handler);
    handler.single_task<Specialized>([=](sycl::kernel_handler kernel) {
      const Mixed m = kernel.get_specialization_constant<mixed>();
      *out = kernel.get_specialization_constant<number>() * (m.small + m.large + int(m.ratio));
    });
  });
  suite::queue().wait_and_throw();
  return result[0];
}

template <typename Kernel> auto inputOf() {
  return sycl::get_kernel_bundle<bundle_state::input>(
      suite::queue().get_context(), {suite::queue().get_device()}, {sycl::get_kernel_id<Kernel>()});
}

void specialization(suite::Case &c) {
  const auto run = [](const std::function<void(sycl::handler &)> &configure) {
    return runSpecialized(configure);
  };
  c.equal("defaults", run([](sycl::handler &) {}), 7 * 6);
  for (const int value : {-1, 5, -1})
    c.equal("set in the handler", run([=](sycl::handler &handler) {
              handler.set_specialization_constant<number>(value);
              handler.set_specialization_constant<mixed>({-4, 1LL << 40, 9.5F});
            }),
            value * ((1LL << 40) + 5));
  auto input = inputOf<Specialized>();
  input.set_specialization_constant<number>(11);
  const Executable built = sycl::build(input);
  c.equal("set in a bundle", run([&](sycl::handler &h) { h.use_kernel_bundle(built); }), 11 * 6);
}

template <typename Kernel, int Digit> void appendDigit(const Executable &bundle, int *value) {
  suite::queue().submit([&](sycl::handler &handler) {
    handler.use_kernel_bundle(bundle);
    handler.single_task<Kernel>([=] { *value = *value * 10 + Digit; });
  });
}

void compileAndLink(suite::Case &c) {
  const suite::Usm<int> value(1);
  value[0] = 0;
  const Executable linked =
      sycl::link({sycl::compile(inputOf<First>()), sycl::compile(inputOf<Second>())});
  appendDigit<First, 1>(linked, value.get());
  appendDigit<Second, 2>(linked, value.get());
  suite::queue().wait_and_throw();
  c.equal("digits", value[0], 12);
}

experimental::device_global<int[4]> everywhere;
experimental::device_global<int[4],
                            decltype(experimental::properties(experimental::device_image_scope))>
    inOneImage;

template <auto &Global> void deviceGlobal(suite::Case &c) {
  const int written[2] = {5, 6}, expected[4] = {0, 5, 6, 22};
  int read[4];
  suite::queue().copy(written, Global, 2, 1);
  for (int i = 0; i < 2; ++i)
    suite::queue().single_task([] { Global[3] += Global[1] + Global[2]; });
  suite::queue().copy(Global, read).wait_and_throw();
  c.each("element", read, 4, [&](int i) { return expected[i]; });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("specialization", specialization);
  cases.run("compile-and-link", compileAndLink);
  cases.run("device-global", deviceGlobal<everywhere>);
  cases.run("device-global-in-image", deviceGlobal<inOneImage>);
  return cases.finish();
}
