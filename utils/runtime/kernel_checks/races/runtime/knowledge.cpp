#include "kernel_checks/races/runtime/knowledge.h"

namespace emu::races {
namespace {

constexpr std::size_t levels = 3;

std::size_t levelOf(Scope scope) {
  return static_cast<std::size_t>(std::max(scope, Scope::Device)) -
         static_cast<std::size_t>(Scope::Device);
}

} // namespace

void Knowledge::reset() {
  std::ranges::fill(items, Item{});
  narrowSequences.clear();
  meetings.clear();
}

/// Where all atomics have one scope, nobody asks what was released to a narrower one.
std::size_t Knowledge::endOfLevels(Scope scope) const {
  return layout.hasNarrowScopes ? levels : levelOf(scope) + 1;
}

Clock Knowledge::release(std::uint64_t actor, std::uint32_t order) {
  Clock::Times own = time.now, group = time.lastBarrier;
  for (const Space space : spaces)
    if ((order & semantics::allMemory) && !(order & fenceBit(space)))
      own[space] = group[space] = 0;
  Clock clock(Clock::itemKey(actor >> layout.laneBits), own);
  if (group != Clock::Times{})
    clock.join({Clock::groupKey(layout.groupOf(actor)), group});
  clock.join(of(actor));
  return clock;
}

Clock &Knowledge::releasedAt(std::uint64_t address, ReleaseSequence &sequence, std::size_t level,
                             std::uint64_t actor) {
  if (level == 0)
    return sequence.clock;
  ReleaseSequence &narrow =
      narrowSequences[{address, level == 1 ? 0 : layout.subGroupOf(actor) + 1}];
  if (narrow.serial != sequence.serial)
    narrow = {{}, sequence.serial};
  return narrow.clock;
}

void Knowledge::readAtomic(std::uint64_t actor, std::uint64_t address, Scope scope,
                           std::uint32_t order) {
  const auto found = sequences.find(address);
  if (found == sequences.end())
    return;
  Item &item = itemOf(actor);
  for (std::size_t level = levelOf(scope); level < endOfLevels(scope); ++level)
    (order & semantics::acquiring ? item.known : item.seen[level])
        .join(releasedAt(address, found->second, level, actor));
}

void Knowledge::writeAtomic(std::uint64_t actor, std::uint64_t address, Scope scope,
                            std::uint32_t order, bool isUpdate) {
  if (const auto found = sequences.find(address); found != sequences.end() && !isUpdate)
    found->second = {{}, found->second.serial + 1};
  const Clock own = order & semantics::releasing ? release(actor, order) : Clock();
  // What was released to the device has left the work-item's caches, so even a barrier that fences
  // only local memory passes it on. DPC++'s reductions rely on that.
  if (!own.empty() && levelOf(scope) == 0)
    itemOf(actor).known = own;
  for (std::size_t level = levelOf(scope); level < endOfLevels(scope); ++level)
    if (const Clock &clock = own.empty() ? itemOf(actor).fenced[level] : own; !clock.empty())
      releasedAt(address, sequences[address], level, actor).join(clock);
}

void Knowledge::fence(std::uint64_t actor, Scope scope, std::uint32_t order) {
  Item &item = itemOf(actor);
  if (order & semantics::acquiring)
    for (std::size_t level = levelOf(scope); level < levels; ++level)
      item.known.join(std::exchange(item.seen[level], {}));
  if (!(order & semantics::releasing))
    return;
  const Clock own = release(actor, order);
  for (std::size_t level = levelOf(scope); level < levels; ++level)
    item.fenced[level].join(own);
}

Clock &Knowledge::meeting(std::uint64_t actor, Scope participants, std::uint32_t barrier) {
  if (barrier != noBarrier)
    return meetings[barrier];
  // Nobody gets two phases ahead of another, so two clocks can take turns.
  const bool phase = itemOf(actor).phase[levelOf(participants)];
  // All work-groups share these, and no atomic has such an address.
  if (participants == Scope::Device)
    return sequences[phase].clock;
  const std::uint64_t who = participants == Scope::WorkGroup ? 1 : 2 + layout.subGroupOf(actor);
  return meetings[who << 32 | phase];
}

void Knowledge::arrive(std::uint64_t actor, Scope participants, std::uint32_t barrier,
                       std::uint32_t order) {
  meeting(actor, participants, barrier)
      .join(release(actor, participants == Scope::WorkGroup ? order : semantics::full));
}

void Knowledge::wait(std::uint64_t actor, Scope participants, std::uint32_t barrier,
                     bool inLockStep) {
  Item &item = itemOf(actor);
  item.known.join(meeting(actor, participants, barrier));
  if (participants != Scope::SubGroup || !inLockStep)
    item.phase[levelOf(participants)] ^= true;
}

void Knowledge::passBarrier(std::uint64_t group, bool fencesDevice) {
  Clock all, last;
  for (Item &item : items) {
    // Most still know just what the last barrier told them.
    if (!item.known.isCopyOf(last))
      all.join(last = item.known);
    if (fencesDevice)
      all.join(std::exchange(item.seen[0], {}));
  }
  Clock released;
  if (fencesDevice) {
    released = Clock(Clock::groupKey(group), time.lastBarrier);
    released.join(all);
  }
  for (Item &item : items) {
    item.known = all;
    item.fenced[0].join(released);
  }
}

} // namespace emu::races
