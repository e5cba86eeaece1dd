// The integer built-ins, against 128-bit arithmetic (SYCL 2020, "Integer functions").
//
// UNSUPPORTED: emulator && level_zero_v2_adapter
// REQUIRES: reference-runtime
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 %t.out

#include "Inputs/mapping.hpp"

#include <algorithm>

template <typename T> void run(suite::Cases &cases, const std::string &type) {
  using Unsigned = std::make_unsigned_t<T>;
  using Wide = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
  constexpr int bits = 8 * sizeof(T);
  const auto saturate = [](auto value) {
    return std::clamp<decltype(value)>(value, std::numeric_limits<T>::min(),
                                       std::numeric_limits<T>::max());
  };
  const auto zerosFrom = [](Unsigned x, int first, int step) {
    int count = 0;
    while (count < bits && !(x >> (first + count * step) & 1))
      ++count;
    return count;
  };
#define CHECK_EQUAL(name, device, host)                                                            \
  exactly<T>(                                                                                      \
      cases, name "/" + type, [](T x, T y) { return device; },                                     \
      [&](Wide x, Wide y) { return host; })
  CHECK_EQUAL("add_sat", sycl::add_sat(x, y), saturate(x + y));
  CHECK_EQUAL("sub_sat", sycl::sub_sat(x, y), saturate(__int128(x - y)));
  CHECK_EQUAL("mad_sat", sycl::mad_sat(x, y, x), saturate(x * y + x));
  CHECK_EQUAL("quotient", T(x / (y == 0 || y == T(-1) ? T(5) : y)),
              x / (y == 0 || y == T(-1) ? 5 : y));
  CHECK_EQUAL("remainder", T(T(y & 0x7fff'ffff'ffff) % (T(y >> 9 & 0xff'ffff'ff3f) + 1)),
              T(y & 0x7fff'ffff'ffff) % (T(y >> 9 & 0xff'ffff'ff3f) + 1));
  CHECK_EQUAL("hadd", sycl::hadd(x, y), (x + y) >> 1);
  CHECK_EQUAL("rhadd", sycl::rhadd(x, y), (x + y + 1) >> 1);
  CHECK_EQUAL("mul_hi", sycl::mul_hi(x, y), x * y >> bits);
  CHECK_EQUAL("mad_hi", sycl::mad_hi(x, y, y), (x * y >> bits) + y);
  CHECK_EQUAL("abs_diff", sycl::abs_diff(T(x / 2), T(y / 2)),
              std::max(x / 2, y / 2) - std::min(x / 2, y / 2));
  CHECK_EQUAL("clamp", sycl::clamp(x, T(2), sycl::max(y, T(2))),
              std::clamp<Wide>(x, 2, std::max<Wide>(y, 2)));
  CHECK_EQUAL("clz", sycl::clz(T(x & y)), zerosFrom(x & y, bits - 1, -1));
  CHECK_EQUAL("ctz", sycl::ctz(T(x & y)), zerosFrom(x & y, 0, 1));
  CHECK_EQUAL("popcount", sycl::popcount(T(x ^ y)), __builtin_popcountll(Unsigned(x ^ y)));
  CHECK_EQUAL("rotate", sycl::rotate(x, y),
              Wide(Unsigned(x)) << (y & (bits - 1)) |
                  Wide(Unsigned(x)) >> (bits - (y & (bits - 1))));
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  run<std::int8_t>(cases, "int8");
  run<std::uint32_t>(cases, "uint32");
  run<std::int64_t>(cases, "int64");
  return cases.finish();
}
