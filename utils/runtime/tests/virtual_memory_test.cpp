// The rules of reservations and mappings.
#include "tests/session.h"

#include <atomic>

namespace emu::test {
namespace {

constexpr std::size_t page = 64 << 10;
constexpr auto readWrite = ZE_MEMORY_ACCESS_ATTRIBUTE_READWRITE;

/// Four reserved pages, and two of physical memory.
struct Pages {
  explicit Pages(Session &s) : context(s.context) {
    ze_physical_mem_desc_t desc = {ZE_STRUCTURE_TYPE_PHYSICAL_MEM_DESC, nullptr, 0, 2 * page};
    ok(ze().PhysicalMem.pfnCreate(context, s.device, &desc, &physical));
    ok(calls.pfnReserve(context, nullptr, 4 * page, reinterpret_cast<void **>(&first)));
  }
  ~Pages() {
    ok(ze().PhysicalMem.pfnDestroy(context, physical));
    ok(calls.pfnFree(context, first, 4 * page));
  }
  ze_result_t map(std::size_t at, std::size_t bytes, std::size_t offset = 0) const {
    return calls.pfnMap(context, first + at, bytes, physical, offset, readWrite);
  }

  const ze_virtual_mem_dditable_t &calls = ze().VirtualMem;
  ze_context_handle_t context;
  ze_physical_mem_handle_t physical = nullptr;
  char *first = nullptr;
};

TEST(VirtualMemory, MappingsAreWholeFreePagesOfBothMemories) {
  expectFinding("invalid-call: .*does not begin at a page",
                [](Session &s, bool faulty) { Pages(s).map(faulty ? 4096 : 0, page); });
  expectFinding("out-of-bounds: .*leaves its reservation",
                [](Session &s, bool faulty) { Pages(s).map((2 + faulty) * page, 2 * page); });
  expectFinding("out-of-bounds: .*leave the 131072 bytes of physical memory",
                [](Session &s, bool faulty) { Pages(s).map(0, 2 * page, faulty * page); });
  expectFinding("invalid-call: .*mapped already", [](Session &s, bool faulty) {
    const Pages pages(s);
    ok(pages.map(2 * page, page));
    pages.map(faulty * page, 2 * page);
  });
}

TEST(VirtualMemory, AReservationIsFreedWhole) {
  expectFinding("invalid-call: .*not exactly one reservation", [](Session &s, bool faulty) {
    if (const Pages pages(s); faulty)
      pages.calls.pfnFree(s.context, pages.first, page);
  });
}

TEST(VirtualMemory, EachPageHasItsAccessMode) {
  expectClean([](Session &s) {
    const Pages pages(s);
    const auto modeAt = [&](std::size_t index) {
      std::pair<ze_memory_access_attribute_t, std::size_t> answer;
      ok(pages.calls.pfnGetAccessAttribute(s.context, pages.first + index * page,
                                           (4 - index) * page, &answer.first, &answer.second));
      return answer;
    };
    ok(pages.map(0, 2 * page));
    ok(pages.map(2 * page, page));
    EXPECT_EQ(modeAt(0), std::pair(readWrite, 3 * page));
    ok(pages.calls.pfnUnmap(s.context, pages.first + page, page));
    EXPECT_EQ(modeAt(0), std::pair(readWrite, page));
    EXPECT_EQ(modeAt(1), std::pair(ZE_MEMORY_ACCESS_ATTRIBUTE_NONE, page));
  });
}

TEST(VirtualMemory, UnmappingIsAWriteByTheHost) {
  expectFinding("data-race: memory is freed.*zeVirtualMemUnmap", [](Session &s, bool faulty) {
    const Pages pages(s);
    ok(pages.map(0, page));
    const auto list = s.immediateList();
    std::uint64_t *done = s.shared();
    s.launch(list, "writeBytes", pages.first, 4);
    s.launch(list, "appendDigit", done, 1);
    while (std::atomic_ref(*done) == 0) {
    }
    if (!faulty)
      ok(finish(list));
    ok(pages.calls.pfnUnmap(s.context, pages.first, page));
    ok(finish(list));
  });
}

} // namespace
} // namespace emu::test
