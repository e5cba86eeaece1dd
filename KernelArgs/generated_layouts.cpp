// Every field of a trivially copyable aggregate reaches the kernel (SYCL 2020, 4.12.4 "Rules for
// parameter passing to kernels"). The aggregates are random nests of structs, unions, bases,
// arrays, bit-fields and pointers. A case is named after its type, which the generated header
// defines.
//
// RUN: %python %S/Inputs/generate_layouts.py --seed 1 --count %if full %{400%} %else %{40%} > %t.hpp
// RUN: %{build} -DLAYOUTS='"%t.hpp"' -o %t.out
// RUN: %{run} %t.out

#include "Inputs/echo.hpp"

#ifdef LAYOUTS
#include LAYOUTS
#else
void echoGeneratedLayouts(suite::Cases &cases);
#endif

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  echoGeneratedLayouts(cases);
  return cases.finish();
}
