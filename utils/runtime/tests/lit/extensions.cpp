// DPC++'s extensions reach parts of Level Zero that core SYCL does not: regular lists that run many
// times, pitched copies, timestamps, sub-devices, peers and Sysman. Each is described in
// intel/llvm's sycl/doc/extensions.
//
// REQUIRES: emulator
// UNSUPPORTED: dpcpp-2024
// RUN: %{build} -o %t.out
// RUN: env SYCL_EMU_TOPOLOGY=devices=2,tiles=2,slices=4,copy-engines=1 \
// RUN:   ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE %{run} %t.out

#include <suite/cases.hpp>
#include <sycl/sycl.hpp>

#include <numeric>

namespace experimental = sycl::ext::oneapi::experimental;

/// Shared USM that starts as zero.
auto zeros(const sycl::queue &queue, std::size_t count = 1) {
  const auto release = [queue](int *memory) { sycl::free(memory, queue); };
  int *memory = sycl::malloc_shared<int>(count, queue);
  std::fill_n(memory, count, 0);
  return std::unique_ptr<int[], decltype(release)>(memory, release);
}

sycl::event appendDigit(sycl::queue &queue, int *value, int digit) {
  return queue.single_task([=] { *value = *value * 10 + digit; });
}

void graph(suite::Case &c) {
  sycl::queue queue{sycl::property::queue::in_order()};
  const auto values = zeros(queue, 2);
  experimental::command_graph recording(queue);
  recording.begin_recording(queue);
  appendDigit(queue, &values[0], 1);
  appendDigit(queue, &values[0], 2);
  queue.copy(&values[0], &values[1], 1);
  recording.end_recording();
  auto executable = recording.finalize();
  for (int i = 0; i < 3; ++i)
    queue.ext_oneapi_graph(executable);
  queue.wait();
  c.equal("digits", values[1], 121212);
}

void pitchedCopy(suite::Case &c) {
  sycl::queue queue;
  const auto from = zeros(queue, 12), to = zeros(queue, 8);
  std::iota(&from[0], &from[12], 1);
  queue.ext_oneapi_copy2d(from.get(), 4, to.get(), 3, 2, 3).wait();
  c.each("element", to.get(), 8, [](int i) { return i % 3 == 2 ? 0 : i / 3 * 4 + i % 3 + 1; });
}

void profilingTags(suite::Case &c) {
  using End = sycl::info::event_profiling::command_end;
  sycl::queue queue{sycl::property::queue::in_order()};
  const auto value = zeros(queue);
  const sycl::event before = experimental::submit_profiling_tag(queue);
  appendDigit(queue, value.get(), 1);
  const sycl::event after = experimental::submit_profiling_tag(queue);
  queue.wait();
  c.check("time has passed", before.get_profiling_info<End>() < after.get_profiling_info<End>());
}

void subDevices(suite::Case &c) {
  using sycl::info::partition_property;
  const auto tiles =
      sycl::device().create_sub_devices<partition_property::partition_by_affinity_domain>(
          sycl::info::partition_affinity_domain::numa);
  if (!c.equal("tiles", tiles.size(), 2))
    return;
  const auto slices =
      tiles[1].create_sub_devices<partition_property::ext_intel_partition_by_cslice>();
  if (!c.equal("slices", slices.size(), 4))
    return;
  sycl::queue onTile(tiles[1]), onSlice(slices[3]);
  const auto value = zeros(onTile), filled = zeros(onSlice);
  appendDigit(onTile, value.get(), 1).wait();
  // The second adapter cannot find a kernel for a compute slice.
  onSlice.memset(filled.get(), 2, 1).wait();
  c.equal("on a tile", value[0], 1);
  c.equal("on a slice", filled[0], 2);
}

void peers(suite::Case &c) {
  std::vector<sycl::device> devices = sycl::device().get_platform().get_devices();
  sycl::queue first(devices.at(0)), second(devices.at(1));
  c.check("peers", devices[1].ext_oneapi_can_access_peer(devices[0]));
  devices[1].ext_oneapi_enable_peer_access(devices[0]);
  int *remote = sycl::malloc_device<int>(1, first), value = 4;
  first.copy(&value, remote, 1).wait();
  appendDigit(second, remote, 2).wait();
  first.copy(remote, &value, 1).wait();
  sycl::free(remote, first);
  c.equal("digits", value, 42);
}

/// The emulator's cards have atomics on one another's memory.
void peerAtomics(suite::Case &c) {
  std::vector<sycl::device> devices = sycl::device().get_platform().get_devices();
  sycl::queue first(devices.at(0)), second(devices.at(1));
  devices[1].ext_oneapi_enable_peer_access(devices[0]);
  int *remote = sycl::malloc_device<int>(1, first), value = 4;
  first.copy(&value, remote, 1).wait();
  second
      .parallel_for(
          100,
          [=](sycl::id<1>) {
            ++sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>(
                *remote);
          })
      .wait();
  second.copy(remote, &value, 1).wait();
  sycl::free(remote, first);
  c.equal("count", value, 104);
  c.check("atomics_supported", devices[1].ext_oneapi_can_access_peer(
                                   devices[0], sycl::ext::oneapi::peer_access::atomics_supported));
}

void freeMemory(suite::Case &c) {
  sycl::queue queue;
  const auto left = [&] {
    return queue.get_device().get_info<sycl::ext::intel::info::device::free_memory>();
  };
  const std::uint64_t before = left();
  void *memory = sycl::malloc_device(1000, queue);
  c.equal("taken", before - left(), 1000);
  sycl::free(memory, queue);
  c.equal("given back", left(), before);
}

#if __has_include(<sycl/ext/oneapi/experimental/async_alloc/async_alloc.hpp>)
#include <sycl/ext/oneapi/experimental/async_alloc/async_alloc.hpp>

/// The adapters free in a queue's order only through their pools, which sycl-emu configures.
void asyncFree(suite::Case &c) {
  sycl::queue queue{sycl::property::queue::in_order()};
  int value = 4;
  auto *memory =
      static_cast<int *>(experimental::async_malloc(queue, sycl::usm::alloc::device, sizeof value));
  queue.copy(&value, memory, 1);
  appendDigit(queue, memory, 2);
  queue.copy(memory, &value, 1);
  experimental::async_free(queue, memory);
  queue.wait();
  c.equal("digits", value, 42);
}
#else
void asyncFree(suite::Case &c) { c.skip("this release has no async_malloc"); }
#endif

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("graph", graph);
  cases.run("pitched-copy", pitchedCopy);
  cases.run("profiling-tags", profilingTags);
  cases.run("sub-devices", subDevices);
  cases.run("peers", peers);
  cases.run("peer-atomics", peerAtomics);
  cases.run("free-memory", freeMemory);
  cases.run("async-free", asyncFree);
  return cases.finish();
}
