// Each event takes a free slot of a pool with room for it, and every event and pool that is created
// is destroyed, whether or not the adapter caches events (Level Zero, "Events"). The counts lie on
// each side of the adapters' pool size of 256. Launches whose events nobody keeps must not pile
// events up.
//
// REQUIRES: level_zero, level_zero_dev_kit
// RUN: %{build-traced} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/lifetimes.hpp"
#include "Inputs/programs.hpp"

#include <set>

void holdEvents(std::size_t count) {
  sycl::queue queue = makeQueue();
  std::vector<sycl::event> events;
  while (events.size() < count)
    events.push_back(launchEmpty(queue));
  queue.wait_and_throw();
}

void checkSlots(suite::Case &c, const Trace &trace) {
  using Slot = std::pair<const void *, std::uint64_t>;
  std::map<const void *, std::uint64_t> poolSizes;
  std::map<const void *, Slot> slotOf;
  std::set<Slot> taken;
  for (const Call &call : trace.calls) {
    const std::string_view name = call.succeeded() ? call.name : "";
    if (name == "zeEventPoolCreate") {
      poolSizes[call.subject] = call.number;
    } else if (name == "zeEventCreate") {
      const std::string slot = "slot " + std::to_string(call.number);
      c.check(slot + " within its pool", call.number < poolSizes[call.owner]);
      slotOf[call.subject] = {call.owner, call.number};
      c.check(slot + " free", taken.insert(slotOf[call.subject]).second);
    } else if (name == "zeEventDestroy") {
      taken.erase(slotOf[call.subject]);
    }
  }
}

void checkBalance(suite::Case &c, const Trace &trace, std::size_t held) {
  Lifetimes lifetimes(trace);
  c.check("an event for each launch", lifetimes.tallies["Event"].mostAlive >= held);
  for (const std::string kind : {"Event", "EventPool"})
    c.equal("ze" + kind + "Destroy calls", lifetimes.tallies[kind].destroyed,
            lifetimes.tallies[kind].created);
  checkSlots(c, trace);
}

constexpr std::size_t manyLaunches = 6000, launchesInFlight = 100, mostEvents = 2000;

/// Waiting for the whole queue would give the adapter a chance to tidy up, so the host only keeps
/// pace with the device.
void launchMany(bool inOrder) {
  sycl::queue queue = makeQueue(inOrder);
  for (std::size_t launch = 1; launch <= manyLaunches; ++launch)
    if (sycl::event event = launchEmpty(queue); launch % launchesInFlight == 0)
      event.wait_and_throw();
  queue.wait_and_throw();
}

void checkBounded(suite::Case &c, const Trace &trace) {
  c.equal("launches", trace.launches().size(), manyLaunches);
  if (const std::size_t alive = Lifetimes(trace).tallies["Event"].mostAlive; alive > mostEvents)
    c.fail(std::to_string(alive) + " events were alive at once");
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  const std::pair<std::string, Environment> cachings[] = {
      {"cached", {}}, {"uncached", {{"UR_L0_DISABLE_EVENTS_CACHING", "1"}}}};
  for (const auto &[caching, environment] : cachings)
    for (const std::size_t count : {1, 255, 256, 257, 513})
      runObserved(
          cases, caching + "/" + std::to_string(count), environment,
          [=](Trace &) { holdEvents(count); },
          [=](suite::Case &c, const Trace &trace) { checkBalance(c, trace, count); });
  for (const auto &[lists, environment] : listKinds)
    for (const auto &order : queueKinds)
      runObserved(
          cases, "bounded/" + lists + "/" + order.first, environment,
          [&](Trace &) { launchMany(order.second); }, checkBounded);
  return cases.finish();
}
