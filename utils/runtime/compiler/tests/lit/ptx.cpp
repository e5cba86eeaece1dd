// Two things that LLVM's NVPTX back end has got wrong must not reach it: a vector of i1 as a
// function's parameter, which loses lanes, and a large load that is stored after its memory has
// changed, which becomes a late copy. Without a GPU the PTX is examined; on one, the results too.
//
// REQUIRES: reference-runtime && !level_zero_v2_adapter
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out
// RUN: %if emulator %{ rm -rf %t.ptx && mkdir %t.ptx %}
// RUN: %if emulator %{ %{run} env SYCL_EMU_KEEP_PTX=%t.ptx %t.out %}
// RUN: %if emulator %{ cat %t.ptx/* | FileCheck %s --implicit-check-not=.func --implicit-check-not=ld.b8 %}
// CHECK: .entry emu_kernel

#include <suite/esimd.hpp>

#include <numeric>

constexpr int lanes = 32;
using Row = esimd::simd<unsigned, lanes>;

__attribute__((noinline)) void scatterUnder(esimd::simd_mask<lanes> mask, unsigned *to,
                                            Row values) {
  esimd::scatter(to, Row(0, sizeof(unsigned)), values, mask);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("move-under-a-mask", [](suite::Case &c) {
    const suite::Usm<unsigned> source(lanes), target(lanes);
    std::iota(source.begin(), source.end(), 1);
    std::fill(target.begin(), target.end(), 99);
    suite::queue()
        .single_task([from = source.get(), to = target.get()]() SYCL_ESIMD_KERNEL {
          const Row values(from);
          Row(0).copy_to(from);
          scatterUnder(Row(to) + Row(0, 1) != 104, to, values);
        })
        .wait_and_throw();
    c.each("target", target.get(), lanes, [](int i) { return i == 5 ? 99 : i + 1; }, "lane");
  });
  return cases.finish();
}
