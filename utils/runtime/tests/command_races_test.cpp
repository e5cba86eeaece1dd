// Races between commands: one pair of twins for each way to order them, then random programs.
#include "tests/session.h"

#include <random>

namespace emu::test {
namespace {

const std::string unordered = "data-race: two commands touch the same bytes";

TEST(CommandRace, NamesBothCommands) {
  expectFinding(
      unordered +
          ".*command: launch in command list 1\n    kernel: writeBytes\n"
          "    work-item: .7, 0, 0.\n    submitted.*  access: 9-byte read of the source of a "
          "copy\n    command: copy in command list 1\n.*offset 7",
      [](Session &s, bool faulty) {
        const auto list = s.immediateList(false);
        char *memory = s.onDevice(32);
        s.launch(list, "writeBytes", memory, 8);
        copy(list, s.shared(16), memory + (faulty ? 7 : 8), 9);
      });
}

TEST(CommandRace, TheRowsOfTwoRegionsMayInterleave) {
  expectFinding(unordered, [](Session &s, bool faulty) {
    const auto list = s.immediateList(false);
    char *image = s.onDevice(64), source[64] = {};
    for (const std::uint32_t x : {0, faulty ? 3 : 4}) {
      const ze_copy_region_t box = {x, 0, 0, 4, 8, 0};
      ze().CommandList.pfnAppendMemoryCopyRegion(list, image, &box, 8, 0, source, &box, 8, 0,
                                                 nullptr, 0, nullptr);
    }
    finish(list);
  });
}

TEST(CommandRace, AtomicsRaceOnlyWithPlainAccesses) {
  expectFinding(unordered, [](Session &s, bool faulty) {
    const auto list = s.immediateList(false);
    char *memory = s.onDevice(4);
    s.launch(list, "addAtomically", memory, 4);
    s.launch(list, faulty ? "readBytes" : "addAtomically", memory, 4);
    finish(list);
  });
}

TEST(CommandRace, HavingFinishedIsNotHavingBeenWaitedFor) {
  expectFinding("data-race: memory is freed", [](Session &s, bool faulty) {
    const auto list = s.immediateList();
    std::uint64_t *memory = s.shared(), *done = s.shared();
    s.launch(list, "writeBytes", memory, 8);
    s.launch(list, "appendDigit", done, 1);
    while (std::atomic_ref(*done) == 0)
      sched_yield();
    if (!faulty)
      ze().Device.pfnSynchronize(s.device);
    s.release(memory);
    finish(list);
  });
}

TEST(CommandRace, PlantedFaultsAreFound) {
  for (const auto &[fault, inOrder] :
       {std::pair("in-order-flag-dropped", true), {"list-barrier-dropped", false}}) {
    const auto program = [inOrder](Session &s) {
      const auto list = s.immediateList(inOrder);
      char *memory = s.onDevice(4);
      s.launch(list, "writeBytes", memory, 4);
      if (!inOrder)
        ze().CommandList.pfnAppendBarrier(list, nullptr, 0, nullptr);
      s.launch(list, "readBytes", memory, 4);
      finish(list);
    };
    expectClean(program);
    expectExit(1, unordered,
               [&] {
                 Session s;
                 program(s);
               },
               {{"SYCL_EMU_INJECT", fault}});
  }
}

TEST(CommandRace, IsFoundAmongManyOtherCommands) {
  expectFinding(unordered, [](Session &s, bool faulty) {
    const auto list = s.immediateList(false);
    constexpr std::size_t count = 3000, gap = 1000;
    char *memory = s.onDevice(count);
    for (std::size_t i = 0; i < count; ++i)
      ze().CommandList.pfnAppendMemoryFill(list, memory + i - gap * (faulty && i == count - 1), "",
                                           1, 1, nullptr, 0, nullptr);
    finish(list);
  });
}

/// One call of a random program. Each step but a host wait signals an event of its own.
struct Step {
  enum Kind { Read, Write, Barrier, HostWaitsForEvent, HostWaitsForList } kind;
  std::size_t list, begin, size;
  std::optional<std::size_t> after; ///< An earlier step, whose event it waits for.

  bool isCommand() const { return kind <= Barrier; }
};

/// List 0 is in order, and the others are not.
constexpr std::size_t listCount = 3, programBytes = 12;

std::vector<Step> randomProgram(std::mt19937 &random) {
  std::vector<Step> steps;
  for (std::size_t length = 3 + random() % 10; steps.size() < length;) {
    constexpr Step::Kind kinds[] = {Step::Read,
                                    Step::Read,
                                    Step::Write,
                                    Step::Write,
                                    Step::Write,
                                    Step::Barrier,
                                    Step::Barrier,
                                    Step::HostWaitsForEvent,
                                    Step::HostWaitsForList};
    Step step = {kinds[random() % std::size(kinds)], random() % listCount, random() % 8,
                 1 + random() % 4};
    if (const std::size_t other = random() % (steps.size() + 1);
        other < steps.size() && steps[other].isCommand())
      step.after = other;
    if (step.after || step.kind != Step::HostWaitsForEvent)
      steps.push_back(step);
  }
  return steps;
}

/// The specification's rules as a graph, in which step i starts at node 2i and ends at node 2i+1.
bool modelRaces(const std::vector<Step> &steps) {
  const std::size_t nodes = 2 * steps.size();
  std::vector before(nodes, std::vector<bool>(nodes));
  for (std::size_t j = 0; j < steps.size(); ++j) {
    const Step &later = steps[j];
    before[2 * j][2 * j + 1] = true;
    for (std::size_t i = 0; i < j; ++i) {
      const Step &earlier = steps[i];
      const bool sameList = earlier.isCommand() && earlier.list == later.list;
      const bool awaited = later.after == i && later.kind != Step::HostWaitsForList;
      const bool listOrders = later.isCommand()
                                  ? later.list == 0 || earlier.kind == Step::Barrier ||
                                        (later.kind == Step::Barrier && !later.after)
                                  : later.kind == Step::HostWaitsForList;
      before[2 * i][2 * j] = sameList && later.isCommand();
      before[2 * i + 1][2 * j] = !earlier.isCommand() || awaited || (sameList && listOrders);
    }
  }
  for (std::size_t via = 0; via < nodes; ++via)
    for (std::size_t from = 0; from < nodes; ++from)
      for (std::size_t to = 0; to < nodes; ++to)
        before[from][to] = before[from][to] || (before[from][via] && before[via][to]);
  for (std::size_t j = 0; j < steps.size(); ++j)
    for (std::size_t i = 0; i < j; ++i) {
      const Step &a = steps[i], &b = steps[j];
      if (std::max(a.kind, b.kind) == Step::Write && a.begin < b.begin + b.size &&
          b.begin < a.begin + a.size && !before[2 * i + 1][2 * j])
        return true;
    }
  return false;
}

void play(const std::vector<Step> &steps) {
  Session s;
  const ze_command_list_handle_t lists[listCount] = {s.immediateList(), s.immediateList(false),
                                                     s.immediateList(false)};
  char *memory = s.onDevice(programBytes);
  std::vector<ze_event_handle_t> events;
  for (const Step &step : steps) {
    const auto list = lists[step.list];
    auto wait = step.after ? events[*step.after] : nullptr;
    const auto signal = events.emplace_back(s.event());
    if (step.kind == Step::HostWaitsForList)
      finish(list);
    else if (step.kind == Step::HostWaitsForEvent)
      ze().Event.pfnHostSynchronize(wait, forever);
    else if (step.kind == Step::Barrier)
      ze().CommandList.pfnAppendBarrier(list, signal, wait != nullptr, &wait);
    else if (step.kind == Step::Write && step.size % 2 == 0)
      ze().CommandList.pfnAppendMemoryFill(list, memory + step.begin, "", 1, step.size, signal,
                                           wait != nullptr, &wait);
    else
      s.launch(list, step.kind == Step::Read ? "readBytes" : "writeBytes", memory + step.begin,
               step.size, signal, wait);
  }
  for (const auto list : lists)
    finish(list);
}

TEST(CommandRace, AgreesWithABruteForceModelOnAnySchedule) {
  constexpr int programs = 400;
  int racing = 0;
  for (int seed = 0; seed < programs && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const std::vector<Step> steps = randomProgram(random);
    const bool races = modelRaces(steps);
    racing += races;
    expectExit(races, races ? unordered : "^$", [&] { play(steps); },
               {{"SYCL_EMU_SEED", seed % 2 ? std::to_string(seed) : ""}});
  }
  EXPECT_GT(racing, programs / 4);
  EXPECT_LT(racing, programs * 3 / 4);
}

} // namespace
} // namespace emu::test
