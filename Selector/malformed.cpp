// A value of ONEAPI_DEVICE_SELECTOR outside its grammar is an error; an empty one is not the same
// as none (intel/llvm, sycl/doc/EnvironmentVariables.md).
//
// RUN: %{build} -o %t.out
// RUN: %{run-unfiltered-devices} %t.out

#include "Inputs/roots.hpp"

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("unset", [](suite::Case &c) { c.check("some device", !roots().empty()); });

  const std::pair<const char *, const char *> malformed[] = {
      {"empty", ""},
      {"one-space", " "},
      {"no-colon", "opencl"},
      {"two-colons", "opencl:cpu:0"},
      {"backend/none", ":cpu"},
      {"backend/unknown", "a:a"},
      {"backend/junk-before", "xopencl:cpu"},
      {"backend/junk-after", "openclx:cpu"},
      {"backend/enumerator", "ext_oneapi_level_zero:gpu"},
      {"device/none", "opencl:"},
      {"device/junk-before", "opencl:xcpu"},
      {"device/junk-after", "opencl:cpux"},
      {"device/acc", "*:acc"},
      {"quotes/around", "\"opencl:cpu\""},
      {"quotes/single", "'opencl:*'"},
      {"quotes/after", "opencl:cpu\""},
      {"index/junk-after", "opencl:0abc"},
      {"index/hexadecimal", "opencl:0x0"},
      {"index/negative", "opencl:-1"},
      {"sub-device/too-deep", "opencl:*.*.*.*"},
      {"sub-device/index-below-wildcard", "opencl:*.0"},
      {"sub-device/below-type", "opencl:gpu.0"},
      {"separator/trailing-semicolons", "opencl:cpu;;"},
      {"separator/trailing-comma", "opencl:cpu,"},
      {"discard/before-accept", "!*:gpu;opencl:*"},
      {"discard/nothing", "!"},
      {"discard/twice", "!!opencl:*"},
  };
  for (const auto &[name, selector] : malformed)
    cases.run(name, [selector = selector](suite::Case &c) {
      c.equal(suite::show(selector), words(visibleWith(selector)).at(0), "error");
    });
  return cases.finish();
}
