// Allocation, pointer queries, copies and fills.
#include "core/memory_map.h"
#include "tests/session.h"

#include <numeric>

namespace emu::test {
namespace {

ze_memory_type_t kindOf(const Session &s, const void *pointer) {
  ze_memory_allocation_properties_t properties = {ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
  ok(ze().Mem.pfnGetAllocProperties(s.context, pointer, &properties, nullptr));
  return properties.type;
}

TEST(Memory, QueriesAreExactToTheByte) {
  expectClean([](Session &s) {
    char *memory = s.onDevice(28);
    EXPECT_EQ(kindOf(s, memory - 1), ZE_MEMORY_TYPE_UNKNOWN);
    EXPECT_EQ(kindOf(s, memory + 27), ZE_MEMORY_TYPE_DEVICE);
    EXPECT_EQ(kindOf(s, memory + 28), ZE_MEMORY_TYPE_UNKNOWN);
    EXPECT_EQ(kindOf(Session(), memory), ZE_MEMORY_TYPE_UNKNOWN);
    EXPECT_EQ(kindOf(s, s.shared()), ZE_MEMORY_TYPE_SHARED);
    s.release(memory);
    EXPECT_EQ(kindOf(s, memory), ZE_MEMORY_TYPE_UNKNOWN);
  });
}

TEST(Memory, IsAligned) {
  expectClean([](Session &s) {
    for (std::size_t alignment = 1; alignment <= 1U << 21; alignment *= 2)
      EXPECT_EQ(reinterpret_cast<std::uint64_t>(s.onDevice(3, alignment)) % alignment, 0U);
  });
}

TEST(Memory, RefusesImpossibleRequests) {
  expectClean([](Session &s) {
    const auto allocate = [&](std::size_t size, std::size_t alignment) {
      const ze_host_mem_alloc_desc_t desc = {ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
      void *memory = nullptr;
      return ze().Mem.pfnAllocHost(s.context, &desc, size, alignment, &memory);
    };
    EXPECT_EQ(allocate(0, 0), ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
    EXPECT_EQ(allocate(SIZE_MAX, 0), ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
    EXPECT_EQ(allocate(8, 3), ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT);
  });
}

TEST(Memory, QuarantineIsBounded) {
  expectClean([](Session &s) {
    char *first = s.onDevice(28);
    const auto address = reinterpret_cast<std::uint64_t>(first);
    const std::uint64_t epoch = memoryEpoch();
    s.release(first);
    EXPECT_NE(memoryEpoch(), epoch);
    s.release(s.onDevice(64 << 20));
    EXPECT_TRUE(findMemoryObject(address + 28 + allocationMargin - 1).value().freed);
    s.onDevice(1 << 20);
    EXPECT_FALSE(findMemoryObject(address).value_or(MemoryObject()).freed);
  });
}

TEST(Memory, RegionCopyAndFill) {
  expectClean([](Session &s) {
    const auto list = s.immediateList();
    char source[24], result[9] = {};
    std::iota(source, source + 24, 'a');
    char *box = s.onDevice(8);
    ok(ze().CommandList.pfnAppendMemoryFill(list, box, "-+", 2, 8, nullptr, 0, nullptr));
    // Two slices of two rows of one byte, out of a 4 x 3 x 2 box into a 2 x 2 x 2 one.
    const ze_copy_region_t from = {3, 1, 0, 1, 2, 2}, to = {0, 0, 0, 1, 2, 2};
    ok(ze().CommandList.pfnAppendMemoryCopyRegion(list, box, &to, 2, 4, source, &from, 4, 12,
                                                  nullptr, 0, nullptr));
    ok(copy(list, result, box, 8));
    EXPECT_STREQ(result, "h+l+t+x+");
  });
}

} // namespace
} // namespace emu::test
