// Each kind of bad access is reported, and its twin, which differs by one element, is not. Both the
// quick and the vectorised version of a kernel say the same.
//
// REQUIRES: emulator
// RUN: %{build} -g -D__ENABLE_USM_ADDR_SPACE__ -Wno-deprecated-declarations \
// RUN:   -Xspirv-translator --spirv-ext=+SPV_INTEL_usm_storage_classes -o %t.out
// RUN: %{run} sh %S/../../../twins.sh %t.out 2>&1 | FileCheck %s
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 sh %S/../../../twins.sh %t.out 2>&1 | FileCheck %s

#include "../../../twins.hpp"

#include <sycl/ext/intel/usm_pointers.hpp>

constexpr int items = 32;

template <typename Body> void forItems(Body body) {
  suite::queue()
      .parallel_for(sycl::nd_range<1>(items, items),
                    [=](sycl::nd_item<1> item) { body(item.get_global_id(0)); })
      .wait();
}

template <typename T = int> T *usm(int count, sycl::usm::alloc kind = sycl::usm::alloc::device) {
  return sycl::malloc<T>(count, suite::queue(), kind);
}

const int primes[items] = {2, 3, 5, 7};

int main(int argc, char **argv) {
  const Twins twins(argc, argv);

  // CHECK-LABEL: twins past-the-end
  // CHECK: error: out-of-bounds: 1-byte write at offset 31 of 31 bytes of device USM
  // CHECK: (31, 0, 0)
  // CHECK: bounds.cpp:[[@LINE+3]]
  twins.add("past-the-end", [](int fault) {
    char *bytes = usm<char>(items - fault);
    forItems([=](int i) { bytes[i] = 1; });
  });

  // CHECK-LABEL: twins before-the-start
  // CHECK: error: out-of-bounds: 4-byte read at offset -4 of 128 bytes of shared USM
  twins.add("before-the-start", [](int fault) {
    int *in = usm(items, sycl::usm::alloc::shared), *out = usm(items);
    forItems([=](int i) { out[i] = in[i - fault]; });
  });

  // CHECK-LABEL: twins into-a-neighbour
  // CHECK: error: out-of-bounds: 4-byte write at offset {{-?[0-9]+}} of 128 bytes of device USM
  twins.add("into-a-neighbour", [](int fault) {
    int *meant = usm(items), *other = usm(items);
    const long distance = fault * (long(other) - long(meant)) / 4;
    forItems([=](int i) { meant[distance + i] = 1; });
  });

  // CHECK-LABEL: twins one-lane-of-a-gather
  // CHECK: error: out-of-bounds: 4-byte atomic access at offset 128 of 128 bytes
  // CHECK: (13, 0, 0)
  twins.add("one-lane-of-a-gather", [](int fault) {
    int *counts = usm(items);
    forItems([=](int i) { Atomic(counts[i == 13 ? items - 1 + fault : i ^ 5]) += 1; });
  });

  // CHECK-LABEL: twins local-memory
  // CHECK: error: out-of-bounds: 4-byte write at offset 124 of 124 bytes of local memory
  twins.add("local-memory", [](int fault) {
    int *out = usm(items);
    suite::queue().submit([&](sycl::handler &h) {
      const sycl::local_accessor<int> first(items - fault, h), second(items, h);
      h.parallel_for(sycl::nd_range<1>(items, items), [=](sycl::nd_item<1> item) {
        const int i = item.get_local_id(0);
        second[i] = first[i] = i;
        sycl::group_barrier(item.get_group());
        out[i] = first[i / 2] + second[i / 2];
      });
    });
  });

  // CHECK-LABEL: twins private-array
  // CHECK: error: out-of-bounds: 4-byte write at offset 32 of 32 bytes of private variable
  twins.add("private-array", [](int fault) {
    int *out = usm(items);
    forItems([=](int i) {
      int values[8] = {};
      values[i % 8 + fault] = i;
      out[i] = values[i / 4];
    });
  });

  // CHECK-LABEL: twins constant-table
  // CHECK: error: out-of-bounds: 4-byte read at offset 128 of 128 bytes of global variable
  twins.add("constant-table", [](int fault) {
    int *out = usm(items);
    forItems([=](int i) { out[i] = primes[i + fault]; });
  });

  // CHECK-LABEL: twins null
  // CHECK: error: out-of-bounds: 4-byte write through a null pointer
  twins.add("null", [](int fault) {
    int *out = fault ? nullptr : usm(items);
    forItems([=](int i) { out[i] = i; });
  });

  // CHECK-LABEL: twins freed
  // CHECK: error: use-after-free: 4-byte write of device USM that was freed
  twins.add("freed", [](int fault) {
    int *out = usm(items);
    for (int round = 0; round < 2; ++round) {
      forItems([=](int i) { out[i] = i; });
      if (fault && round == 0)
        sycl::free(out, suite::queue());
    }
  });

  // CHECK-LABEL: twins misaligned
  // CHECK: error: misaligned: 4-byte write at an address that is no multiple of 4
  twins.add("misaligned", [](int fault) {
    int *out = reinterpret_cast<int *>(usm<char>(4 * items + 8) + 4 + fault);
    forItems([=](int i) { out[i] = i; });
  });

  // CHECK-LABEL: twins plain-host-memory
  // CHECK: error: address-space: 4-byte write of plain host memory
  twins.add("plain-host-memory", [](int fault) {
    static int plain[items];
    int *out = fault ? plain : usm(items, sycl::usm::alloc::host);
    forItems([=](int i) { out[i] = i; });
  });

  // CHECK-LABEL: twins device-only
  // CHECK: error: address-space: 4-byte write of host USM through a DeviceOnlyINTEL pointer
  twins.add("device-only", [](int fault) {
    int *out = usm(items, fault ? sycl::usm::alloc::host : sycl::usm::alloc::device);
    forItems([=](int i) { sycl::ext::intel::device_ptr<int>{out}[i] = i; });
  });

  // CHECK-LABEL: twins host-only
  // CHECK: error: address-space: 4-byte write of device USM through a HostOnlyINTEL pointer
  twins.add("host-only", [](int fault) {
    int *out = usm(items, fault ? sycl::usm::alloc::device : sycl::usm::alloc::host);
    forItems([=](int i) { sycl::ext::intel::host_ptr<int>{out}[i] = i; });
  });

  // The row before has just been read, so its bounds are the ones that the site remembers.
  // CHECK-LABEL: twins row-into-row
  // CHECK: error: out-of-bounds: 4-byte write at offset {{-?[0-9]+}} of 128 bytes of device USM
  twins.add("row-into-row", [](int fault) {
    int **table = usm<int *>(2, sycl::usm::alloc::shared);
    long *columns = usm<long>(2, sycl::usm::alloc::shared);
    table[0] = usm(items), table[1] = usm(items);
    columns[0] = 0, columns[1] = fault * (table[0] - table[1]);
    forItems([=, rows = columns[0] + 2](int i) {
      for (long row = 0; row < rows; ++row)
        table[row][columns[row] + i] = i;
    });
  });
}
