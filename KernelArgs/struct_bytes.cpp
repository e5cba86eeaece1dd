// A device-copyable struct has the same size and layout in the kernel as on the host, and every
// field arrives in its place (SYCL 2020, 4.12.4 "Rules for parameter passing to kernels").
//
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/echo.hpp"

// clang-format off
struct IntLong { int narrow; long wide; };
struct TailPadding { long wide; char narrow; };
struct ThreeBytes { char bytes[3]; };
struct alignas(64) OverAligned { int first; char second; };
struct [[gnu::packed]] Packed { char narrow; long wide; short middle; };
struct BitFields { unsigned a : 3, : 0, b : 17; char between; unsigned long c : 45; };
struct ArrayThenField { TailPadding items[3]; char last; };

struct Empty {};
struct OtherEmpty {};
struct EmptyBases : Empty, OtherEmpty { char narrow; long wide; };
struct OneBase : TailPadding { short own; };
struct ManyBases : ThreeBytes, Empty, IntLong { char own; };
// The derived class puts its field into the tail padding of a base that is not plain old data.
struct Constructed { Constructed() {} long wide; char narrow; };
struct InTailOfBase : Constructed { char own; };

// The compiler rebuilds a struct that holds a pointer, field by field.
struct BasesAndPointer : ThreeBytes, Empty, InTailOfBase { int *pointer; short last; };
struct BitFieldsAndPointer { unsigned a : 3, b : 17; int *pointer; unsigned long c : 45; };
struct SharedWord { int *pointer; unsigned long a : 51; unsigned char b : 7, c : 1; };
struct ConstructedPointer { ConstructedPointer() {} int *wide; char narrow; };
struct InTailOfPointerBase : ConstructedPointer { char own; };
// clang-format on

struct OptedIn {
  OptedIn() {}
  OptedIn(const OptedIn &other) : narrow(other.narrow), wide(other.wide) {}
  ~OptedIn() {}
  short narrow;
  long wide;
};
template <> struct sycl::is_device_copyable<OptedIn> : std::true_type {};

template <typename T> void markBoth(T &s) { mark(s.narrow, s.wide); }
template <typename T> void markAllThree(T &s) { mark(s.narrow, s.wide, s.own); }
template <typename T> void markBitFields(T &s) { --s.a, --s.b, --s.c; }

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  echo<IntLong>(cases, "int-long", markBoth);
  echo<TailPadding>(cases, "tail-padding", markBoth);
  echo<ThreeBytes>(cases, "three-bytes");
  echo<OverAligned>(cases, "over-aligned", [](auto &s) { mark(s.first, s.second); });
  echo<Packed>(cases, "packed");
  echo<BitFields>(cases, "bit-fields", [](auto &s) { markBitFields(s), mark(s.between); });
  echo<ArrayThenField>(cases, "array-then-field", [](auto &s) {
    for (TailPadding &item : s.items)
      markBoth(item);
    mark(s.last);
  });
  echo<EmptyBases>(cases, "empty-bases", markBoth);
  echo<OneBase>(cases, "one-base", markAllThree);
  echo<ManyBases>(cases, "many-bases", [](auto &s) { mark(s.bytes, s.narrow, s.wide, s.own); });
  echo<InTailOfBase>(cases, "in-tail-of-base", markAllThree);
  echo<BasesAndPointer>(cases, "bases-and-pointer",
                        [](auto &s) { mark(s.bytes, s.narrow, s.wide, s.own, s.pointer, s.last); });
  echo<BitFieldsAndPointer>(cases, "bit-fields-and-pointer",
                            [](auto &s) { markBitFields(s), mark(s.pointer); });
  echo<SharedWord>(cases, "shared-word-with-pointer",
                   [](auto &s) { markBitFields(s), mark(s.pointer); });
  echo<InTailOfPointerBase>(cases, "in-tail-of-base-with-pointer", markAllThree);
  echo<OptedIn>(cases, "is-device-copyable", markBoth);
  return cases.finish();
}
