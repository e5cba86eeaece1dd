// A free function kernel takes the parameter types of SYCL 2020, 4.12.4 "Rules for parameter
// passing to kernels" (sycl_ext_oneapi_free_function_kernels), and a union is one of them.
//
// REQUIRES: free-function-kernels
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/by_set_arg.hpp"

union OddSize {
  char one;
  char bytes[7];
};

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  echoBy<OddSize, BySetArg>(cases, "union");
  return cases.finish();
}
