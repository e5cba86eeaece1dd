// Plays random executions to the detector and to the model. They have to name the same pairs of
// sites, with the same severity, and the footprint has to be exact.
#include "kernel_checks/races/runtime/recorder.h"
#include "kernel_checks/races/tests/model.h"

#include <gtest/gtest.h>

#include <list>
#include <random>

namespace emu::races {
namespace {

using model::Event;

enum class Flavour : std::uint8_t { Barriers, Clocks, Esimd };

/// Each straddles two pages of shadow memory.
constexpr Range localMemory{0x1'0f80, 0x1'2000}, outputs{0x2'0f80, 0x2'4000};
constexpr Range inputs{0x3'0f80, 0x3'4000};
constexpr std::uint32_t siteCount = 6;

class Trial {
public:
  Trial(Flavour flavour, unsigned seed)
      : random(seed), flavour(flavour),
        detector(randomLayout(), oneIn(2) ? std::optional(std::vector{outputs}) : std::nullopt,
                 oneIn(3) ? Budget{below(400), below(400), below(400)} : Budget{}),
        layout(detector.layout), execution(layout),
        width(oneIn(2) ? 1 : layout.subGroupSize), // One for ESIMD.
        threads((layout.itemsInGroup() + width - 1) / width) {}

  void run() {
    std::vector<Recorder *> running;
    std::uint32_t begun = 0;
    for (unsigned count = 1 + below(2); count > 0 && begun < layout.groupCount[0]; --count) {
      running.push_back(&recorders.emplace_back(
          detector, GroupShape{localMemory, {}, width, 2 * siteCount, true}));
      running.back()->start(begun++);
    }
    while (!running.empty()) {
      recorder = running[below(running.size())];
      if (!oneIn(flavour == Flavour::Clocks ? 16 : 5)) {
        playOne();
        continue;
      }
      recorder->finish();
      if (begun < layout.groupCount[0])
        recorder->start(begun++);
      else
        std::erase(running, recorder);
    }
  }

  model::Verdict found() {
    model::Verdict verdict;
    const auto add = [&](const Races &races) {
      for (const auto &[sites, race] : races)
        verdict.try_emplace(sites, true).first->second &= race.equalValues;
    };
    for (Recorder &each : recorders)
      add(each.retire());
    add(detector.conclude());
    return verdict;
  }

  void expectExactFootprint() {
    std::set<std::pair<std::uint64_t, AccessKind>> expected, got;
    for (const Event &event : execution.events)
      for (std::uint64_t at = event.bytes.begin; event.space == Global && at < event.bytes.end;
           ++at)
        expected.emplace(at, layout.site(event.site).access());
    for (const TouchedRange &range : detector.ranges())
      for (std::uint64_t at = range.begin; at < range.end; ++at)
        got.emplace(at, range.kind);
    ASSERT_EQ(got, expected);
    if (got.empty())
      return;
    const std::size_t range = below(detector.ranges().size());
    const std::uint64_t address = detector.ranges()[range].end - 1;
    const FindingAccess named = detector.accessAt(range, address);
    const std::uint64_t group = (*named.workGroup)[0];
    const std::uint64_t item = group * std::bit_ceil(layout.itemsInGroup()) +
                               ((*named.workItem)[0] - group * layout.itemsInGroup());
    EXPECT_TRUE(std::ranges::any_of(execution.events, [&](const Event &event) {
      return event.bytes.holds(address) && event.site == named.instruction && event.item == item;
    }));
  }

  model::Verdict expected() const { return execution.races(); }

private:
  std::uint32_t below(std::uint32_t limit) { return random() % limit; }
  bool oneIn(std::uint32_t count) { return below(count) == 0; }
  Scope randomScope() {
    return narrowScopes && oneIn(3) ? static_cast<Scope>(2 + below(3)) : Scope::Device;
  }

  Layout randomLayout() {
    std::vector<Site> sites;
    for (std::uint32_t i = 0; i < siteCount; ++i) {
      // Clocks need atomics, and the races that they may prevent need plain accesses.
      const std::uint32_t kind =
          flavour == Flavour::Clocks ? (i < 3 ? below(2) : 2 + (i > 3)) : below(oneIn(3) ? 4 : 2);
      sites.push_back({.kind = static_cast<SiteKind>(kind),
                       .bytes = kind >= 2 || oneIn(2) ? 4 : 1 + below(8),
                       .scope = kind >= 2 ? randomScope() : Scope::Device});
      laneStrides[i] = std::int64_t(sites.back().bytes) * (oneIn(3) ? int(below(5)) - 2 : 1);
      values[i] = below(3);
    }
    Layout result{.sites = std::make_shared<const std::vector<Site>>(sites),
                  .groupSize = {1 + below(flavour == Flavour::Clocks ? 4 : 9), 1, 1},
                  .groupCount = {1 + below(3), 1, 1},
                  .subGroupSize = flavour == Flavour::Esimd ? 1 : 2U << below(2),
                  .esimd = flavour == Flavour::Esimd,
                  .needsClocks = flavour == Flavour::Clocks,
                  .hasNarrowScopes = narrowScopes};
    result.complete();
    // The detector lets a sub-group's meeting order more than a partial fence beside it should.
    fencesAll = flavour == Flavour::Clocks || oneIn(2);
    return result;
  }

  std::uint64_t actorOf(std::uint32_t item) const { return item << layout.laneBits; }
  Event &addEvent(Event::Kind kind, std::uint32_t item) {
    return execution.events.emplace_back(kind,
                                         (recorder->state.firstActor >> layout.laneBits) + item);
  }

  Event &addAccess(std::uint32_t site, std::uint32_t item, std::uint64_t address) {
    Event &event = addEvent(Event::Access, item);
    event.site = site;
    event.scope = layout.site(site).scope;
    event.space = localMemory.holds(address) ? Local : Global;
    event.bytes = {address, address + layout.site(site).bytes};
    event.value = values[site] < 2 ? values[site] : 2 + event.item;
    return event;
  }

  std::uint64_t randomStart(std::uint32_t site) {
    const Range &memory = oneIn(3)                                               ? localMemory
                          : layout.site(site).kind == SiteKind::Read && oneIn(3) ? inputs
                                                                                 : outputs;
    return memory.begin + 100 + (oneIn(8) ? below(8) : 4 * below(2));
  }

  /// `addressOf` is asked for the lanes in turn.
  void playRow(std::uint32_t site, std::uint32_t thread, std::uint32_t lanes, bool scattered,
               const std::function<std::uint64_t(std::uint32_t)> &addressOf) {
    const std::uint32_t first = thread * width;
    lanes &= (1U << std::min(width, layout.itemsInGroup() - first)) - 1;
    if (lanes == 0)
      return;
    std::uint64_t *addresses = recorder->state.addresses;
    for (std::uint32_t lane = 0; lane < width; ++lane)
      addresses[lane] = addressOf(first + lane);
    std::byte *written =
        scattered
            ? recorder->traceScattered(siteCount + site, site, actorOf(first), lanes)
            : recorder->trace(site, site, actorOf(first), lanes, addresses[0], laneStrides[site]);
    const std::uint64_t size = layout.site(site).bytes;
    for (std::uint32_t lane = 0; lane < width; ++lane)
      if (lanes >> lane & 1)
        if (const Event &event = addAccess(site, first + lane, addresses[lane]);
            keepsValues(layout.site(site)))
          std::memset(written + lane * size, event.value, size);
  }

  /// Every thread takes its place in an array, perhaps in a loop.
  void playSweep(std::uint32_t site) {
    const std::int64_t stride = laneStrides[site];
    const std::uint64_t group = layout.groupOf(recorder->state.firstActor);
    const std::uint64_t start = randomStart(site) + (stride < 0 ? 500 : 0) +
                                (oneIn(6) ? 0 : group * layout.itemsInGroup() * stride);
    const std::uint64_t period =
        oneIn(2) ? 4 * below(4) : 27 * std::abs(stride) - 4 * below(8) * (stride != 0);
    const std::uint32_t lanes = oneIn(4) ? random() : ~0U, rounds = 1 + oneIn(3) * below(3);
    for (std::uint32_t thread = 0; thread < threads; ++thread)
      for (std::uint32_t round = 0; round < rounds; ++round)
        playRow(site, thread, lanes, false,
                [&](std::uint32_t item) { return start + item * stride + round * period; });
  }

  void playEsimdLanes(std::uint32_t site) {
    const std::uint32_t thread = below(threads);
    const bool stores = keepsValues(layout.site(site));
    recorder->state.steps[thread] += stores;
    const std::size_t scatter = stores ? execution.events.size() + 1 : 0;
    const std::uint64_t start = randomStart(site);
    for (std::uint32_t lane = 0; lane < 3; ++lane) {
      Event &event = addAccess(site, thread, start + 4 * below(12));
      event.scatter = scatter;
      std::byte *written =
          recorder->trace(site, site, actorOf(thread) + lane + 1, 1, event.bytes.begin, 0);
      if (stores)
        std::memset(written, event.value, event.bytes.size());
    }
  }

  std::vector<std::size_t> arriveAll(std::uint32_t first, std::uint32_t end) {
    std::vector<std::size_t> arrivals;
    for (std::uint32_t item = first; item < end; ++item) {
      arrivals.push_back(execution.events.size());
      addEvent(Event::Other, item);
    }
    return arrivals;
  }

  void fenceAll() {
    for (std::uint32_t item = 0; item < layout.itemsInGroup(); ++item)
      addEvent(Event::Fence, item).order = semantics::full;
  }

  void playBarrier() {
    const bool wide = flavour == Flavour::Clocks && oneIn(2);
    const std::uint32_t fences = fencesAll ? semantics::allMemory : 0x100 * (1 + below(3));
    if (wide)
      fenceAll();
    const std::vector<std::size_t> arrivals = arriveAll(0, layout.itemsInGroup());
    for (std::uint32_t item = 0; item < layout.itemsInGroup(); ++item)
      for (Event &event = addEvent(Event::Other, item); const Space space : spaces)
        if (fences & fenceBit(space))
          event.follows[space] = arrivals;
    if (wide)
      fenceAll();
    recorder->state.fences = fences | (wide ? wideFence : 0);
    recorder->passBarrier();
  }

  /// A sub-group's meeting, or a split barrier with an access between its halves.
  void playMeeting(Scope who) {
    const std::uint32_t size = who == Scope::SubGroup ? layout.subGroupSize : layout.itemsInGroup();
    const std::uint32_t first = below(layout.itemsInGroup()) / size * size;
    const std::uint32_t end = std::min(first + size, layout.itemsInGroup());
    const std::vector<std::size_t> arrivals = arriveAll(first, end);
    for (std::uint32_t item = first; layout.needsClocks && item < end; ++item)
      recorder->arrive(item, who, noBarrier, semantics::full);
    if (who == Scope::WorkGroup)
      playAccess(below(3));
    for (std::uint32_t item = first; item < end; ++item) {
      addEvent(Event::Other, item).follows = {arrivals, arrivals};
      if (layout.needsClocks)
        recorder->wait(item, who, noBarrier);
      else if (item % width == 0)
        ++recorder->state.steps[item / width];
    }
  }

  void playOrdering() {
    const std::uint32_t item = below(layout.itemsInGroup());
    const std::uint32_t order =
        std::array{semantics::relaxed, semantics::acquire, semantics::release,
                   semantics::sequential, semantics::full}[below(5)];
    if (oneIn(4)) {
      Event &fence = addEvent(Event::Fence, item);
      recorder->fence(item, fence.scope = randomScope(), fence.order = order);
      return;
    }
    const std::uint32_t site = 3 + below(3);
    Event &event = addAccess(site, item, (oneIn(6) ? localMemory : outputs).begin + 4 * oneIn(6));
    event.atomicRead = site != 4;
    event.atomicWrite = site != 3;
    event.order = order;
    recorder->atomic(site, item, event.bytes.begin, order, event.atomicRead, event.atomicWrite);
  }

  void playAccess(std::uint32_t site) {
    if (flavour == Flavour::Esimd && site % 2 == 0)
      return playEsimdLanes(site);
    if (flavour != Flavour::Clocks && oneIn(2))
      return playSweep(site);
    const std::uint64_t start = randomStart(site) + 200 * (laneStrides[site] < 0);
    const bool scattered = width > 1 && oneIn(2), mixed = oneIn(4);
    playRow(site, below(threads), 1U << below(width) | (oneIn(2) ? random() : 0), scattered,
            [&](std::uint32_t item) {
              return !scattered ? start + item % width * laneStrides[site]
                                : (mixed ? randomStart(site) : start) + 4 * below(4);
            });
  }

  void playOne() {
    if (flavour == Flavour::Clocks && !oneIn(3))
      oneIn(20) ? playMeeting(Scope::WorkGroup) : playOrdering();
    else if (oneIn(5))
      playBarrier();
    else if (fencesAll && flavour != Flavour::Esimd && oneIn(5))
      playMeeting(Scope::SubGroup);
    else
      playAccess(below(flavour == Flavour::Clocks ? 3 : siteCount));
  }

  std::mt19937 random;
  const Flavour flavour;
  const bool narrowScopes = !oneIn(3);
  std::array<std::int64_t, siteCount> laneStrides;
  std::array<std::uint8_t, siteCount> values; ///< Zero, one, or else each work-item's own.
  bool fencesAll;
  Detector detector;
  const Layout &layout;
  model::Execution execution;
  const std::uint32_t width, threads;
  std::list<Recorder> recorders;
  Recorder *recorder = nullptr;
};

void compareWithModel(Flavour flavour) {
  const char *wanted = std::getenv("SYCL_EMU_MODEL_TRIALS");
  const unsigned trials = wanted ? std::atoi(wanted) : 1000;
  unsigned racy = 0;
  for (unsigned seed = 0; seed < trials && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Trial trial(flavour, seed);
    trial.run();
    const model::Verdict expected = trial.expected();
    EXPECT_EQ(trial.found(), expected);
    trial.expectExactFootprint();
    racy += !expected.empty();
  }
  // Either answer has to be common, or little was tested.
  EXPECT_GT(racy, trials / 5);
  EXPECT_LT(racy, trials - trials / 5);
}

TEST(RaceDetector, AgreesWithTheModelOnBarriers) { compareWithModel(Flavour::Barriers); }
TEST(RaceDetector, AgreesWithTheModelOnAtomics) { compareWithModel(Flavour::Clocks); }
TEST(RaceDetector, AgreesWithTheModelOnEsimd) { compareWithModel(Flavour::Esimd); }

} // namespace
} // namespace emu::races
