// Without clocks, an access carries all that orders it, and can wait in a log. With clocks, the
// logs are absorbed before anyone's knowledge changes.
#include "kernel_checks/races/runtime/recorder.h"

namespace emu::races {

void Recorder::absorbContested() {
  closeAll();
  const Knowledge *known = knowledge ? &*knowledge : nullptr;
  if (!contested.runs.empty())
    detector.absorbContested(contested, known);
  localExaminer.absorb(local, known);
  contested.clear();
  local.clear();
  if (told.contested > 0) {
    detector.spent.contested -= std::exchange(told.contested, 0);
    detector.spent.loose -= std::exchange(told.loose, 0);
  }
  spent.contested = spent.loose = 0;
}

/// No run may be open. In the other spaces the time only takes in the threads' steps.
void Recorder::advanceTime(std::uint32_t spaceBits) {
  std::uint64_t mostSteps = 0;
  for (std::uint32_t &step : steps)
    mostSteps = std::max<std::uint64_t>(mostSteps, std::exchange(step, 0));
  for (const Space space : spaces)
    time.now[space] = std::min<std::uint64_t>(
        time.now[space] + mostSteps + ((spaceBits & fenceBit(space)) != 0), layout.endOfTime);
}

void Recorder::concludeLocal() {
  if (!local.runs.empty())
    localExaminer.conclude({&local, 1});
  local.clear();
  localExaminer.shadow.clear();
}

void Recorder::start(std::uint64_t group) {
  state.firstActor = group << layout.groupShift;
  state.fences = 0;
  time = {};
  std::ranges::fill(steps, 0);
  if (knowledge)
    knowledge->reset();
}

void Recorder::passBarrier() {
  const std::uint32_t fences = std::exchange(state.fences, 0);
  if (!(fences & semantics::allMemory))
    return;
  if (knowledge)
    absorbContested();
  closeAll();
  advanceTime(fences);
  for (const Space space : spaces)
    if (fences & fenceBit(space))
      time.lastBarrier[space] = time.now[space];
  if (fences & semantics::localMemory)
    concludeLocal();
  if (knowledge)
    knowledge->passBarrier(layout.groupOf(state.firstActor), fences & wideFence);
}

void Recorder::finish() {
  if (knowledge)
    absorbContested();
  // Otherwise the runs may go on in the next work-group.
  if (time.now != Clock::Times{} || shape.localMemory.size() > 0) {
    closeAll();
    concludeLocal();
  }
}

Races Recorder::retire() {
  closeAll();
  finish();
  detector.adopt(std::move(inputs), std::move(contested));
  return std::move(localExaminer.shadow.races);
}

void Recorder::lockAtomics() {
  if (!atomicsLock)
    atomicsLock.lock();
}

void Recorder::unlockAtomics() {
  if (atomicsLock)
    atomicsLock.unlock();
}

void Recorder::atomic(std::uint32_t site, std::uint64_t actorInGroup, std::uint64_t address,
                      std::uint32_t order, bool reads, bool writes) {
  const Region region = regionOf(address);
  if (region == Region::Private)
    return;
  absorbContested();
  if (detector.aliases)
    detector.aliases->forEachPart(address, address + 1,
                                  [&](auto, auto, auto shift) { address += shift; });
  const Run run = newRun(site, actorInGroup, address, region);
  const bool isLocal = region == Region::Local;
  const Scope scope = std::max(layout.site(site).scope, isLocal ? Scope::WorkGroup : Scope::Device);
  if (reads)
    knowledge->readAtomic(run.actor, address, scope, order);
  (isLocal ? localExaminer : detector.examiner)
      .shadow.add(run, address, run.actor, nullptr, &knowledge->of(run.actor));
  if (!writes)
    return;
  if (order & semantics::releasing)
    advanceTime(semantics::allMemory);
  knowledge->writeAtomic(run.actor, address, scope, order, reads);
}

void Recorder::fence(std::uint64_t actor, Scope scope, std::uint32_t order) {
  absorbContested();
  advanceTime(semantics::allMemory);
  knowledge->fence(state.firstActor + actor, scope, order);
}

/// Work-groups on other host threads take part in a meeting of the whole device.
std::unique_lock<std::recursive_mutex> Recorder::lockFor(Scope participants) {
  return participants == Scope::Device ? std::unique_lock(detector.mutex)
                                       : std::unique_lock<std::recursive_mutex>();
}

void Recorder::arrive(std::uint64_t actor, Scope participants, std::uint32_t barrier,
                      std::uint32_t order) {
  absorbContested();
  advanceTime(semantics::allMemory);
  const std::unique_lock lock = lockFor(participants);
  knowledge->arrive(state.firstActor + actor, participants, barrier, order);
}

void Recorder::wait(std::uint64_t actor, Scope participants, std::uint32_t barrier) {
  absorbContested();
  const std::unique_lock lock = lockFor(participants);
  knowledge->wait(state.firstActor + actor, participants, barrier, shape.width > 1);
}

} // namespace emu::races
