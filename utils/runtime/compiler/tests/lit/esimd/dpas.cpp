// DPAS gives C + A x B, where each dword of B holds a piece of one column. In DPASW the two threads
// of a pair each bring half of A (vISA specification, DPAS and DPASW).
//
// REQUIRES: reference-runtime
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out
// RUN: env SYCL_EMU_OPTIMISE=1 %{run} %t.out

#include "Inputs/properties.hpp"

namespace xmx = esimd::xmx;
using P = xmx::dpas_argument_type;

enum Form { WithC, WithoutC, WideWithC, WideWithoutC };

constexpr int sizeOf(P p) {
  return p == P::tf32 ? 32 : p >= P::bf16 ? 16 : p >= P::u8 ? 8 : p >= P::u4 ? 4 : 2;
}

/// A random element and its bits. Reals are so small that every sum is exact, even in bfloat16.
std::pair<int, u32> anyElement(P p, suite::Random &random) {
  if (p >= P::bf16) {
    const int value = static_cast<int>(random.below(7)) - 3;
    const u64 single = bitsOf(static_cast<float>(value));
    return {value, p == P::fp16 ? bitsOf(half(value)) : single >> (32 - sizeOf(p))};
  }
  const int range = 1 << sizeOf(p), bits = random.below(range);
  const bool isSigned = p == P::s2 || p == P::s4 || p == P::s8;
  return {isSigned && bits >= range / 2 ? bits - range : bits, bits};
}

/// Fills `packed` with matrices whose element i lies at `bitPlace(i)`, and returns the elements.
template <typename Place>
std::vector<int> fill(const suite::Usm<u32> &packed, P p, suite::Random &random, Place bitPlace) {
  std::fill(packed.begin(), packed.end(), 0);
  std::vector<int> elements(packed.size() * 32 / sizeOf(p));
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const auto [value, bits] = anyElement(p, random);
    elements[i] = value;
    packed[bitPlace(i) / 32] |= bits << bitPlace(i) % 32;
  }
  return elements;
}

template <typename T, P PA, P PB, int M, int N, Form F> void product(suite::Case &c) {
  constexpr int k = 8 * std::min(32 / std::max(sizeOf(PA), sizeOf(PB)), 8);
  constexpr int sharing = F >= WideWithC ? 2 : 1;
  constexpr int aDwords = M * k * sizeOf(PA) / 32 / sharing, bDwords = k * N * sizeOf(PB) / 32;
  suite::Random random(suite::seed());
  const suite::Usm<u32> packedA(trials * aDwords), packedB(trials * bDwords);
  const std::vector<int> a = fill(packedA, PA, random, [](int i) { return i * sizeOf(PA); });
  const std::vector<int> b = fill(packedB, PB, random, [](int i) {
    const int perDword = 32 / sizeOf(PB), row = i / N, column = i % N;
    return (row / perDword * N + column) * 32 + row % perDword * sizeOf(PB);
  });
  const suite::Usm<T> results(trials * M * N);
  for (T &start : results)
    start = static_cast<T>(F == WithC || F == WideWithC ? static_cast<int>(random.below(99)) : 0);
  const std::vector<T> starts(results.begin(), results.end());

  const auto kernel = [pa = packedA.get(), pb = packedB.get(),
                       out = results.get()](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
    const int t = item.get_global_id(0);
    const simd<u32, aDwords> ownA(pa + t * aDwords);
    const simd<u32, bDwords> ownB(pb + t * bDwords);
    simd<T, M * N> sum(out + t * M * N);
    if constexpr (F == WithC)
      sum = xmx::dpas<8, M, T, T, u32, u32, PB, PA>(sum, ownB, ownA);
    else if constexpr (F == WithoutC)
      sum = xmx::dpas<8, M, T, u32, u32, PB, PA>(ownB, ownA);
    else if constexpr (F == WideWithC)
      sum = xmx::dpasw<8, M, T, u32, u32, PB, PA>(sum, ownB, ownA);
    else
      sum = xmx::dpasw<8, M, T, u32, u32, PB, PA>(ownB, ownA);
    sum.copy_to(out + t * M * N);
  };
  suite::queue().parallel_for(sycl::nd_range<1>(trials, 4), kernel).wait_and_throw();

  for (int i = 0; i < trials * M * N; ++i) {
    const int t = i / (M * N), row = i / N % M, column = i % N;
    int sum = static_cast<int>(static_cast<float>(starts[i]));
    for (int j = 0; j < k; ++j)
      sum += a[(t / sharing * M + row) * k + j] * b[(t * k + j) * N + column];
    c.equal("element " + std::to_string(i), static_cast<float>(results[i]), sum);
  }
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("s8 x u8", product<int, P::s8, P::u8, 8, 16, WithC>);
  cases.run("u8 x s2", product<int, P::u8, P::s2, 3, 8, WithoutC>);
  cases.run("u2 x s8", product<int, P::u2, P::s8, 1, 16, WithC>);
  cases.run("s4 x u2", product<int, P::s4, P::u2, 6, 8, WithC>);
  cases.run("s2 x u4", product<int, P::s2, P::u4, 4, 16, WithoutC>);
  cases.run("half", product<float, P::fp16, P::fp16, 8, 8, WithC>);
  cases.run("half to half", product<half, P::fp16, P::fp16, 5, 16, WithC>);
  cases.run("bfloat16", product<float, P::bf16, P::bf16, 2, 16, WithoutC>);
  cases.run("bfloat16 to bfloat16", product<bfloat16, P::bf16, P::bf16, 8, 16, WithC>);
  cases.run("tfloat32", product<float, P::tf32, P::tf32, 7, 16, WithC>);
  cases.run("wide, half", product<float, P::fp16, P::fp16, 8, 8, WideWithC>);
  cases.run("wide, s4 x s8", product<int, P::s4, P::s8, 4, 8, WideWithoutC>);
  return cases.finish();
}
