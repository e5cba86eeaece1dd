// The lanes of an atomic take turns, each sees what the one before left, and a masked lane touches
// nothing (vISA specification, DWORD_ATOMIC and LSC_UNTYPED). The ESIMD suite covers the product of
// types, widths and memories. This test has each operation once, and shows that each fault which
// --inject plants in atomics or masks is caught.
//
// REQUIRES: emulator
// RUN: %{build} -fp-model=precise -o %t.out
// RUN: %{run} %t.out
// RUN: env SYCL_EMU_OPTIMISE=1 %{run} %t.out
//
// DEFINE: %{emu} = %{run} not %{runtime}/bin/sycl-emu --seed 1 --inject
// RUN: %{emu} store-dropped %t.out --case xchg | FileCheck %s
// RUN: %{emu} float-bits-lost %t.out --case xchg | FileCheck %s
// RUN: %{emu} cmpxchg-swapped %t.out --case cmpxchg | FileCheck %s
// RUN: %{emu} umin-signed %t.out --case umin | FileCheck %s
// RUN: %{emu} smax-unsigned %t.out --case smax | FileCheck %s
// RUN: %{emu} sub-adds %t.out --case dec | FileCheck %s
// RUN: %{emu} xor-is-or %t.out --case xor | FileCheck %s
// RUN: %{emu} fmax-as-integer %t.out --case fmax | FileCheck %s
// RUN: %{emu} atomic16-clobbers %t.out --case sub | FileCheck %s
// RUN: %{emu} odd-width-lane-lost %t.out --case sub | FileCheck %s
// RUN: %{emu} mask-ignored-lsc %t.out --case sub | FileCheck %s
// RUN: %{emu} mask-ignored-slm %t.out --case or | FileCheck %s
// RUN: %{emu} mask-ignored %t.out --case add | FileCheck %s
// RUN: %{emu} mask-ignored-last-lane %t.out --case add | FileCheck %s
// RUN: %{emu} mask-wraps-at-8 %t.out --case or | FileCheck %s
// RUN: %{emu} mask-wraps-at-16 %t.out --case or | FileCheck %s
// RUN: %{emu} aliased-lanes-merged %t.out --case add | FileCheck %s
// RUN: %{emu} atomic-returns-new %t.out --case add | FileCheck %s
// RUN: %{emu} atomic64-truncated %t.out --case add | FileCheck %s
// RUN: %{emu} atomic64-carry-lost %t.out --case add | FileCheck %s
// RUN: %{emu} atomic-not-atomic %t.out --case contention | FileCheck %s
// CHECK: got {{.*}}, expected

#include "Inputs/properties.hpp"

using Op = esimd::atomic_op;

enum Memory { Usm, Slm };

/// So few that lanes often share one.
constexpr int cells = 8;

template <Op O> constexpr int operandCount = esimd::detail::get_num_args<O>();

/// `model(old, x, y)` is what a cell holds afterwards. A compare-exchange writes x if it finds y.
template <Op O, typename T, int N, Memory Kind, typename Model>
void check(suite::Cases &cases, const char *name, Model model) {
  cases.run(name, [&](suite::Case &c) {
    suite::Random random(suite::seed());
    const Values<T> memory(trials * cells, random), xs(trials * N, random), ys(trials * N, random);
    const Values<u32> picks(trials * N, random);
    std::vector<T> expected = memory.copy(), olds(trials * N);
    for (int i = 0; i < trials * N; ++i) {
      // Those from `cells` up are masked.
      picks[i] = random.below(cells + 3);
      T &cell = expected[i / N * cells + picks[i] % cells];
      if (random.oneIn(2))
        ys[i] = isReal<T> && cell == T(0) ? -cell : cell;
      if (olds[i] = cell; picks[i] < cells)
        cell = static_cast<T>(model(cell, xs[i], ys[i]));
    }

    forEachTrial([m = memory.get(), x = xs.get(), y = ys.get(), p = picks.get()](int t) {
      const simd<u32, N> pick(p + t * N), offsets = pick % cells * sizeof(T);
      const auto update = [&](auto... operands) {
        if constexpr (Kind == Slm)
          return esimd::slm_atomic_update<O, T, N>(offsets, operands..., pick < cells);
        else
          return esimd::atomic_update<O, T, N>(m + t * cells, offsets, operands..., pick < cells);
      };
      if constexpr (Kind == Slm) {
        esimd::slm_init<cells * sizeof(T)>();
        esimd::slm_block_store(0, simd<T, cells>(m + t * cells));
      }
      if constexpr (operandCount<O> == 0)
        update().copy_to(x + t * N);
      else if constexpr (operandCount<O> == 1)
        update(simd<T, N>(x + t * N)).copy_to(x + t * N);
      else
        update(simd<T, N>(x + t * N), simd<T, N>(y + t * N)).copy_to(x + t * N);
      if constexpr (Kind == Slm)
        esimd::slm_block_load<T, cells>(0).copy_to(m + t * cells);
    });

    const auto same = [&](const std::string &what, T actual, T wanted) {
      // Which zero is the smaller is left open.
      const bool eitherZero = (O == Op::fmin || O == Op::fmax) && actual == wanted;
      c.equal(what, suite::Bits{bitsOf(eitherZero || agree(actual, wanted) ? wanted : actual)},
              suite::Bits{bitsOf(wanted)});
    };
    for (int i = 0; i < trials * N; ++i)
      if (picks[i] < cells)
        same("old value in lane " + std::to_string(i % N), xs[i], olds[i]);
    for (int i = 0; i < trials * cells; ++i)
      same("cell " + std::to_string(i), memory[i], expected[i]);
  });
}

void contention(suite::Case &c) {
  const suite::Usm<u32> counter(1);
  counter[0] = 0;
  const auto kernel = [p = counter.get()](sycl::nd_item<1>)
                          SYCL_ESIMD_KERNEL { esimd::atomic_update<Op::inc>(p, simd<u32, 16>(0)); };
  suite::queue().parallel_for(sycl::nd_range<1>(256, 16), kernel).wait_and_throw();
  c.equal("count", counter[0], 256 * 16);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  const auto least = [](auto old, auto x, auto) { return std::min(old, x); };
  const auto greatest = [](auto old, auto x, auto) { return std::max(old, x); };
  const auto ifFound = [](auto old, auto x, auto y) { return old == y ? x : old; };
  check<Op::load, u16, 3, Usm>(cases, "load", [](u16 old, u16, u16) { return old; });
  check<Op::xchg, u32, 8, Usm>(cases, "xchg", [](u32, u32 x, u32) { return x; });
  check<Op::inc, u64, 4, Usm>(cases, "inc", [](u64 old, u64, u64) { return old + 1; });
  check<Op::dec, u32, 1, Slm>(cases, "dec", [](u32 old, u32, u32) { return old - 1; });
  check<Op::add, u64, 16, Usm>(cases, "add", [](u64 old, u64 x, u64) { return old + x; });
  check<Op::sub, u16, 7, Usm>(cases, "sub", [](u16 old, u16 x, u16) { return old - x; });
  check<Op::bit_and, u16, 8, Slm>(cases, "and", [](u16 old, u16 x, u16) { return old & x; });
  check<Op::bit_or, u32, 32, Slm>(cases, "or", [](u32 old, u32 x, u32) { return old | x; });
  check<Op::bit_xor, u32, 2, Usm>(cases, "xor", [](u32 old, u32 x, u32) { return old ^ x; });
  check<Op::umin, u32, 8, Usm>(cases, "umin", least);
  check<Op::umax, u16, 8, Usm>(cases, "umax", greatest);
  check<Op::smin, i16, 8, Slm>(cases, "smin", least);
  check<Op::smax, i64, 8, Usm>(cases, "smax", greatest);
  check<Op::cmpxchg, u32, 8, Usm>(cases, "cmpxchg", ifFound);
  check<Op::cmpxchg, u16, 5, Slm>(cases, "cmpxchg, LSC", ifFound);
  check<Op::fcmpxchg, float, 8, Usm>(cases, "fcmpxchg", ifFound);
  check<Op::fadd, double, 8, Usm>(cases, "fadd", [](auto old, auto x, auto) { return old + x; });
  check<Op::fsub, float, 8, Usm>(cases, "fsub", [](auto old, auto x, auto) { return old - x; });
  check<Op::fmin, half, 8, Slm>(cases, "fmin",
                                [](float old, float x, float) { return fminf(old, x); });
  check<Op::fmax, float, 8, Usm>(cases, "fmax",
                                 [](float old, float x, float) { return fmaxf(old, x); });
  cases.run("contention", contention);
  return cases.finish();
}
