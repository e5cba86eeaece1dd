// USM allocations are aligned as asked, apart from one another, and known to the pointer queries
// from their first byte to their last. One that cannot be made is a null pointer (SYCL 2020, 4.8.3
// "USM allocations" and 4.8.4 "Unified shared memory pointer queries").
//
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/usm_kinds.hpp"

#include <limits>
#include <list>

using sycl::usm::alloc;

void queries(suite::Case &c, alloc kind) {
  const sycl::context context = suite::queue().get_context();
  for (const std::size_t size : {1, 100, 4096, 5 << 20}) {
    const suite::Usm<char> memory(size, kind);
    for (const std::size_t offset : {std::size_t(0), size / 2, size - 1}) {
      const std::string where = " at byte " + std::to_string(offset) + " of " + suite::show(size);
      const char *pointer = memory.get() + offset;
      c.equal("kind" + where, sycl::get_pointer_type(pointer, context), kind);
      const sycl::device owner =
          kind == alloc::host ? context.get_devices().front() : suite::queue().get_device();
      c.check("the right device" + where, sycl::get_pointer_device(pointer, context) == owner);
    }
  }
}

void foreignPointers(suite::Case &c) {
  const sycl::context context = suite::queue().get_context();
  const std::vector<int> heap(4);
  c.equal("null", sycl::get_pointer_type(nullptr, context), alloc::unknown);
  c.equal("stack", sycl::get_pointer_type(&context, context), alloc::unknown);
  c.equal("heap", sycl::get_pointer_type(heap.data(), context), alloc::unknown);
  try {
    (void)sycl::get_pointer_device(heap.data(), context);
    c.fail("get_pointer_device took a pointer that is not USM");
  } catch (const sycl::exception &error) {
    c.check("errc::invalid", error.code() == sycl::errc::invalid);
  }
}

void alignment(suite::Case &c, alloc kind) {
  // An alignment may be unsupported, but not a fundamental one, nor on Level Zero one up to a page.
  const bool levelZero = suite::queue().get_backend() == sycl::backend::ext_oneapi_level_zero;
  const std::size_t supported = levelZero ? 4096 : alignof(std::max_align_t);
  // All stay allocated, or each would get the same well-aligned first block.
  std::vector<void *> blocks;
  for (std::size_t alignment = 1; alignment <= 4096; alignment *= 2)
    for (const std::size_t size : {std::size_t(1), alignment + 1, 3 * alignment}) {
      void *block = sycl::aligned_alloc(alignment, size, suite::queue(), kind);
      c.check("allocated at " + std::to_string(alignment), block || alignment > supported);
      c.equal("address modulo " + std::to_string(alignment),
              reinterpret_cast<std::uintptr_t>(block) % alignment, 0);
      blocks.push_back(block);
    }
  for (void *block : blocks)
    sycl::free(block, suite::queue());
}

void typeAlignment(suite::Case &c, alloc kind) {
  struct alignas(128) Line {
    char first;
  };
  const suite::Usm<char> before(1, kind);
  const suite::Usm<Line> lines(3, kind);
  c.equal("address modulo 128", reinterpret_cast<std::uintptr_t>(lines.get()) % 128, 0);
}

void disjoint(suite::Case &c, alloc kind) {
  std::list<suite::Usm<unsigned char>> blocks;
  for (std::size_t size = 1; size < 200; size += 7)
    suite::queue().memset(blocks.emplace_back(size, kind).get(), size, size);
  for (const auto &block : blocks)
    c.each("block of " + std::to_string(block.size()), download(block).data(), block.size(),
           [&](std::size_t) { return block.size(); });
}

// Whether the result is null is left open.
void zeroSize(suite::Case &c, alloc kind) {
  sycl::free(sycl::malloc(0, suite::queue(), kind), suite::queue());
  sycl::free(nullptr, suite::queue());
  const suite::Usm<int> next(1, kind);
  c.equal("next kind", sycl::get_pointer_type(next.get(), suite::queue().get_context()), kind);
}

constexpr std::size_t largest = std::numeric_limits<std::size_t>::max();

void hugeSize(suite::Case &c, alloc kind) {
  c.equal("2^60 bytes", sycl::malloc(std::size_t(1) << 60, suite::queue(), kind), nullptr);
}

// Rounding this up to an alignment wraps around.
void largestSize(suite::Case &c, alloc kind) {
  c.equal("SIZE_MAX bytes", sycl::malloc(largest, suite::queue(), kind), nullptr);
}

void overflowingCount(suite::Case &c, alloc kind) {
  c.equal("2^61 + 1 longs", sycl::malloc<long>(largest / 8 + 2, suite::queue(), kind), nullptr);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  forEachKind(cases, "queries", queries);
  cases.run("queries/not-usm", foreignPointers);
  forEachKind(cases, "alignment", alignment);
  forEachKind(cases, "type-alignment", typeAlignment);
  forEachKind(cases, "disjoint", disjoint);
  forEachKind(cases, "zero-size", zeroSize);
  forEachKind(cases, "huge-size", hugeSize);
  forEachKind(cases, "largest-size", largestSize);
  forEachKind(cases, "overflowing-count", overflowingCount);
  return cases.finish();
}
