// A stateful accessor and a local accessor name the same memory in every way of reaching it: by
// block, by lane, by subscript, and when the kernel chooses between two of them.
//
// REQUIRES: reference-runtime
// RUN: %{build} -fno-sycl-esimd-force-stateless-mem -o %t.out
// RUN: %{run} %t.out
// RUN: %{build} -fno-sycl-esimd-force-stateless-mem -O0 -g -o %t.O0.out
// RUN: %{run} %t.O0.out
// RUN: %if emulator %{ %{run} not env -u SYCL_EMU_SEED SYCL_EMU_INJECT=barrier-dropped %t.out 2>&1 | FileCheck %s %}
// CHECK: error: data-race: nothing orders two threads of one work-group

#include "Inputs/properties.hpp"

#include <sycl/kernel_bundle.hpp>
#include <sycl/kernel_handler.hpp>
#include <sycl/specialization_id.hpp>

constexpr int n = 16;
constexpr u32 rowBytes = n * sizeof(int);
constexpr sycl::specialization_id<u32> slmBytes(4);

/// Each thread copies a row from the buffer that it chooses, starting one element in.
void chosenBuffer(suite::Case &c) {
  suite::Random random(suite::seed());
  const Values<int> first(trials * n + 1, random), second(trials * n + 1, random);
  std::vector<int> copied(trials * n);
  {
    sycl::buffer<int> a(first.begin(), first.end()), b(second.begin(), second.end()), out(copied);
    suite::queue().submit([&](sycl::handler &handler) {
      const sycl::accessor even(a, handler), odd(b, handler), to(out, handler);
      handler.parallel_for(trials, [=](sycl::id<1> t) SYCL_ESIMD_KERNEL {
        const auto from = t[0] % 2 ? odd : even;
        const auto row =
            esimd::block_load<int, n>(from, t[0] * rowBytes + 4, esimd::element_aligned);
        esimd::block_store(to, t[0] * rowBytes, row);
      });
    });
  }
  c.each("element", copied.data(), copied.size(),
         [&](std::size_t i) { return i / n % 2 ? second[i + 1] : first[i + 1]; });
}

void localAccessors(suite::Case &c) {
  const suite::Usm<int> results(2 * n);
  suite::queue().submit([&](sycl::handler &handler) {
    const sycl::local_accessor<int> first(n, handler), second(n, handler);
    const auto kernel = [=, out = results.get()](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
      const int t = item.get_local_id(0);
      int *generic = second.get_multi_ptr<sycl::access::decorated::no>().get();
      first[t] = t;
      generic[t] = 100 + t;
      esimd::barrier();
      if (t == 0) {
        esimd::block_load<int, n>(first, 0).copy_to(out);
        esimd::gather<int, n>(second, simd<u32, n>(0, 4)).copy_to(out + n);
      }
    };
    handler.parallel_for(sycl::nd_range<1>(n, n), kernel);
  });
  suite::queue().wait_and_throw();
  c.each("element", results.get(), 2 * n, [](std::size_t i) { return i % n + i / n * 100; });
}

void allocatedSlm(suite::Case &c) {
  const suite::Usm<int> results(trials * n);
  forEachTrial([out = results.get()](int t) {
    const esimd::slm_allocator<rowBytes> outer;
    esimd::slm_block_store(outer.get_offset(), simd<int, n>(t));
    {
      const esimd::slm_allocator<rowBytes> inner;
      esimd::slm_block_store(inner.get_offset(), simd<int, n>(0, 100));
      const simd<int, n> sum = esimd::slm_block_load<int, n>(outer.get_offset()) +
                               esimd::slm_block_load<int, n>(inner.get_offset());
      sum.copy_to(out + t * n);
    }
  });
  c.each("sum", results.get(), results.size(), [](std::size_t i) { return i / n + i % n * 100; });
}

void specializedSlm(suite::Case &c) {
  constexpr u32 bytes = 4096;
  const suite::Usm<int> result(1);
  suite::queue().submit([&](sycl::handler &handler) {
    handler.set_specialization_constant<slmBytes>(bytes);
    handler.single_task([out = result.get()](sycl::kernel_handler constants) SYCL_ESIMD_KERNEL {
      esimd::slm_init(constants.get_specialization_constant<slmBytes>());
      esimd::slm_scalar_store(bytes - 4, 42);
      *out = esimd::slm_scalar_load<int>(bytes - 4);
    });
  });
  suite::queue().wait_and_throw();
  c.equal("the last dword", result[0], 42);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("chosen buffer", chosenBuffer);
  cases.run("local accessors", localAccessors);
  cases.run("slm_allocator", allocatedSlm);
  cases.run("specialized slm_init", specializedSlm);
  return cases.finish();
}
