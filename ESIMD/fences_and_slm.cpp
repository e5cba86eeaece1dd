// A fence on each side of a flag makes the data before it visible behind it. The chunks of
// slm_allocator lie apart from one another and from what slm_init reserves, whose size may be a
// specialization constant (sycl_ext_intel_esimd, "fence" and "Local memory access").
//
// REQUIRES: esimd-lsc, full
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/esimd.hpp>

#include <sycl/kernel_bundle.hpp>
#include <sycl/specialization_id.hpp>

#include <algorithm>

using esimd::atomic_op;
using Row = esimd::simd<std::uint32_t, 8>;

void olderFence() SYCL_ESIMD_FUNCTION { esimd::fence<esimd::fence_mask::global_coherent_fence>(); }
void lscFence() SYCL_ESIMD_FUNCTION { esimd::fence<esimd::memory_kind::global>(); }

/// Memory is three rows: the flag, the message, and what the second thread read.
template <void (*Fence)()> void message(suite::Case &c) {
  const suite::Usm<std::uint32_t> memory(24);
  std::fill(memory.begin(), memory.end(), 0);
  const auto kernel = [p = memory.get()](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
    const esimd::simd<std::uint32_t, 1> flag = 0;
    if (item.get_local_id(0) == 1) {
      Row(100, 1).copy_to(p + 8);
      Fence();
      esimd::atomic_update<atomic_op::inc>(p, flag);
    } else {
      while (esimd::atomic_update<atomic_op::load>(p, flag)[0] == 0) {
      }
      Fence();
      Row(p + 8).copy_to(p + 16);
    }
  };
  suite::queue().parallel_for(sycl::nd_range<1>(2, 2), kernel).wait_and_throw();
  c.each("received", &memory[16], 8, [](int lane) { return 100 + lane; }, "lane");
}

void allocators(suite::Case &c) {
  const suite::Usm<std::uint32_t> seen(24);
  const auto kernel = [p = seen.get()](sycl::nd_item<1>) SYCL_ESIMD_KERNEL {
    esimd::slm_init<32>();
    esimd::slm_block_store(0, Row(0, 1));
    const esimd::slm_allocator<32> outer;
    esimd::slm_block_store(outer.get_offset(), Row(8, 1));
    {
      const esimd::slm_allocator<32> inner;
      esimd::slm_block_store(inner.get_offset(), Row(16, 1));
      esimd::slm_block_load<std::uint32_t, 8>(inner.get_offset()).copy_to(p + 16);
    }
    esimd::slm_block_load<std::uint32_t, 8>(outer.get_offset()).copy_to(p + 8);
    esimd::slm_block_load<std::uint32_t, 8>(0).copy_to(p);
  };
  suite::queue().parallel_for(sycl::nd_range<1>(1, 1), kernel).wait_and_throw();
  c.each("element", seen.get(), seen.size(), [](int i) { return i; });
}

constexpr sycl::specialization_id<std::uint32_t> slmBytes(32);

void specializedSize(suite::Case &c) {
  constexpr int threads = 6;
  const suite::Usm<std::uint32_t> seen(8 * threads);
  suite::queue().submit([&](sycl::handler &handler) {
    handler.set_specialization_constant<slmBytes>(32 * threads);
    handler.parallel_for(
        sycl::nd_range<1>(threads, threads),
        [p = seen.get()](sycl::nd_item<1> item, sycl::kernel_handler constants) SYCL_ESIMD_KERNEL {
          esimd::slm_init(constants.get_specialization_constant<slmBytes>());
          const std::uint32_t self = item.get_local_id(0), other = threads - 1 - self;
          esimd::slm_block_store(32 * other, Row(8 * other, 1));
          esimd::barrier();
          esimd::slm_block_load<std::uint32_t, 8>(32 * self).copy_to(p + 8 * self);
        });
  });
  suite::queue().wait_and_throw();
  c.each("element", seen.get(), seen.size(), [](int i) { return i; });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("message/fence-with-mask", message<olderFence>);
  cases.run("message/lsc-fence", message<lscFence>);
  cases.run("slm-allocators", allocators);
  cases.run("slm-of-specialized-size", specializedSize);
  return cases.finish();
}
