// memcpy, memset and fill write exactly the bytes asked for, at any offset and in any kind of
// memory; prefetch and mem_advise change none (SYCL 2020, 4.9.4.3 "SYCL functions for explicit
// memory operations").
//
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/usm_region.hpp"

#include <algorithm>
#include <array>

// On both sides of the sizes at which an implementation may change its method.
constexpr std::size_t sizes[] = {0, 1, 3, 4, 63, 64, 65, 4095, 4097, 65537, (1 << 20) + 5};
constexpr std::size_t margin = 256;

std::string describe(std::size_t size, std::size_t offset) {
  return std::to_string(size) + " bytes at " + std::to_string(offset);
}

void copy(suite::Case &c, alloc from, alloc to) {
  for (const std::size_t size : sizes)
    for (const auto [read, write] : {std::array<std::size_t, 2>{0, 64}, {5, 3}}) {
      Region source(size + margin, from), target(size + margin, to);
      suite::queue().memcpy(target.data() + write, source.data() + read, size);
      std::copy_n(&source.expected[read], size, &target.expected[write]);
      target.compare(c, describe(size, write));
      source.compare(c, "the source of " + describe(size, write));
    }
}

void copyWithin(suite::Case &c, alloc kind) {
  Region region(margin, kind);
  suite::queue().memcpy(region.data() + 101, region.data() + 1, 100);
  std::copy_n(&region.expected[1], 100, &region.expected[101]);
  region.compare(c, "adjacent ranges");
}

void set(suite::Case &c, alloc kind) {
  for (const std::size_t size : sizes)
    for (const std::size_t offset : {64, 3}) {
      Region region(size + margin, kind);
      // Only the value's lowest byte counts.
      suite::queue().memset(region.data() + offset, 0x1234a5, size);
      std::fill_n(&region.expected[offset], size, 0xa5);
      region.compare(c, describe(size, offset));
    }
}

template <std::size_t Size> void fill(suite::Case &c, alloc kind) {
  std::array<unsigned char, Size> pattern;
  for (std::size_t i = 0; i < Size; ++i)
    pattern[i] = 0x11 + 7 * i;
  for (const std::size_t count : {1, 2, 33, 1025}) {
    Region region((count + 2) * Size, kind);
    suite::queue().fill(region.data() + Size, pattern, count);
    for (std::size_t i = 0; i < count * Size; ++i)
      region.expected[Size + i] = pattern[i % Size];
    region.compare(c, describe(count * Size, Size));
  }
}

void hints(suite::Case &c) {
  if (!suite::needs(c, sycl::aspect::usm_shared_allocations, "usm_shared_allocations"))
    return;
  Region region(10000, alloc::shared);
  suite::queue().prefetch(region.data() + 100, 5000);
  // Zero is the one advice that every backend knows.
  suite::queue().mem_advise(region.data(), 10000, 0);
  region.compare(c, "after the hints");
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  for (const Kind &from : kinds)
    forEachKind(cases, "memcpy/" + from.name, [&](suite::Case &c, alloc to) {
      if (from.available(c))
        copy(c, from.alloc, to);
    });
  forEachKind(cases, "memcpy/from-plain", [](auto &c, alloc to) { copy(c, alloc::unknown, to); });
  forEachKind(cases, "memcpy/to-plain", [](auto &c, alloc from) { copy(c, from, alloc::unknown); });
  forEachKind(cases, "memcpy/within", copyWithin);
  forEachKind(cases, "memset", set);
  forEachKind(cases, "fill/1-byte", fill<1>);
  forEachKind(cases, "fill/2-byte", fill<2>);
  forEachKind(cases, "fill/3-byte", fill<3>);
  forEachKind(cases, "fill/4-byte", fill<4>);
  forEachKind(cases, "fill/8-byte", fill<8>);
  forEachKind(cases, "fill/16-byte", fill<16>);
  forEachKind(cases, "fill/24-byte", fill<24>);
  forEachKind(cases, "fill/128-byte", fill<128>);
  cases.run("prefetch-and-advise", hints);
  return cases.finish();
}
