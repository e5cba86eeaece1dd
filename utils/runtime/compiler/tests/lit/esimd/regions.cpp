// Element i of a region lies at offset + i / width * vstride + i % width * stride of its register,
// and a write changes only the elements whose mask is set (vc-intrinsics, rdregion and wrregion).
//
// REQUIRES: reference-runtime
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out
// RUN: env SYCL_EMU_OPTIMISE=1 %{run} %t.out
// RUN: %{build} -O0 -g -o %t.O0.out
// RUN: %{run} %t.O0.out

#include "Inputs/properties.hpp"

enum Offset { Constant, Variable, PerLane };

ESIMD_PRIVATE simd<int, 16> threadPrivate;

/// Reads a region, and then writes other values to it under a mask.
template <typename T, int Size, int Rows, int RowStride, int Width, int Stride, Offset Kind>
void region(suite::Case &c) {
  constexpr int n = Rows * Width;
  constexpr int room =
      Kind == PerLane ? Size : Size - (Rows - 1) * RowStride - (Width - 1) * Stride;
  suite::Random random(suite::seed());
  const Values<T> registers(trials * Size, random), parts(trials * n, random);
  const Values<u16> offsets(trials * n, random), masks(trials * n, random);
  for (u16 &offset : offsets)
    offset = Kind == Constant ? room - 1 : random.below(room);
  for (u16 &mask : masks)
    mask = random.below(3);
  std::vector<T> written = registers.copy(), read = parts.copy();
  for (int i = 0; i < trials * n; ++i) {
    const int lane = i % n;
    const int place = i / n * Size + (Kind == PerLane ? offsets[i]
                                                      : offsets[i - lane] + lane % Width * Stride +
                                                            lane / Width * RowStride);
    read[i] = registers[place];
    if (masks[i])
      written[place] = parts[i];
  }

  forEachTrial([r = registers.get(), p = parts.get(), o = offsets.get(), m = masks.get()](int t) {
    simd<T, Size> whole(r + t * Size);
    const simd<T, n> part(p + t * n);
    const esimd::simd_mask<n> mask = simd<u16, n>(m + t * n) != 0;
    if constexpr (Kind == PerLane) {
      const simd<u16, n> indices(o + t * n);
      whole.iselect(indices).copy_to(p + t * n);
      whole.iupdate(indices, part, mask);
    } else {
      const u16 offset = Kind == Constant ? room - 1 : o[t * n];
      whole.template replicate_vs_w_hs<Rows, RowStride, Width, Stride>(offset).copy_to(p + t * n);
      whole = __esimd_wrregion<esimd::detail::__raw_t<T>, Size, n, RowStride, Width, Stride>(
          whole.data(), part.data(), offset * sizeof(T), mask.data());
    }
    whole.copy_to(r + t * Size);
  });
  c.sameBytes("read", parts.get(), read.data(), read.size() * sizeof(T));
  c.sameBytes("written", registers.get(), written.data(), written.size() * sizeof(T));
}

/// Each thread keeps a table in a register, and indexes it in a loop.
void histogram(suite::Case &c) {
  constexpr int bins = 64, samples = 100;
  suite::Random random(suite::seed());
  const Values<u8> data(trials * samples, random);
  const suite::Usm<int> counts(trials * 2 * bins);
  forEachTrial([in = data.get(), out = counts.get()](int t) {
    simd<int, bins> table = 0, before = 0;
    for (int i = 0; i < samples; ++i) {
      before = table;
      table[in[t * samples + i] % bins] += 1;
    }
    table.copy_to(out + 2 * t * bins);
    before.copy_to(out + (2 * t + 1) * bins);
  });
  c.each("count", counts.get(), counts.size(), [&](std::size_t i) {
    const u8 *first = data.get() + i / (2 * bins) * samples;
    return std::count_if(first, first + samples - i / bins % 2,
                         [&](u8 x) { return x % bins == i % bins; });
  });
}

/// Two indexed registers are copied and swapped as `steps` says. The host runs it on arrays.
template <typename Register> void shuffleRegisters(Register &a, Register &b, const u8 *steps) {
  for (int i = 0; i < 50; ++i) {
    const int step = steps[i];
    const Register old = a;
    a[step % 24] = i;
    if (step & 32)
      b[step % 23] = old[step % 24] + 100;
    if (step & 64) {
      a = b;
      b = old;
    }
  }
}

void versionsOfRegisters(suite::Case &c) {
  suite::Random random(suite::seed());
  const Values<u8> steps(trials * 50, random);
  const suite::Usm<int> results(trials * 48);
  forEachTrial([in = steps.get(), out = results.get()](int t) {
    simd<int, 24> a = 0, b = 0;
    shuffleRegisters(a, b, in + t * 50);
    a.copy_to(out + t * 48);
    b.copy_to(out + t * 48 + 24);
  });
  for (int t = 0; t < trials; ++t) {
    std::array<int, 24> a{}, b{};
    shuffleRegisters(a, b, &steps[t * 50]);
    c.each("element", &results[t * 48], 48, [&](int i) { return i < 24 ? a[i] : b[i - 24]; });
  }
}

void reductionsOfMasks(suite::Case &c) {
  constexpr int n = 19;
  suite::Random random(suite::seed());
  const suite::Usm<u32> masks(trials), results(trials);
  for (u32 &mask : masks)
    mask = (random.oneIn(2) ? 0 : (1U << n) - 1) ^ (random.oneIn(2) ? 0 : 1U << random.below(n));
  forEachTrial([in = masks.get(), out = results.get()](int t) {
    const esimd::simd_mask<n> mask = esimd::unpack_mask<32>(in[t]).select<n, 1>(0);
    out[t] = esimd::pack_mask(mask) << 2 | mask.any() << 1 | mask.all();
  });
  c.each("mask, any, all", results.get(), trials, [&](std::size_t t) {
    return masks[t] << 2 | (masks[t] != 0) << 1 | (masks[t] == (1U << n) - 1);
  });
}

/// The barrier lets the other threads write theirs in between.
void privateVariable(suite::Case &c) {
  const suite::Usm<int> results(trials * 16);
  const auto kernel = [out = results.get()](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
    const int t = item.get_global_id(0);
    threadPrivate = t;
    esimd::barrier();
    threadPrivate.select<8, 2>(1) += 1000;
    threadPrivate.copy_to(out + t * 16);
  };
  suite::queue().parallel_for(sycl::nd_range<1>(trials, 8), kernel).wait_and_throw();
  c.each("element", results.get(), results.size(), [](auto i) { return i / 16 + i % 2 * 1000; });
}

void scalarCodeForEachLane(suite::Case &c) {
  const suite::Usm<int> results(trials * 16);
  forEachTrial([out = results.get()](int t) {
    simd<int, 16> squares = 0;
#ifdef __SYCL_DEVICE_ONLY__
    [&]() SYCL_ESIMD_FUNCTION ESIMD_NOINLINE [[intel::sycl_esimd_vectorize(16)]] {
      if (const int lane = __esimd_lane_id(); lane < t)
        squares[lane] = lane * lane;
    }();
#endif
    squares.copy_to(out + t * 16);
  });
  c.each("element", results.get(), results.size(),
         [](int i) { return i % 16 < i / 16 ? i % 16 * (i % 16) : 0; });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("constant, dense", region<int, 32, 1, 0, 8, 1, Constant>);
  cases.run("constant, 2-D", region<u8, 64, 3, 17, 5, 3, Constant>);
  cases.run("constant, whole", region<float, 8, 1, 0, 8, 1, Constant>);
  cases.run("constant, transposing", region<i16, 16, 4, 1, 4, 4, Constant>);
  cases.run("variable, dense", region<float, 128, 1, 0, 16, 1, Variable>);
  cases.run("variable, 2-D", region<half, 70, 2, 20, 3, 4, Variable>);
  cases.run("variable, one element", region<double, 9, 1, 0, 1, 1, Variable>);
  cases.run("variable, interleaved rows", region<int, 24, 3, 1, 4, 3, Variable>);
  cases.run("indexed", region<i64, 16, 1, 0, 8, 1, PerLane>);
  cases.run("indexed, wide", region<u8, 200, 1, 0, 40, 1, PerLane>);
  cases.run("histogram", histogram);
  cases.run("copied and swapped", versionsOfRegisters);
  cases.run("any and all", reductionsOfMasks);
  cases.run("private variable", privateVariable);
  cases.run("lane.id", scalarCodeForEachLane);
  return cases.finish();
}
