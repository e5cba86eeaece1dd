// Order, asynchrony and replay of commands.
#include "core/lock.h"
#include "core/runtime.h"
#include "tests/session.h"

#include <atomic>
#include <csignal>
#include <random>
#include <thread>

namespace emu::test {
namespace {

using namespace std::chrono_literals;

const Environment schedules[] = {{}, {{"SYCL_EMU_SEED", "5"}}};

void expectCleanOnAnySchedule(const std::function<void(Session &)> &program) {
  for (const Environment &environment : schedules)
    expectClean(program, environment);
}

TEST(Queue, RunsWithoutBeingWaitedFor) {
  expectCleanOnAnySchedule([](Session &s) {
    const auto list = s.immediateList();
    std::uint64_t *digits = s.shared();
    // The pauses let the worker park, so that it has to be woken again.
    for (const std::uint64_t expected : {1, 11, 111}) {
      s.launch(list, "appendDigit", digits, 1);
      while (std::atomic_ref(*digits) != expected)
        std::this_thread::sleep_for(20ms);
    }
    ok(finish(list));
  });
}

TEST(Queue, EventsOrderTwoLists) {
  expectCleanOnAnySchedule([](Session &s) {
    const auto first = s.immediateList(), second = s.immediateList();
    const auto gate = s.event(), between = s.event();
    std::uint64_t *digits = s.shared();
    s.launch(second, "appendDigit", digits, 2, nullptr, between);
    s.launch(first, "appendDigit", digits, 1, between, gate);
    EXPECT_EQ(finish(second, 5'000'000), ZE_RESULT_NOT_READY);
    EXPECT_EQ(ze().Event.pfnQueryStatus(between), ZE_RESULT_NOT_READY);
    ok(ze().Event.pfnHostSignal(gate));
    ok(finish(second));
    EXPECT_EQ(*digits, 12U);
  });
}

TEST(Queue, KernelsOfTwoListsOverlap) {
  expectCleanOnAnySchedule([](Session &s) {
    const auto first = s.immediateList(), second = s.immediateList();
    std::uint64_t *flag = s.shared();
    s.launch(first, "awaitValue", flag, 7);
    s.launch(second, "appendDigit", flag, 7);
    ok(finish(first));
    ok(finish(second));
  });
}

TEST(Queue, AWaitIsNotTrappedInAnotherListsKernel) {
  expectCleanOnAnySchedule([](Session &s) {
    const auto spinning = s.immediateList(), other = s.immediateList();
    std::uint64_t *flag = s.shared();
    s.launch(spinning, "awaitValue", flag, 1);
    s.launch(other, "appendDigit", s.shared(), 1);
    ok(finish(other));
    std::atomic_ref(*flag).store(1);
    ok(finish(spinning));
  });
}

TEST(Queue, RegularListRunsEachTimeItIsExecuted) {
  expectCleanOnAnySchedule([](Session &s) {
    auto list = s.regularList();
    const auto queue = s.queue();
    const auto fence = s.fence(queue);
    std::uint64_t *digits = s.shared();
    s.launch(list, "appendDigit", digits, 1);
    s.launch(list, "appendDigit", digits, 2);
    ok(ze().CommandList.pfnClose(list));
    EXPECT_EQ(ze().Fence.pfnQueryStatus(fence), ZE_RESULT_NOT_READY);
    ok(ze().CommandQueue.pfnExecuteCommandLists(queue, 1, &list, fence));
    ok(ze().Fence.pfnHostSynchronize(fence, forever));
    EXPECT_EQ(*digits, 12U);
    const auto immediate = s.immediateList();
    ok(ze().CommandListExp.pfnImmediateAppendCommandListsExp(immediate, 1, &list, nullptr, 0,
                                                             nullptr));
    ok(finish(immediate));
    EXPECT_EQ(*digits, 1212U);
  });
}

TEST(Queue, ACounterBasedEventStandsForItsLatestCommand) {
  expectCleanOnAnySchedule([](Session &s) {
    const auto first = s.immediateList(), second = s.immediateList(), third = s.immediateList();
    const auto gate = s.event(), reused = s.event(s.pool(true));
    std::uint64_t *digits = s.shared();
    s.launch(first, "appendDigit", digits, 2, reused, gate);
    s.launch(second, "appendDigit", digits, 3, nullptr, reused);
    s.launch(third, "appendDigit", digits, 1, reused);
    ok(ze().Event.pfnHostSynchronize(reused, forever));
    EXPECT_EQ(finish(second, 5'000'000), ZE_RESULT_NOT_READY);
    ok(ze().Event.pfnHostSignal(gate));
    ok(finish(second));
    EXPECT_EQ(*digits, 123U);
  });
}

TEST(Queue, ManyThreads) {
  expectCleanOnAnySchedule([](Session &) {
    std::vector<std::jthread> threads;
    for (int thread = 0; thread < 8; ++thread)
      threads.emplace_back([] {
        Session s;
        const ze_command_list_handle_t lists[] = {s.immediateList(), s.immediateList()};
        for (int round = 0; round < 50; ++round) {
          std::uint64_t *digits = s.shared();
          ze_event_handle_t previous = nullptr;
          for (std::uint32_t digit = 1; digit <= 6; ++digit) {
            const auto done = s.event();
            s.launch(lists[digit % 2], "appendDigit", digits, digit, done, previous);
            previous = done;
          }
          ok(ze().Event.pfnHostSynchronize(previous, forever));
          EXPECT_EQ(*digits, 123456U);
          s.release(digits);
        }
      });
  });
}

TEST(Queue, TimestampsAreInTicksOfTheTimer) {
  expectClean(
      [](Session &s) {
        const auto list = s.immediateList();
        const auto done = s.event();
        std::uint64_t hostBefore = 0, hostAfter = 0, before = 0, after = 0;
        ok(ze().Device.pfnGetGlobalTimestamps(s.device, &hostBefore, &before));
        ok(ze().CommandList.pfnAppendBarrier(list, done, 0, nullptr));
        ok(finish(list));
        ok(ze().Device.pfnGetGlobalTimestamps(s.device, &hostAfter, &after));
        ze_kernel_timestamp_result_t times = {};
        ok(ze().Event.pfnQueryKernelTimestamp(done, &times));
        EXPECT_LE(before, times.global.kernelStart);
        EXPECT_LT(times.global.kernelStart, times.global.kernelEnd);
        EXPECT_LE(times.global.kernelEnd, after);
        EXPECT_NEAR(after - before, (hostAfter - hostBefore) * 0.0192, 1);
      },
      {{"SYCL_EMU_TOPOLOGY", "timer-hz=19200000"}});
}

/// The order in which nine unordered launches run, as their digits.
void printOrder(bool oneList) {
  Session s;
  const ze_command_list_handle_t lists[] = {s.immediateList(false), s.immediateList()};
  std::uint64_t *digits = s.shared();
  for (std::uint32_t digit = 1; digit <= 9; ++digit)
    s.launch(lists[oneList ? 0 : digit % 2], "appendDigit", digits, digit);
  for (const auto list : lists)
    ok(finish(list));
  std::fprintf(stderr, "%lu", *digits);
}

/// Each launch draws a number from the seed's generator, and the lowest that is ready goes first.
std::string orderUnder(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::map<std::uint64_t, char> byDraw;
  for (char digit = '1'; digit <= '9'; ++digit)
    byDraw[random()] = digit;
  std::string order;
  for (const auto &[draw, digit] : byDraw)
    order += digit;
  return order;
}

TEST(Seed, ChoosesAmongReadyCommands) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const Environment environment = {{"SYCL_EMU_SEED", std::to_string(seed)}};
    expectExit(0, "^" + orderUnder(seed) + "$", [] { printOrder(true); }, environment);
    expectExit(0, "1.*3.*5.*7.*9", [] { printOrder(false); }, environment);
  }
}

TEST(Seed, AWaitEndsWithItsWholeBatch) {
  expectClean(
      [](Session &s) {
        const auto list = s.immediateList(false);
        for (int round = 0; round < 20; ++round) {
          std::uint64_t *digits = s.shared();
          const auto last = s.event();
          for (int launch = 1; launch <= 9; ++launch)
            s.launch(list, "appendDigit", digits, 1, launch == 9 ? last : nullptr);
          ok(ze().Event.pfnHostSynchronize(last, forever));
          EXPECT_EQ(std::atomic_ref(*digits).load(), 111111111U);
        }
        ok(finish(list));
      },
      schedules[1]);
}

TEST(Seed, EachLaunchHasItsOwn) {
  expectClean(
      [](Session &s) {
        const auto list = s.immediateList();
        std::uint64_t *seeds = s.shared(16);
        s.launch(list, "storeSeed", seeds, 0);
        s.launch(list, "storeSeed", seeds + 1, 0);
        ok(finish(list));
        EXPECT_EQ(seeds[0], 5U);
        EXPECT_NE(seeds[1], 5U);
      },
      schedules[1]);
}

bool aKernelPolls() {
  const std::lock_guard guard(driverLock);
  return runtime().scheduler.busyStreams().front()->tasks.front().state == Task::State::Polling;
}

TEST(State, IsPrintedOnASignal) {
  expectExit(0,
             "command list 1: 2 pending\n    running: launch of awaitValue; signals event 1\n"
             "    queued:  launch of appendDigit; waits for event 1.*work-items.*end of state",
             [] {
               Session s;
               const auto list = s.immediateList();
               const auto event = s.event();
               std::uint64_t *flag = s.shared();
               s.launch(list, "awaitValue", flag, 1, event);
               s.launch(list, "appendDigit", flag, 1, nullptr, event);
               while (!aKernelPolls())
                 std::this_thread::sleep_for(1ms);
               raise(SIGQUIT);
               // Standard error is a file here.
               while (lseek(STDERR_FILENO, 0, SEEK_CUR) == 0)
                 std::this_thread::sleep_for(1ms);
               std::atomic_ref(*flag).store(1);
               ok(finish(list));
             });
}

} // namespace
} // namespace emu::test
