// Waits that cannot end, and their twins that can.
#include "tests/session.h"

#include <atomic>
#include <thread>

namespace emu::test {
namespace {

using namespace std::chrono_literals;

// ThreadSanitizer's own thread wakes up now and then, so no deadlock can be proved beside it.
#ifndef __SANITIZE_THREAD__

TEST(Deadlock, EventThatNobodySignals) {
  expectFinding("deadlock: zeEventHostSynchronize for event 1 .*no submitted command signals",
                [](Session &s, bool faulty) {
                  const auto event = s.event();
                  // Sleeps for longer than a proof takes.
                  const std::jthread late([=] {
                    std::this_thread::sleep_for(faulty ? 0ms : 600ms);
                    if (!faulty)
                      ze().Event.pfnHostSignal(event);
                  });
                  ze().Event.pfnHostSynchronize(event, forever);
                });
}

TEST(Deadlock, QueuesThatWaitForEachOther) {
  expectFinding("deadlock: .*waits for event 2, which command list 2 has yet to signal",
                [](Session &s, bool faulty) {
                  const auto first = s.immediateList(), second = s.immediateList();
                  const auto a = s.event(), b = s.event();
                  s.launch(first, "appendDigit", s.shared(), 1, a, b);
                  s.launch(second, "appendDigit", s.shared(), 2, b, faulty ? a : nullptr);
                  // The main thread is then in a join, not in the driver.
                  std::thread([=] { finish(first); }).join();
                });
}

TEST(Deadlock, KernelThatPollsForEver) {
  expectFinding("deadlock: awaitValue polls", [](Session &s, bool faulty) {
    const auto list = s.immediateList();
    std::uint64_t *flag = s.shared();
    s.launch(list, "awaitValue", flag, 1);
    std::this_thread::sleep_for(faulty ? 0ms : 600ms);
    std::atomic_ref(*flag).store(!faulty);
    finish(list);
  });
}

TEST(Deadlock, KernelsThatPollForEachOther) {
  expectFinding("deadlock: awaitValue polls", [](Session &s, bool faulty) {
    const auto first = s.immediateList(), second = s.immediateList();
    std::uint64_t *flags = s.shared(16);
    s.launch(first, "awaitValue", flags, 1);
    s.launch(first, "appendDigit", flags + 1, 1);
    if (faulty)
      s.launch(second, "awaitValue", flags + 1, 1);
    s.launch(second, "appendDigit", flags, 1);
    finish(first);
    finish(second);
  });
}

#endif

TEST(Deadlock, NotAWaitWithATimeout) {
  expectClean([](Session &s) {
    EXPECT_EQ(ze().Event.pfnHostSynchronize(s.event(), 500'000'000), ZE_RESULT_NOT_READY);
  });
}

} // namespace
} // namespace emu::test
