// A selector shows the union of the devices that its terms name by backend, type or index, in
// either letter case (intel/llvm, sycl/doc/EnvironmentVariables.md). A case is named after its
// selector.
//
// RUN: %{build} -o %t.out
// RUN: %{run-unfiltered-devices} %t.out

#include "Inputs/roots.hpp"

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  expectRoots(cases, "*:*", [](const Root &) { return true; });
  expectRoots(cases, "*:gpu", [](const Root &d) { return d.type == "gpu"; });
  expectRoots(cases, "*:gpu,cpu", [](const Root &d) { return d.type != "fpga"; });
  expectRoots(cases, "*:CPU", [](const Root &d) { return d.type == "cpu"; });
  expectRoots(cases, "*:0", [](const Root &d) { return d.index == 0; });
  expectRoots(cases, "level_zero:*", [](const Root &d) { return d.backend == "level_zero"; });
  expectRoots(cases, "OpenCL:CPU",
              [](const Root &d) { return d.backend == "opencl" && d.type == "cpu"; });
  expectRoots(cases, "opencl:cpu;level_zero:gpu", [](const Root &d) {
    return (d.backend == "opencl" && d.type == "cpu") ||
           (d.backend == "level_zero" && d.type == "gpu");
  });

  // The selector's forerunners are gone from the documents. They may be refused, but not obeyed.
  const Environment forerunners = {
      {"SYCL_BE", "PI_CUDA"}, {"SYCL_DEVICE_TYPE", "ACC"}, {"SYCL_DEVICE_FILTER", "hip:gpu"}};
  for (const auto &variable : forerunners)
    cases.run(variable.first, [&](suite::Case &c) {
      const std::string all = rootsWhere([](const Root &) { return true; });
      const std::string answer = withoutOrder(askChild({variable}, listDevices));
      c.equal("visible", answer, answer == "error" ? answer : all);
    });
  return cases.finish();
}
