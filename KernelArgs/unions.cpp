// A union is trivially copyable, hence device copyable and a legal kernel parameter: alone, in an
// array or inside a struct (SYCL 2020, 3.13.1 "Device copyable" and 4.12.4 "Rules for parameter
// passing to kernels"). Here kernels read the active members by name; union_bytes.cpp checks bytes.
//
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/results.hpp"

union Number {
  std::int8_t narrow;
  float real;
  std::int64_t wide;
};

struct UnionsInStruct {
  char before;
  Number numbers[3];
  short after;
};

struct Padded {
  char narrow;
  std::int64_t wide;
};

union Overlapping {
  Padded padded;
  std::int32_t dense[4];
};

struct Tagged {
  enum { Narrow, Real, Wide } active;
  Number number;
};

constexpr std::int64_t wide = 0x7766554433221101;

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  Number numbers[3];
  numbers[0].narrow = -7;
  numbers[1].real = 1234;
  numbers[2].wide = wide;

  cases.run("union", [&](suite::Case &c) {
    expect(c, {-7, 1234, wide}, [a = numbers[0], b = numbers[1], d = numbers[2]](auto *out) {
      out[0] = a.narrow;
      out[1] = b.real;
      out[2] = d.wide;
    });
  });

  cases.run("array-of-unions", [&](suite::Case &c) {
    expect(c, {-7, 1234, wide}, [numbers](auto *out) {
      out[0] = numbers[0].narrow;
      out[1] = numbers[1].real;
      out[2] = numbers[2].wide;
    });
  });

  cases.run("struct-with-array-of-unions", [&](suite::Case &c) {
    const UnionsInStruct s{'x', {numbers[0], numbers[1], numbers[2]}, -300};
    expect(c, {'x', -7, 1234, wide, -300}, [s](auto *out) {
      out[0] = s.before;
      out[1] = s.numbers[0].narrow;
      out[2] = s.numbers[1].real;
      out[3] = s.numbers[2].wide;
      out[4] = s.after;
    });
  });

  cases.run("array-of-structs-with-union", [&](suite::Case &c) {
    const Tagged items[] = {
        {Tagged::Wide, numbers[2]}, {Tagged::Narrow, numbers[0]}, {Tagged::Real, numbers[1]}};
    expect(c, {wide, -7, 1234}, [items](auto *out) {
      for (const Tagged &item : items)
        *out++ = item.active == Tagged::Wide   ? item.number.wide
                 : item.active == Tagged::Real ? std::int64_t(item.number.real)
                                               : item.number.narrow;
    });
  });

  cases.run("data-in-padding-of-other-member", [&](suite::Case &c) {
    Overlapping u;
    u.dense[0] = -1, u.dense[1] = -2, u.dense[2] = -3, u.dense[3] = -4;
    expect(c, {-1, -2, -3, -4}, [u](auto *out) {
      const Overlapping copy = u;
      for (const std::int32_t value : copy.dense)
        *out++ = value;
    });
  });

  cases.run("new-value-at-each-launch", [&](suite::Case &c) {
    for (Number number = numbers[2]; number.wide < wide + 3; ++number.wide)
      expect(c, {number.wide}, [number](auto *out) { *out = number.wide; });
  });
  return cases.finish();
}
