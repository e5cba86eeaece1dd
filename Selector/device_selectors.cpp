// A device selector chooses among the devices that ONEAPI_DEVICE_SELECTOR leaves, which here is
// one. If it accepts none, the constructor throws errc::runtime (SYCL 2020, 4.6.1 "Device
// selection"; sycl_ext_oneapi_filter_selector).
//
// REQUIRES: full
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>

#include <sycl/ext/oneapi/filter_selector.hpp>
#include <sycl/platform.hpp>

using sycl::aspect;

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  const sycl::device only = sycl::device::get_devices().at(0);
  const auto expect = [&](const char *name, bool accepts, const auto &selector) {
    cases.run(name, [&](suite::Case &c) {
      c.equal("a score that is not negative", selector(only) >= 0, accepts);
      try {
        c.check("the device", sycl::device(selector).get_platform() == only.get_platform());
        c.check("its platform", sycl::platform(selector) == only.get_platform());
        c.check("refused", accepts);
      } catch (const sycl::exception &error) {
        c.check("refused with errc::runtime", !accepts && error.code() == sycl::errc::runtime);
      }
    });
  };
  const aspect own = only.is_gpu() ? aspect::gpu : aspect::cpu;
  const aspect other = only.is_gpu() ? aspect::cpu : aspect::gpu;
  expect("default", true, sycl::default_selector_v);
  expect("gpu", only.is_gpu(), sycl::gpu_selector_v);
  expect("cpu", only.is_cpu(), sycl::cpu_selector_v);
  expect("accelerator", only.is_accelerator(), sycl::accelerator_selector_v);
  expect("aspects/list", true, sycl::aspect_selector({own}, {other}));
  expect("aspects/denied", false, sycl::aspect_selector({}, {own}));
  expect("aspects/arguments", false, sycl::aspect_selector(own, other));
  expect("aspects/template", only.is_gpu(), sycl::aspect_selector<aspect::gpu>());

  cases.run("platforms", [&](suite::Case &c) {
    c.check("the default one", sycl::platform() == only.get_platform());
    c.check("the only one", sycl::platform::get_platforms() == std::vector{only.get_platform()});
    const auto gpus = only.get_platform().get_devices(sycl::info::device_type::gpu);
    c.equal("it has GPUs", !gpus.empty(), only.is_gpu());
  });
  cases.run("filter", [&](suite::Case &c) {
    const sycl::ext::oneapi::filter_selector mine(only.is_gpu() ? "gpu" : "cpu");
    const sycl::ext::oneapi::filter_selector foreign(only.is_gpu() ? "cpu" : "gpu");
    c.check("chosen", mine.select_device().get_platform() == only.get_platform());
    mine.reset();
    c.check("accepted", mine(only) >= 0);
    try {
      (void)foreign.select_device();
      c.fail("a filter chose a device of another type");
    } catch (const sycl::exception &error) {
      c.check("errc::runtime", error.code() == sycl::errc::runtime);
    }
  });
  return cases.finish();
}
