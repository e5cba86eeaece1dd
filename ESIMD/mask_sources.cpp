// A lane is active if its element of the mask is not zero, however the mask was made
// (sycl_ext_intel_esimd, "Masks"). The other tests load their masks from memory; the compiler can
// fold, split or pass on the ones here.
//
// REQUIRES: esimd
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/esimd.hpp>

#include <cstdint>
#include <numeric>

using esimd::atomic_op;
using esimd::simd;
using esimd::simd_mask;

template <int N> [[gnu::noinline]] void addInCallee(int *p, simd_mask<N> mask) SYCL_ESIMD_FUNCTION {
  esimd::atomic_update<atomic_op::add>(p, simd<std::uint32_t, N>(0, 4), simd<int, N>(1000), mask);
}

/// `Make(seven)` gives the mask; `seven` is 7, which the compiler cannot know. The mask governs an
/// atomic, a scatter, and an atomic in a function that is not inlined.
template <int N, simd_mask<N> (*Make)(int)>
void run(suite::Cases &cases, const std::string &name, std::uint32_t bits) {
  cases.run(name + "/x" + std::to_string(N), [&](suite::Case &c) {
    const suite::Usm<int> memory(3 * N);
    std::iota(memory.begin(), memory.end(), 1);
    suite::queue()
        .single_task([p = memory.get(), seven = memory[6]]() SYCL_ESIMD_KERNEL {
          const simd<std::uint32_t, N> offsets(0, 4);
          esimd::atomic_update<atomic_op::add>(p, offsets, simd<int, N>(1000), Make(seven));
          esimd::scatter(p + N, offsets, simd<int, N>(1001 + N, 1), Make(seven));
          addInCallee<N>(p + 2 * N, Make(seven));
        })
        .wait_and_throw();
    int first = 0;
    for (const char *what : {"atomic", "scatter", "callee"}) {
      const auto expected = [&](int lane) { return first + lane + 1 + 1000 * (bits >> lane & 1); };
      c.each(what, memory.get() + first, N, expected, "lane");
      first += N;
    }
  });
}

template <int N, std::uint32_t Bits> simd_mask<N> constant(int) {
  simd_mask<N> mask = 0;
#pragma unroll
  for (int lane = 0; lane < N; ++lane)
    mask[lane] = Bits >> lane & 1;
  return mask;
}

template <int N> simd_mask<N> compared(int seven) { return simd<int, N>(0, 1) % seven < 3; }

template <int N> simd_mask<N> unpacked(int seven) {
  return esimd::unpack_mask<N>(0x01020408U * seven);
}

template <int N> simd_mask<N> indexed(int seven) {
  simd_mask<N> mask = 1;
  mask[seven] = 0;
  return mask;
}

template <int N> simd_mask<N> otherThanOne(int seven) {
  simd_mask<N> mask = 0;
  mask[1] = seven - 5;
  mask[N - 1] = seven << 8;
  return mask;
}

// Lanes 7 and 8, 15 and 16, 23 and 24: the headers split a wide atomic into messages of 8 lanes.
constexpr std::uint32_t boundaries = 0x01818180;

template <int N> void runAll(suite::Cases &cases) {
  run<N, constant<N, ~0U>>(cases, "constant/all", ~0U);
  run<N, constant<N, 0>>(cases, "constant/none", 0);
  run<N, constant<N, 0xaaaaaaaa>>(cases, "constant/odd", 0xaaaaaaaa);
  run<N, constant<N, ~boundaries>>(cases, "constant/boundaries-masked", ~boundaries);
  run<N, compared<N>>(cases, "compared", 0x70e1c387);
  run<N, unpacked<N>>(cases, "unpacked", 0x01020408U * 7);
  run<N, indexed<N>>(cases, "indexed-at-run-time", ~(1U << 7));
  run<N, otherThanOne<N>>(cases, "other-than-one", 2U | 1U << (N - 1));
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  runAll<8>(cases);
  runAll<32>(cases);
  return cases.finish();
}
