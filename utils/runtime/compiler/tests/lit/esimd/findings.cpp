// Each kernel is faulty when given a 1 and clean when given a 0. In the clean twins the bad address
// is still there, but its lane is masked or it is one element nearer.
//
// REQUIRES: emulator
// RUN: %{build} -g -fno-sycl-esimd-force-stateless-mem -o %t.out
// RUN: %{run} %t.out
// RUN: %{run} not %t.out gather 2>&1 | FileCheck %s --check-prefix=GATHER
// RUN: env SYCL_EMU_OPTIMISE=1 %{run} not %t.out gather 2>&1 | FileCheck %s --check-prefix=GATHER
// RUN: %{run} not %t.out wild 2>&1 | FileCheck %s --check-prefix=WILD
// RUN: %{run} not %t.out misaligned 2>&1 | FileCheck %s --check-prefix=MISALIGNED
// RUN: %{run} not %t.out block 2>&1 | FileCheck %s --check-prefix=BLOCK
// RUN: %{run} not %t.out surface 2>&1 | FileCheck %s --check-prefix=SURFACE
// RUN: %{run} not %t.out slm 2>&1 | FileCheck %s --check-prefix=SLM
// RUN: %{run} not %t.out accessor 2>&1 | FileCheck %s --check-prefix=ACCESSOR
// RUN: %{run} not %t.out barrier 2>&1 | FileCheck %s --check-prefix=BARRIER
// RUN: %{run} not %t.out named 2>&1 | FileCheck %s --check-prefix=NAMED
// RUN: %{run} not %t.out raw 2>&1 | FileCheck %s --check-prefix=RAW

#include <suite/esimd.hpp>

#include <functional>
#include <map>

using esimd::simd;
using Offsets = simd<unsigned, 8>;

template <typename Body> void onTwoThreads(Body body) {
  const suite::Usm<int> memory(32);
  const auto kernel = [=, p = memory.get()](sycl::nd_item<1> item)
                          SYCL_ESIMD_KERNEL { std::invoke(body, p, item.get_local_id(0)); };
  suite::queue().parallel_for(sycl::nd_range<1>(2, 2), kernel).wait();
}

/// Lane 5 has the offset, and runs only in the faulty twin.
Offsets withLane5(unsigned offset) {
  Offsets offsets(0, 4);
  offsets[5] = offset;
  return offsets;
}
esimd::simd_mask<8> lanes(int faulty) { return Offsets(0, 1) != (faulty ? 8 : 5); }

// GATHER: error: out-of-bounds: 4-byte read at offset 128 of 128 bytes of shared USM
// GATHER: lane: 5
// GATHER: source: {{.*}}findings.cpp:[[@LINE+3]]
void gather(int faulty) {
  onTwoThreads([=](int *p, int thread) {
    esimd::gather<int, 8>(p, withLane5(128), lanes(faulty)).copy_to(p + 8 + 8 * thread);
  });
}

// WILD: error: out-of-bounds: 4-byte write at offset 4000000000 of 128 bytes of shared USM
// WILD: lane: 5
void wild(int faulty) {
  onTwoThreads([=](int *p, int) {
    esimd::scatter<int, 8>(p, withLane5(4'000'000'000), simd<int, 8>(1), lanes(faulty));
  });
}

// MISALIGNED: error: misaligned: 4-byte atomic access
// MISALIGNED: lane: 5
void misaligned(int faulty) {
  onTwoThreads([=](int *p, int) {
    esimd::atomic_update<esimd::atomic_op::inc>(p, withLane5(22), lanes(faulty));
  });
}

// BLOCK: error: out-of-bounds: 32-byte write at offset 100 of 128 bytes of shared USM
// BLOCK-NOT: lane:
void block(int faulty) {
  onTwoThreads([=](int *p, int) { simd<int, 8>(1).copy_to(p + 24 + faulty); });
}

// SURFACE: error: out-of-bounds: 16-byte write at offset 128 of 128 bytes of shared USM
void surface(int faulty) {
  onTwoThreads([=](int *p, int) {
    esimd::store_2d<int, 4, 4>(p, 63, 1 + faulty, 63, 0, 0, simd<int, 16>(1));
  });
}

// SLM: error: out-of-bounds: 4-byte write at offset 40 of 40 bytes of SLM
// SLM: lane: 5
void slm(int faulty) {
  onTwoThreads([=](int *, int) {
    esimd::slm_init<40>();
    esimd::slm_scatter<int, 8>(withLane5(36 + 4 * faulty), simd<int, 8>(1));
  });
}

// ACCESSOR: error: out-of-bounds: 4-byte write at offset 64 of 64 bytes of
// ACCESSOR: lane: 5
void accessor(int faulty) {
  sycl::buffer<int> buffer(16);
  suite::queue().submit([&](sycl::handler &handler) {
    const sycl::accessor all(buffer, handler);
    handler.single_task([=]() SYCL_ESIMD_KERNEL {
      esimd::scatter<int, 8>(all, withLane5(60 + 4 * faulty), simd<int, 8>(1));
    });
  });
  suite::queue().wait();
}

// BARRIER: error: barrier-divergence:
void barrier(int faulty) {
  onTwoThreads([=](int *, int thread) {
    if (thread >= faulty)
      esimd::barrier();
  });
}

// NAMED: error: deadlock:
void named(int faulty) {
  onTwoThreads([=](int *, int) {
    esimd::named_barrier_init<2>();
    esimd::named_barrier_signal(1, 0, 2 + faulty, 2);
    esimd::named_barrier_wait(1);
  });
}

// RAW: error: unsupported: the kernel uses the intrinsic llvm.genx.raw.send2.noresult
void raw(int faulty) {
  if (faulty)
    onTwoThreads([](int *, int) { esimd::raw_send<8, 0, 1>(Offsets(0), 0, 0); });
}

int main(int argc, char **argv) {
  const std::map<std::string, void (*)(int)> kernels = {
      {"gather", gather},   {"wild", wild}, {"misaligned", misaligned}, {"block", block},
      {"surface", surface}, {"slm", slm},   {"accessor", accessor},     {"barrier", barrier},
      {"named", named},     {"raw", raw}};
  if (argc > 1)
    kernels.at(argv[1])(1);
  else
    for (const auto &[name, kernel] : kernels)
      kernel(0);
}
