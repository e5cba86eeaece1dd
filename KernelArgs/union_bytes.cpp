// Every byte that some member of a union occupies reaches the kernel, whichever member is active
// and wherever the union lies (SYCL 2020, 4.12.4 "Rules for parameter passing to kernels"; C++17,
// [class.copy.ctor]).
//
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/echo.hpp"

#include <suite/vector.hpp>

// clang-format off
union Scalars { char narrow; float real; long wide; };
union OddSize { char bytes[7]; char one; };
union LongestIsNotFirst { long wide; char bytes[21]; };

// A compiler that copies a union as one of its members loses the bytes in that member's padding.
struct Padded { char narrow; long wide; short last; };
union PaddedFirst { Padded padded; char dense[sizeof(Padded)]; };
union PaddedLast { char dense[sizeof(Padded)]; Padded padded; };

union Nested { Scalars scalars; union { OddSize odd; PaddedFirst padded[2]; } inner; };
union BitFields { unsigned low : 3; struct { unsigned a : 5, : 7, b : 9; } split; long wide : 41; };
union Pointers { int *one; const char *two[2]; std::uintptr_t number; };
template <typename T, int N> using Native = T __attribute__((ext_vector_type(N)));
template <template <typename, int> typename Vector> union Vectors {
  Vector<float, 3> three; Vector<unsigned char, 16> sixteen; Vector<long, 2> two; Vectors() {}
};
union alignas(64) OverAligned { char narrow; int numbers[3]; };
union Boolean { bool flag; unsigned char number; };

struct Anonymous { char before; union { short narrow; long wide; }; char after; };
struct InArray { PaddedFirst items[2][3]; };
struct Base { OddSize odd; };
struct InBase : Base { char between; PaddedLast own; };
// clang-format on

// SYCL does not promise that vec is trivially copyable, which a member of a union must be.
template <template <typename, int> typename Vector> void echoSyclVectors(suite::Cases &cases) {
  if constexpr (std::is_trivially_copyable_v<Vector<float, 3>>)
    echo<Vectors<Vector>>(cases, "sycl-vectors");
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  echo<Scalars>(cases, "scalars");
  echo<OddSize>(cases, "odd-size");
  echo<LongestIsNotFirst>(cases, "longest-is-not-first", [](auto &u) { mark(u.bytes); });
  echo<PaddedFirst>(cases, "padded-member-first");
  echo<PaddedLast>(cases, "padded-member-last");
  echo<Nested>(cases, "nested");
  echo<BitFields>(cases, "bit-fields");
  echo<Pointers>(cases, "pointers");
  echo<Vectors<Native>>(cases, "native-vectors");
  echoSyclVectors<sycl::vec>(cases);
  echo<OverAligned>(cases, "over-aligned", [](auto &u) { mark(u.numbers); });
  echo<Boolean>(cases, "bool-member-first");
  echo<Anonymous>(cases, "anonymous", [](auto &s) { mark(s.before, s.wide, s.after); });
  echo<InArray>(cases, "in-array");
  echo<InBase>(cases, "in-base", [](auto &s) { mark(s.odd, s.between, s.own); });
  return cases.finish();
}
