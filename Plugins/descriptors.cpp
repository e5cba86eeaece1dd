// Every structure that the runtime passes to Level Zero, for input or for output, has its own stype
// and a pNext chain that ends and holds only extensions, each once. A call changes neither (Level
// Zero, "API Descriptors" and "Driver and Device Properties"). A case is named after an stype.
//
// REQUIRES: level_zero, level_zero_dev_kit
// RUN: %{build-traced} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/programs.hpp"

#include <sycl/sycl.hpp>

void queryDevice(const sycl::device &device) {
  namespace info = sycl::info::device;
  (void)device.get_info<info::global_mem_size>();
  (void)device.get_info<info::global_mem_cache_size>();
  (void)device.get_info<info::max_work_group_size>();
  (void)device.get_info<info::max_compute_units>();
  (void)device.get_info<info::single_fp_config>();
  (void)device.has(sycl::aspect::ext_intel_legacy_image);
  (void)device.has(sycl::aspect::usm_shared_allocations);
  if (device.has(sycl::aspect::ext_intel_pci_address))
    (void)device.get_info<sycl::ext::intel::info::device::pci_address>();
}

void queryKernel(const sycl::queue &queue) {
  const auto id = sycl::get_kernel_id<Empty>();
  const auto bundle =
      sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(), {id});
  namespace info = sycl::info::kernel_device_specific;
  (void)bundle.get_kernel(id).get_info<info::work_group_size>(queue.get_device());
  (void)bundle.get_kernel(id).get_info<info::private_mem_size>(queue.get_device());
}

void useEverything(Trace &) {
  for (sycl::queue queue : {makeQueue(true), makeQueue(false),
                            makeQueue({sycl::property::queue::enable_profiling()})}) {
    launchEmpty(queue).wait_and_throw();
    useEachKindOfUsm(queue);
    useBuffer(queue);
    queryDevice(queue.get_device());
    queryKernel(queue);
  }
}

/// Extensions count up from 0x10000, and the core types that extend another are few.
bool isExtension(std::uint32_t type) {
  return (type >> 16 >= 1 && type >> 16 <= 3) ||
         type == ZE_STRUCTURE_TYPE_KERNEL_PREFERRED_GROUP_SIZE_PROPERTIES;
}

bool isSound(suite::Case &c, const Structure &seen) {
  const std::string when = (seen.afterCall ? "after " : "before ") + std::string(seen.call);
  bool sound = c.equal("stype " + when, suite::Bits{seen.type}, suite::Bits{seen.rightType});
  sound &= c.check("a chain that ends, " + when, !seen.cyclic);
  const auto *const links = seen.chain.data();
  for (const auto *link = links; link < links + seen.chainLength; ++link) {
    const std::string what = "link " + suite::show(suite::Bits{*link}) + " " + when;
    sound &= c.check("an extension: " + what, isExtension(*link));
    sound &= c.check("the only one of its type: " + what, std::count(links, link, *link) == 0);
  }
  return sound;
}

constexpr const char *alwaysPassed[] = {"EVENT_POOL_DESC",
                                        "EVENT_DESC",
                                        "CONTEXT_DESC",
                                        "COMMAND_QUEUE_DESC",
                                        "MODULE_DESC",
                                        "KERNEL_DESC",
                                        "DEVICE_MEM_ALLOC_DESC",
                                        "HOST_MEM_ALLOC_DESC",
                                        "DRIVER_PROPERTIES",
                                        "DEVICE_PROPERTIES",
                                        "DEVICE_COMPUTE_PROPERTIES",
                                        "DEVICE_MODULE_PROPERTIES",
                                        "DEVICE_MEMORY_PROPERTIES",
                                        "DEVICE_MEMORY_ACCESS_PROPERTIES",
                                        "DEVICE_CACHE_PROPERTIES",
                                        "COMMAND_QUEUE_GROUP_PROPERTIES",
                                        "MEMORY_ALLOCATION_PROPERTIES",
                                        "KERNEL_PROPERTIES"};

/// Examines the structures that `chosen(name)` picks. Returns how many there were.
template <typename Chosen>
std::size_t examine(suite::Case &c, const std::vector<const Trace *> &traces, Chosen chosen) {
  std::size_t count = 0;
  for (const Trace *trace : traces)
    for (const Structure &seen : trace->structures)
      if (chosen(std::string(seen.name)) && (++count, !isSound(c, seen)))
        break;
  return count;
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  std::vector<const Trace *> observed;
  const auto traces = [&] {
    if (observed.empty())
      observed = {&observe(immediateLists, useEverything), &observe(regularLists, useEverything)};
    return observed;
  };
  for (const std::string type : alwaysPassed)
    cases.run(type, [&](suite::Case &c) {
      // The two tags of ze_device_properties_t differ only in the unit of the timer.
      const auto ofType = [&](const auto &name) { return name == type || name == type + "_1_2"; };
      c.check("seen in any call", examine(c, traces(), ofType) > 0);
    });
  cases.run("others", [&](suite::Case &c) {
    examine(c, traces(), [](const std::string &name) {
      return std::count(std::begin(alwaysPassed), std::end(alwaysPassed), name) == 0;
    });
    for (const Trace *trace : traces())
      endedWell(c, *trace);
  });
  return cases.finish();
}
