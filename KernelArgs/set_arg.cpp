// handler::set_arg passes a device-copyable value whole, to the parameter that its index names
// (SYCL 2020, 4.9.4.2 "SYCL functions for invoking kernels").
//
// REQUIRES: free-function-kernels
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/by_set_arg.hpp"

// clang-format off
struct Padded { char narrow; long wide; short last; };
union Overlapping { Padded padded; char dense[sizeof(Padded)]; };
struct Unions { char before; Overlapping items[2]; };
struct WithPointer { short narrow; int *pointer; };
// clang-format on

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  echoBy<char, BySetArg>(cases, "char");
  echoBy<long, BySetArg>(cases, "long");
  echoBy<Padded, BySetArg>(cases, "struct", [](auto &s) { mark(s.narrow, s.wide, s.last); });
  echoBy<Unions, BySetArg>(cases, "array-of-unions", [](auto &s) { mark(s.before, s.items); });
  echoBy<WithPointer, BySetArg>(cases, "pointer", [](auto &s) { mark(s.narrow, s.pointer); });
  return cases.finish();
}
