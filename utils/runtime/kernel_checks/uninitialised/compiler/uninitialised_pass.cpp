// Gives shadows to the values and memory that need them, and tests them where they are used.
#include "compiler/cpu/check_pass.h"
#include "compiler/cpu/lanes.h"
#include "compiler/debug/source_names.h"
#include "kernel_checks/uninitialised/compiler/shadow_memory.h"
#include "kernel_checks/uninitialised/compiler/sources.h"
#include "kernel_checks/uninitialised/compiler/tags.h"
#include "kernel_checks/uninitialised/compiler/uses.h"

#include <llvm/ADT/PostOrderIterator.h>

using namespace llvm;

namespace emu::uninitialised {
namespace {

enum Operand : std::uint8_t { SiteIndex, HowUsed, Tags, Item };

std::vector<Instruction *> inDominanceOrder(Function &function) {
  std::vector<Instruction *> order;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    append_range(order, make_pointer_range(*block));
  return order;
}

class Instrumenter {
public:
  explicit Instrumenter(Kernel &kernel)
      : kernel(kernel), order(inDominanceOrder(*kernel.body)), regions(kernel),
        taint(kernel, regions, order), values(kernel, taint),
        memory(kernel, regions, taint, values) {}

  void run() {
    for (Instruction *instruction : order) {
      checkUses(*instruction);
      if (!accessedPointers(*instruction).empty()) {
        memory.follow(*instruction);
        noteWrite(*instruction);
      } else if (primitiveOf(instruction) == Primitive::StackVariable) {
        memory.clear(cast<CallInst>(*instruction));
      } else if (taint.needsShadow(instruction)) {
        if (is_contained({Primitive::Undefined, Primitive::MaskedLanes}, primitiveOf(instruction)))
          tagOrigin(cast<CallInst>(*instruction));
        else
          values.derive(*instruction);
      }
    }
    values.completePhis();
    if (taint.needsShadow(Region{Region::Local}))
      note({Fact::ReadsLocalShadow});
  }

private:
  void note(const Fact &fact) {
    std::vector<std::uint64_t> &facts = kernel.code.factsOf(CheckId::Uninitialised);
    if (const auto word = std::bit_cast<std::uint64_t>(fact); !is_contained(facts, word))
      facts.push_back(word);
  }

  void noteWrite(Instruction &access) {
    const Region target = regions.of(*accessedPointers(access).back());
    if (isa<LoadInst>(access))
      return;
    if (target.kind == Region::Argument)
      note({taint.spoils(access) ? Fact::SpoilsArgument : Fact::WritesArgument, 0,
            target.argumentOffset});
    else if (target.kind == Region::Unknown && taint.spoils(access))
      note({Fact::SpoilsOtherMemory});
  }

  /// The copies that inlining and unrolling make of a place share its site.
  std::pair<std::uint32_t, bool> siteAt(const DebugLoc &line, std::uint64_t privateBytes,
                                        const Value *identity, const std::string &variable = "") {
    const std::uint32_t site = kernel.addSite(
        {.kind = SiteKind::Other, .privateBytes = privateBytes, .variable = variable}, line);
    const auto [entry, isNew] =
        sites.try_emplace({kernel.code.sites[site].line + variable, privateBytes, identity}, site);
    if (!isNew)
      kernel.code.sites.pop_back();
    return {entry->second, isNew};
  }

  void tagOrigin(CallInst &source) {
    const bool isLanes = primitiveOf(&source) == Primitive::MaskedLanes;
    const auto [site, isNew] =
        siteAt(source.getDebugLoc(), isLanes ? 0 : constantOperand(source, 0), nullptr,
               sourceNameOf(source));
    if (isNew) {
      tagOfSite[site] =
          isLanes ? maskedLaneTags.tagOf(laneOrigins++) : privateTags.tagOf(privateOrigins++);
      note({Fact::Origin, tagOfSite[site], site});
    }
    Emitter emit(kernel, source.getNextNode());
    const Expr tags = repeated(emit, shadowType(source.getType()), tagOfSite[site]);
    values.setTags(&source,
                   isSource(&source)
                       ? tags
                       : tags & nonZeroBytes(values.tagsToUse(emit, source.getArgOperand(0))));
  }

  void check(Emitter &emit, const Expr &tags, UseKind kind, const Instruction &place) {
    // An ESIMD instruction is many accesses, and its address would be reported for each.
    const std::uint32_t site = siteAt(place.getDebugLoc(), 0, kernel.body).first;
    const bool fitsWord = tags.type()->isIntegerTy() && tags.bits() <= 64;
    emitCheck(emit, CheckId::Uninitialised, emit.getVoidTy(),
              {emit.int32(site), emit.int32(static_cast<std::uint32_t>(kind)),
               emit.CreateFreeze(fitsWord ? tags : anyTag(tags)), emit.localIndex().resized(32)});
  }

  void checkUses(Instruction &instruction) {
    Emitter emit(kernel, &instruction);
    for (const OperandUse &use : usesBy(instruction))
      if (taint.needsShadow(use.value))
        check(emit, values.tagsToUse(emit, use.value), use.kind, instruction);
    if (Value *stored = taint.storedOutcome(instruction)) {
      const Instruction &decider = *taint.comparisonBehind(stored);
      check(emit, values.outcomeOf(emit, stored),
            isa<CmpInst>(decider) ? UseKind::Comparison : UseKind::Divisor, decider);
    }
  }

  Kernel &kernel;
  const std::vector<Instruction *> order;
  const Regions regions;
  const Taint taint;
  ShadowValues values;
  ShadowMemory memory;
  std::map<std::tuple<std::string, std::uint64_t, const Value *>, std::uint32_t> sites;
  std::map<std::uint32_t, std::uint8_t> tagOfSite;
  unsigned laneOrigins = 0, privateOrigins = 0;
};

void instrument(Kernel &kernel, const Marks &) {
  Instrumenter(kernel).run();
  lowerSources(kernel);
}

bool isProven(const Kernel &, const CallInst &check) {
  const auto *tags = dyn_cast<Constant>(check.getArgOperand(Tags));
  return tags && tags->isNullValue();
}

Value *widen(LaneEmitter &emit, CallInst &check, Value *mask) {
  const Expr tagged = emit.among(mask, emit.vectorOf(check.getArgOperand(Tags)).isNot(0));
  emit.rarely(emit.anyLane(tagged), [&] { emit.emitLaneByLane(check, tagged); });
  return nullptr;
}

Value *lower(Emitter &emit, CallInst &check) {
  const auto operand = [&](Operand i) { return emit(check.getArgOperand(i)); };
  emit.rarely(operand(Tags).isNot(0), [&] {
    callHook(emit, "emu_use_uninitialised", emit.getVoidTy(),
             {operand(SiteIndex), operand(HowUsed), operand(Tags).resized(64), operand(Item)});
  });
  return nullptr;
}

} // namespace

extern const CheckPass pass = {.id = CheckId::Uninitialised,
                               .beforeInlining = markSources,
                               .instrument = instrument,
                               .isProven = isProven,
                               .widen = widen,
                               .lower = lower};

} // namespace emu::uninitialised
