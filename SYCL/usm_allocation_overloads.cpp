// Every allocation function gives memory of its kind, size and alignment, for its device and
// context (SYCL 2020, 4.8.3 "USM allocations").
//
// REQUIRES: aspect-usm_device_allocations, aspect-usm_host_allocations
// REQUIRES: aspect-usm_shared_allocations, full
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>

#include <sycl/ext/intel/experimental/usm_properties.hpp>
#include <sycl/usm/usm_allocator.hpp>

#include <string_view>

using namespace sycl;
using usm::alloc;

/// No multiple of an alignment, so that the next block of a pool is misaligned.
constexpr std::size_t count = 11, bytes = count * sizeof(long), boundary = 512;

#define CALL(...) #__VA_ARGS__, [&]() -> void * { return __VA_ARGS__; }

struct Allocations {
  template <typename Allocate> void add(alloc kind, const char *text, Allocate allocate) {
    const bool aligned = std::string_view(text).substr(0, 7) == "aligned";
    const char *names[] = {"host/", "device/", "shared/"};
    cases.run(names[int(kind)] + std::string(text), [&](suite::Case &c) {
      void *blocks[] = {allocate(), allocate(), allocate()};
      for (void *block : blocks)
        check(c, block, kind, aligned ? boundary : alignof(long));
      free(blocks[0], q);
      free(blocks[1], context);
      free(blocks[2], context);
    });
  }

  void check(suite::Case &c, void *block, alloc kind, std::size_t alignment) {
    if (!c.check("null", block != nullptr))
      return;
    c.equal("address modulo alignment", reinterpret_cast<std::uintptr_t>(block) % alignment, 0);
    c.equal("kind of the last byte", get_pointer_type((char *)block + bytes - 1, context), kind);
    c.check("on the device", kind == alloc::host || get_pointer_device(block, context) == device);
    long seen[count] = {};
    q.fill(block, 0x0123456789abcdefL, count);
    q.memcpy(seen, block, bytes).wait_and_throw();
    c.each("contents", seen, count, [](int) { return 0x0123456789abcdefL; });
  }

  void onDevice() {
    constexpr alloc kind = alloc::device;
    add(kind, CALL(malloc_device(bytes, q)));
    add(kind, CALL(malloc_device(bytes, q, none)));
    add(kind, CALL(malloc_device(bytes, device, context)));
    add(kind, CALL(malloc_device(bytes, device, context, none)));
    add(kind, CALL(malloc_device<long>(count, q)));
    add(kind, CALL(malloc_device<long>(count, device, context)));
    add(kind, CALL(aligned_alloc_device(boundary, bytes, q)));
    add(kind, CALL(aligned_alloc_device(boundary, bytes, q, none)));
    add(kind, CALL(aligned_alloc_device(boundary, bytes, device, context)));
    add(kind, CALL(aligned_alloc_device(boundary, bytes, device, context, none)));
    add(kind, CALL(aligned_alloc_device<long>(boundary, count, q)));
    add(kind, CALL(aligned_alloc_device<long>(boundary, count, device, context)));
  }

  void onHost() {
    constexpr alloc kind = alloc::host;
    add(kind, CALL(malloc_host(bytes, q)));
    add(kind, CALL(malloc_host(bytes, q, none)));
    add(kind, CALL(malloc_host(bytes, context)));
    add(kind, CALL(malloc_host(bytes, context, none)));
    add(kind, CALL(malloc_host<long>(count, q)));
    add(kind, CALL(malloc_host<long>(count, context)));
    add(kind, CALL(aligned_alloc_host(boundary, bytes, q)));
    add(kind, CALL(aligned_alloc_host(boundary, bytes, q, none)));
    add(kind, CALL(aligned_alloc_host(boundary, bytes, context)));
    add(kind, CALL(aligned_alloc_host(boundary, bytes, context, none)));
    add(kind, CALL(aligned_alloc_host<long>(boundary, count, q)));
    add(kind, CALL(aligned_alloc_host<long>(boundary, count, context)));
  }

  void shared() {
    constexpr alloc kind = alloc::shared;
    add(kind, CALL(malloc_shared(bytes, q)));
    add(kind, CALL(malloc_shared(bytes, q, none)));
    add(kind, CALL(malloc_shared(bytes, device, context)));
    add(kind, CALL(malloc_shared(bytes, device, context, none)));
    add(kind, CALL(malloc_shared<long>(count, q)));
    add(kind, CALL(malloc_shared<long>(count, device, context)));
    add(kind, CALL(aligned_alloc_shared(boundary, bytes, q)));
    add(kind, CALL(aligned_alloc_shared(boundary, bytes, q, none)));
    add(kind, CALL(aligned_alloc_shared(boundary, bytes, device, context)));
    add(kind, CALL(aligned_alloc_shared(boundary, bytes, device, context, none)));
    add(kind, CALL(aligned_alloc_shared<long>(boundary, count, q)));
    add(kind, CALL(aligned_alloc_shared<long>(boundary, count, device, context)));
  }

  void ofKind(alloc kind) {
    add(kind, CALL(malloc(bytes, q, kind)));
    add(kind, CALL(malloc(bytes, q, kind, none)));
    add(kind, CALL(malloc(bytes, device, context, kind)));
    add(kind, CALL(malloc(bytes, device, context, kind, none)));
    add(kind, CALL(malloc<long>(count, q, kind)));
    add(kind, CALL(malloc<long>(count, device, context, kind)));
    add(kind, CALL(aligned_alloc(boundary, bytes, q, kind)));
    add(kind, CALL(aligned_alloc(boundary, bytes, q, kind, none)));
    add(kind, CALL(aligned_alloc(boundary, bytes, device, context, kind)));
    add(kind, CALL(aligned_alloc(boundary, bytes, device, context, kind, none)));
    add(kind, CALL(aligned_alloc<long>(boundary, count, q, kind)));
    add(kind, CALL(aligned_alloc<long>(boundary, count, device, context, kind)));
  }

  template <alloc Kind> void allocator(suite::Case &c) {
    using Allocator = usm_allocator<long, Kind, boundary>;
    const Allocator byQueue(q), byContext(context, device);
    const Allocator foreign(sycl::context(device), device);
    c.check("equal in one context", byQueue == byContext && !(byQueue != byContext));
    c.check("different in two", byQueue != foreign && !(byQueue == foreign));
    Allocator copied = foreign, moved = foreign;
    copied = byQueue;
    moved = Allocator(byContext);
    for (Allocator each : {copied, moved, Allocator(usm_allocator<char, Kind, boundary>(q))}) {
      long *block = each.allocate(count);
      check(c, block, Kind, boundary);
      each.deallocate(block, count);
    }
  }

  void allocatorProperties(suite::Case &c) {
    using ReadOnly = ext::oneapi::property::usm::device_read_only;
    const usm_allocator<int, alloc::shared> plain(q), marked(q, {ReadOnly()});
    c.check("only one has the property",
            marked.has_property<ReadOnly>() && !plain.has_property<ReadOnly>());
    (void)marked.get_property<ReadOnly>();
    try {
      (void)plain.get_property<ReadOnly>();
      c.fail("get_property gave a property that is absent");
    } catch (const sycl::exception &error) {
      c.check("errc::invalid", error.code() == errc::invalid);
    }
  }

  suite::Cases cases;
  queue &q = suite::queue();
  const sycl::device device = q.get_device();
  const sycl::context context = q.get_context();
  const property_list none = {};
};

int main(int argc, char **argv) {
  Allocations all{{argc, argv}};
  all.onDevice();
  all.onHost();
  all.shared();
  for (const alloc kind : {alloc::device, alloc::host, alloc::shared})
    all.ofKind(kind);
  all.cases.run("allocator/host", [&](auto &c) { all.allocator<alloc::host>(c); });
  all.cases.run("allocator/shared", [&](auto &c) { all.allocator<alloc::shared>(c); });
  all.cases.run("allocator/properties", [&](auto &c) { all.allocatorProperties(c); });
  return all.cases.finish();
}
