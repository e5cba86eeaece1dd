// Integer and bit intrinsics do what the pages of the vISA specification say (SHL, ROL, DP4A, FBH,
// BFI, BFE, BFN and so on). Builtins are called directly where no public function compiles to them.
//
// REQUIRES: reference-runtime
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out
// RUN: env SYCL_EMU_OPTIMISE=1 %{run} %t.out

#include "Inputs/properties.hpp"

/// Holds any 64-bit value of either sign, shifted by less than 64.
#ifdef __SYCL_DEVICE_ONLY__
using Exact = i64;
#else
using Exact = __int128;
#endif

template <typename T> constexpr int bits = 8 * sizeof(T);
template <typename T> std::string nameOf() {
  return (std::is_signed_v<T> ? " i" : " u") + std::to_string(bits<T>);
}

bool bit(u64 value, int index) { return value >> index & 1; }

template <typename To, typename From> void saturation(suite::Cases &cases) {
  LaneWise<To, 8, From>::check(
      cases, "saturate" + nameOf<To>() + nameOf<From>(),
      [](auto x) { return esimd::saturate<To>(x); }, clampTo<To, Exact>);
}

template <typename T> void extremes(suite::Cases &cases) {
  LaneWise<T, 7, T, T, T>::check(
      cases, "min max" + nameOf<T>(),
      [](auto x, auto y, auto z) { return esimd::min(esimd::max(x, y), z); },
      [](T x, T y, T z) { return std::min(std::max(x, y), z); });
}

/// Calls the builtins: `shl` itself swaps the two that have a signed result.
template <typename To, typename From> void shifts(suite::Cases &cases) {
  const auto exact = [](From x, From count) {
    return x * (Exact{1} << (count & (bits<From> - 1)));
  };
  const std::string types = nameOf<To>() + nameOf<From>();
  LaneWise<To, 8, From, From>::check(
      cases, "shl" + types, [](auto x, auto count) { return esimd::shl<To>(x, count); }, exact);
  LaneWise<To, 8, From, From>::check(
      cases, "shl.sat" + types,
      [](auto x, auto count) -> simd<To, 8> {
        if constexpr (std::is_unsigned_v<To>)
          return esimd::shl<To>(x, count, esimd::saturation_on);
        else if constexpr (std::is_signed_v<From>)
          return __esimd_ssshl_sat<To, From, 8>(x.data(), count.data());
        else
          return __esimd_sushl_sat<To, From, 8>(x.data(), count.data());
      },
      [&](From x, From count) { return clampTo<To>(exact(x, count)); });
}

template <typename T> void rotations(suite::Cases &cases) {
  LaneWise<T, 16, T, T, T>::check(
      cases, "rol ror" + nameOf<T>(),
      [](auto x, auto left, auto right) { return esimd::ror<T>(esimd::rol<T>(x, left), right); },
      [](T x, T left, T right) {
        u64 result = 0;
        for (int i = 0; i < bits<T>; ++i)
          result |= u64{bit(x, i)} << (i + u64{left} - right) % bits<T>;
        return result;
      });
}

template <typename To, typename From> void byteProducts(suite::Cases &cases) {
  const auto exact = [](From sum, From x, From y) {
    using Byte = std::conditional_t<std::is_signed_v<From>, i8, u8>;
    i64 result = sum;
    for (int shift = 0; shift < 32; shift += 8)
      result += static_cast<Byte>(x >> shift) * static_cast<Byte>(y >> shift);
    return result;
  };
  using Rule = LaneWise<To, 8, From, From, From>;
  Rule::check(
      cases, "dp4a" + nameOf<To>() + nameOf<From>(),
      [](auto sum, auto x, auto y) { return esimd::dp4a<To>(sum, x, y); }, exact);
  Rule::check(
      cases, "dp4a.sat" + nameOf<To>() + nameOf<From>(),
      [](auto sum, auto x, auto y) { return esimd::dp4a<To>(sum, x, y, esimd::saturation_on); },
      [&](From sum, From x, From y) { return clampTo<To>(exact(sum, x, y)); });
}

/// How many bits from the top equal `value`.
int leading(u32 x, bool value) {
  int count = 0;
  while (count < 32 && bit(x, 31 - count) == value)
    ++count;
  return count;
}

u32 reversed(u32 x) {
  u32 result = 0;
  for (int i = 0; i < 32; ++i)
    result |= u32{bit(x, i)} << (31 - i);
  return result;
}

void bitScans(suite::Cases &cases) {
  using Rule = LaneWise<u32, 16, u32>;
  const auto orNone = [](int count) { return count == 32 ? -1 : count; };
  Rule::check(
      cases, "lzd", [](auto x) { return lsc::lzd<u32>(x); },
      [](u32 x) { return leading(x, false); });
  Rule::check(
      cases, "ufbh", [](auto x) { return esimd::fbh(x); },
      [&](u32 x) { return orNone(leading(x, false)); });
  LaneWise<int, 16, int>::check(
      cases, "sfbh", [](auto x) { return esimd::fbh(x); },
      [&](int x) { return orNone(leading(x, x < 0)); });
  Rule::check(
      cases, "fbl", [](auto x) { return esimd::fbl(x); },
      [&](u32 x) { return orNone(leading(reversed(x), false)); });
  Rule::check(
      cases, "bfrev", [](auto x) { return __esimd_bfrev<u32, u32, 16>(x.data()); }, reversed);
  LaneWise<u32, 5, i16>::check(
      cases, "cbit", [](auto x) { return esimd::cbit(x); },
      [](i16 x) { return __builtin_popcount(static_cast<u16>(x)); });
}

void bitFields(suite::Cases &cases) {
  LaneWise<u32, 8, u32, u32, u32, u32>::check(
      cases, "bfi",
      [](auto width, auto offset, auto field, auto base) {
        return __esimd_bfi<u32, 8>(width.data(), offset.data(), field.data(), base.data());
      },
      [](u32 width, u32 offset, u32 field, u32 base) {
        for (u32 i = 0, at = offset % 32; i < width % 32 && at < 32; ++i, ++at)
          base = (base & ~(1U << at)) | u32{bit(field, i)} << at;
        return base;
      });
  LaneWise<int, 8, int, int, int>::check(
      cases, "sbfe",
      [](auto width, auto offset, auto x) {
        return __esimd_sbfe<int, 8>(width.data(), offset.data(), x.data());
      },
      [](u32 width, u32 offset, int x) {
        i64 result = 0;
        for (u32 i = 0; i < width % 32; ++i)
          result += (i + 1 == width % 32 ? -1 : 1) * (i64{bit(x, offset % 32 + i)} << i);
        return result;
      });
  using F = esimd::bfn_t;
  LaneWise<u16, 7, u16, u16, u16>::check(
      cases, "bfn",
      [](auto x, auto y, auto z) { return esimd::bfn<(F::x & ~F::y) ^ F::z>(x, y, z); },
      [](u16 x, u16 y, u16 z) { return (x & ~y) ^ z; });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  saturation<i8, int>(cases);
  saturation<u8, i16>(cases);
  saturation<int, u32>(cases);
  saturation<u16, u64>(cases);
  saturation<u64, i8>(cases);
  saturation<i64, u16>(cases);
  extremes<i8>(cases);
  extremes<u64>(cases);
  shifts<i16, int>(cases);
  shifts<u8, int>(cases);
  shifts<int, u32>(cases);
  shifts<u32, u32>(cases);
  shifts<i64, i64>(cases);
  rotations<u16>(cases);
  rotations<u64>(cases);
  byteProducts<int, int>(cases);
  byteProducts<int, u32>(cases);
  byteProducts<u32, int>(cases);
  byteProducts<u32, u32>(cases);
  bitScans(cases);
  bitFields(cases);
  LaneWise<i16, 32, i16>::check(
      cases, "abs", [](auto x) { return esimd::abs(x); }, [](i16 x) { return x < 0 ? -x : x; });
  LaneWise<int, 8, int, int>::check(
      cases, "smulh", [](auto x, auto y) { return __esimd_smulh<int, 8>(x.data(), y.data()); },
      [](i64 x, i64 y) { return x * y >> 32; });
  LaneWise<u32, 8, u32, u32>::check(
      cases, "umulh", [](auto x, auto y) { return __esimd_umulh<u32, 8>(x.data(), y.data()); },
      [](u64 x, u64 y) { return x * y >> 32; });
  return cases.finish();
}
