// The machinery of --inject. That the suites catch each fault is the fault matrix's business.
#include "faults/catalog.h"
#include "faults/layer.h"
#include "tests/session.h"

#include <set>

namespace emu::test {
namespace {

TEST(Faults, TheCatalogListsExactlyWhatCanBePlanted) {
  std::multiset<std::string_view> listed, implemented;
  for (const FaultName &fault : driverFaults)
    listed.insert(fault.name);
  for (const auto area : allDriverFaults())
    for (const Fault &fault : area)
      implemented.insert(fault.name);
  EXPECT_EQ(listed, implemented);
  std::set<std::string_view> names;
  for (const FaultName &fault : allFaults())
    EXPECT_TRUE(names.insert(fault.name).second) << fault.name;
}

TEST(Faults, ASeedDecidesWhetherARunDrawsTheFault) {
  // The first outputs of mt19937_64 under these seeds are 0.13 and 0.90 of its range.
  for (const auto &[seed, drawn] : {std::pair("1", true), {"2", false}})
    expectClean(
        [drawn](Session &s) {
          const auto list = s.immediateList();
          std::uint64_t *to = s.shared();
          ok(copy(list, to, "\1", 1));
          EXPECT_EQ(*to, drawn ? 0U : 1U);
        },
        {{"SYCL_EMU_INJECT", "copy-tail-dropped:0.5"}, {"SYCL_EMU_SEED", seed}});
}

TEST(Faults, ALostDeviceFailsEveryWait) {
  expectExit(0, "^sycl-emu: the device is lost[^\n]*\n$",
             [] {
               Session s;
               const auto list = s.immediateList();
               const auto gate = s.event();
               s.launch(list, "appendDigit", s.shared(), 1, nullptr, gate);
               EXPECT_EQ(finish(list), ZE_RESULT_ERROR_DEVICE_LOST);
               EXPECT_EQ(ze().Event.pfnHostSynchronize(gate, forever), ZE_RESULT_ERROR_DEVICE_LOST);
             },
             {{"SYCL_EMU_INJECT", "device-lost"}});
}

} // namespace
} // namespace emu::test
