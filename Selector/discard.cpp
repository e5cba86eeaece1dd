// A discard filter wins over every accept filter, and a selector of discard filters alone starts
// from all root devices. It may name devices that are not there (intel/llvm,
// sycl/doc/EnvironmentVariables.md). A case is named after its selector.
//
// RUN: %{build} -o %t.out
// RUN: %{run-unfiltered-devices} %t.out

#include "Inputs/roots.hpp"

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  expectRoots(cases, "!*:gpu", [](const Root &d) { return d.type != "gpu"; });
  expectRoots(cases, "!*:cpu", [](const Root &d) { return d.type != "cpu"; });
  expectRoots(cases, "!*:*", [](const Root &) { return false; });
  expectRoots(cases, "!opencl:*", [](const Root &d) { return d.backend != "opencl"; });
  expectRoots(cases, "!cuda:*;!hip:*",
              [](const Root &d) { return d.backend != "cuda" && d.backend != "hip"; });
  expectRoots(cases, "*:*;!*:gpu", [](const Root &d) { return d.type != "gpu"; });
  expectRoots(cases, "*:*;!opencl:0",
              [](const Root &d) { return d.backend != "opencl" || d.index != 0; });
  expectRoots(cases, "opencl:*;!*:gpu",
              [](const Root &d) { return d.backend == "opencl" && d.type != "gpu"; });
  return cases.finish();
}
