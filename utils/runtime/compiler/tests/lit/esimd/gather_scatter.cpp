// Element j of lane i lies at the lane's offset plus j elements in memory, and at j * lanes + i in
// the register. A masked lane touches nothing, however wild its offset (vISA specification,
// SVM_GATHER, GATHER_SCALED, GATHER4_SCALED, LSC_UNTYPED and their stores).
//
// REQUIRES: reference-runtime
// RUN: %{build} -fno-sycl-esimd-force-stateless-mem -o %t.out
// RUN: %{run} %t.out
// RUN: env SYCL_EMU_OPTIMISE=1 %{run} %t.out
// RUN: %{build} -D__ESIMD_GATHER_SCATTER_LLVM_IR -DSAMPLE -O0 -g -o %t.llvm.out
// RUN: %{run} %t.llvm.out
//
// DEFINE: %{emu} = %{run} not %{runtime}/bin/sycl-emu --inject
// RUN: %if emulator %{ %{emu} gather-mask-ignored %t.out 2>&1 | FileCheck %s -DACCESS=read %}
// RUN: %if emulator %{ %{emu} scatter-mask-ignored %t.out 2>&1 | FileCheck %s -DACCESS=write %}
// CHECK: error: out-of-bounds: 2-byte [[ACCESS]]

#include "Inputs/properties.hpp"

using Channels = esimd::rgba_channel_mask;

enum Memory { Usm, Buffer, Slm };

/// Of memory that one thread uses, in elements.
constexpr int span = 256;

template <typename T, int N, int PerLane = 1, bool Lsc = false> struct Plain {
  using Element = T;
  static constexpr int lanes = N, perLane = PerLane;
  static int distance(int j) { return j; }

  template <typename... Where>
  static simd<T, N * PerLane> load(simd<u32, N> offsets, esimd::simd_mask<N> mask, Where... where) {
    constexpr auto size = lsc::lsc_data_size::default_size;
    if constexpr (Lsc && sizeof...(Where) == 0)
      return lsc::lsc_slm_gather<T, PerLane, size>(offsets, mask);
    else if constexpr (Lsc)
      return lsc::lsc_gather<T, PerLane, size>(where..., offsets, mask);
    else if constexpr (sizeof...(Where) == 0)
      return esimd::slm_gather<T, N * PerLane, PerLane>(offsets, mask);
    else
      return esimd::gather<T, N * PerLane, PerLane>(where..., offsets, mask);
  }

  template <typename... Where>
  static void store(simd<u32, N> offsets, simd<T, N * PerLane> values, esimd::simd_mask<N> mask,
                    Where... where) {
    if constexpr (Lsc && sizeof...(Where) == 0)
      lsc::lsc_slm_scatter<T, PerLane>(offsets, values, mask);
    else if constexpr (Lsc)
      lsc::lsc_scatter<T, PerLane>(where..., offsets, values, mask);
    else if constexpr (sizeof...(Where) == 0)
      esimd::slm_scatter<T, N * PerLane, PerLane>(offsets, values, mask);
    else
      esimd::scatter<T, N * PerLane, PerLane>(where..., offsets, values, mask);
  }
};

/// Reads green and alpha. Stores may only leave out the last channels, so it writes red and green.
template <int N> struct Rgba {
  using Element = int;
  static constexpr int lanes = N, perLane = 2;
  static int distance(int j) { return 2 * j + 1; }

  template <typename... Where>
  static simd<int, 2 * N> load(simd<u32, N> offsets, esimd::simd_mask<N> mask, Where... where) {
    if constexpr (sizeof...(Where) == 0)
      return esimd::slm_gather_rgba<int, N, Channels::AG>(offsets, mask);
    else if constexpr ((std::is_pointer_v<Where> && ...))
      return esimd::gather_rgba<Channels::AG>(where..., offsets, mask);
    else
      return esimd::gather_rgba<Channels::AG>(where..., offsets - 4, 4, mask);
  }

  template <typename... Where>
  static void store(simd<u32, N> offsets, simd<int, 2 * N> values, esimd::simd_mask<N> mask,
                    Where... where) {
    if constexpr (sizeof...(Where) == 0)
      esimd::slm_scatter_rgba<int, N, Channels::GR>(offsets, values, mask);
    else if constexpr ((std::is_pointer_v<Where> && ...))
      esimd::scatter_rgba<Channels::GR>(where..., offsets, values, mask);
    else
      esimd::scatter_rgba<Channels::GR>(where..., offsets, values, 0, mask);
  }
};

/// Each thread gathers from its span of `memory`, and scatters `values` to the same offsets.
template <typename Form, Memory Kind, typename T>
void exchange(T *memory, T *values, const u32 *offsets) {
  constexpr int n = Form::lanes, count = n * Form::perLane;
  sycl::buffer<T> buffer(memory, Kind == Buffer ? trials * span : 1);
  buffer.set_write_back(Kind == Buffer);
  suite::queue().submit([&](sycl::handler &handler) {
    const sycl::accessor accessor(buffer, handler);
    handler.parallel_for(
        sycl::nd_range<1>(trials, 1), [=](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
          const u32 t = item.get_global_id(0);
          const simd<u32, n> own(offsets + t * n), all = own + t * span * sizeof(T);
          const esimd::simd_mask<n> mask = own < span * sizeof(T);
          const simd<T, count> stored(values + t * count);
          const auto run = [&](simd<u32, n> places, auto... where) {
            Form::load(places, mask, where...).copy_to(values + t * count);
            Form::store(places, stored, mask, where...);
          };
          if constexpr (Kind == Usm) {
            std::invoke(run, all, memory);
          } else if constexpr (Kind == Buffer) {
            std::invoke(run, all, accessor);
          } else {
            esimd::slm_init<span * sizeof(T)>();
            esimd::slm_block_store(0, simd<T, span>(memory + t * span));
            std::invoke(run, own);
            esimd::slm_block_load<T, span>(0).copy_to(memory + t * span);
          }
        });
  });
  suite::queue().wait_and_throw();
}

template <typename Form, Memory Kind> void check(suite::Case &c) {
  using T = typename Form::Element;
  constexpr int n = Form::lanes, count = n * Form::perLane, reach = std::max(Form::perLane, 4);
  suite::Random random(suite::seed());
  const Values<T> memory(trials * span, random), values(trials * count, random);
  const suite::Usm<u32> offsets(trials * n);
  // Two lanes must not write to one element, so a lane that would is masked.
  std::vector<char> taken(trials * span);
  for (int i = 0; i < trials * n; ++i) {
    const int element = 1 + random.below(span - reach);
    char *first = &taken[i / n * span + element];
    const bool masked = random.oneIn(4) || std::count(first, first + Form::perLane, true) > 0;
    if (!masked)
      std::fill_n(first, Form::perLane, true);
    offsets[i] = masked ? 0x7000'0001 + random.below(1 << 20) : element * sizeof(T);
  }
  const std::vector<T> before = memory.copy(), stored = values.copy();
  exchange<Form, Kind>(memory.get(), values.get(), offsets.get());

  std::vector<T> after = before;
  for (int i = 0; i < trials * n; ++i)
    for (int j = 0; j < Form::perLane && offsets[i] < span * sizeof(T); ++j) {
      const int start = i / n * span + offsets[i] / sizeof(T), slot = i / n * count + j * n + i % n;
      c.equal("lane " + std::to_string(i % n), suite::Bits{bitsOf(values[slot])},
              suite::Bits{bitsOf(before[start + Form::distance(j)])});
      after[start + j] = stored[slot];
    }
  c.sameBytes("memory", memory.get(), after.data(), after.size() * sizeof(T));
}

template <typename Form> void inEachMemory(suite::Cases &cases, const std::string &name) {
  cases.run(name + ", USM", check<Form, Usm>);
  cases.run(name + ", buffer", check<Form, Buffer>);
  cases.run(name + ", SLM", check<Form, Slm>);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  inEachMemory<Plain<i16, 16>>(cases, "16 bits");
#ifndef SAMPLE
  inEachMemory<Plain<u8, 8>>(cases, "8 bits");
  inEachMemory<Plain<float, 32>>(cases, "32 bits");
  inEachMemory<Plain<u64, 1>>(cases, "64 bits, one lane");
  inEachMemory<Plain<u8, 16, 1, true>>(cases, "LSC, 8 bits");
  inEachMemory<Plain<int, 8, 3, true>>(cases, "LSC, 3 x 32 bits");
  inEachMemory<Plain<double, 4, 4>>(cases, "4 x 64 bits");
  inEachMemory<Rgba<16>>(cases, "channels");
#endif
  return cases.finish();
}
