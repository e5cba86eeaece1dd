// Wherever a work-item needs others of its sub-group, it meets all of them, and each says where it
// is. Those that are earliest in the program go on, and the others meet again. Work-items therefore
// part and join as the lanes of a vector do, and all pass the same number of barriers.
#include "compiler/lowering/reconvergence.h"

#include "compiler/emitter.h"
#include "compiler/lowering/atomics.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace emu {
namespace {

/// Whether a work-item might wait on memory. Lock-step could then keep out the one that it awaits.
bool mayPoll(const Kernel &kernel) {
  return any_of(instructions(kernel.body), [](const Instruction &access) {
    return (access.isAtomic() || access.isVolatile()) && !access.use_empty();
  });
}

/// Each block after all that can run before it in one iteration, and each loop in one piece.
std::vector<BasicBlock *> inProgramOrder(Function &function, const LoopInfo &loops) {
  DenseMap<const Loop *, std::vector<BasicBlock *>> members;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    members[loops[block]].push_back(block);
    if (loops.isLoopHeader(block))
      members[loops[block]->getParentLoop()].push_back(block);
  }
  std::vector<BasicBlock *> order;
  const std::function<void(const Loop *)> add = [&](const Loop *loop) {
    for (BasicBlock *block : members.at(loop))
      if (loops[block] == loop)
        order.push_back(block);
      else
        add(loops[block]);
  };
  add(nullptr);
  return order;
}

/// In program order.
std::vector<Instruction *> meetingPlaces(Kernel &kernel) {
  const bool polls = mayPoll(kernel);
  const auto needsOthers = [&](const Instruction &instruction) {
    if (const auto *fence = dyn_cast<FenceInst>(&instruction))
      return !polls || isPartialBarrier(*fence);
    return is_contained({Primitive::Barrier, Primitive::SubGroupBarrier, Primitive::Shuffle,
                         Primitive::Ballot, Primitive::Call},
                        primitiveOf(&instruction));
  };
  const DominatorTree dominators(*kernel.body);
  const LoopInfo loops(dominators);
  // None starts the next iteration of such a loop before the others have finished this one.
  SmallPtrSet<const Instruction *, 8> backEdges;
  for (const Instruction &instruction : instructions(kernel.body))
    if (needsOthers(instruction))
      for (const Loop *loop = loops[instruction.getParent()]; loop; loop = loop->getParentLoop())
        backEdges.insert(loop->getLoopLatch()->getTerminator());
  std::vector<Instruction *> places;
  for (BasicBlock *block : inProgramOrder(*kernel.body, loops))
    for (Instruction &instruction : *block)
      if (needsOthers(instruction) || backEdges.contains(&instruction))
        places.push_back(&instruction);
  return places;
}

class Meetings {
public:
  explicit Meetings(Kernel &kernel) : kernel(kernel), hasCalls(hasSubroutines(kernel)) {
    Emitter emit(kernel, &kernel.body->getEntryBlock().front());
    row = emit.variableWith(emit.int64(0));
  }

  void lower(Instruction &place, std::uint32_t position) {
    Emitter emit(kernel, &place);
    Expr rank = emit.int64(position);
    // A callee comes before the rest of its caller.
    if (hasCalls)
      rank = rank - (emit.primitive(Primitive::FrameOffset, emit.getInt64Ty()) << 32);
    const std::optional<Primitive> primitive = primitiveOf(&place);
    if (primitive == Primitive::Ballot) {
      // A branch, so that an uninitialised vote is reported as one.
      AllocaInst *vote = emit.variableWith(emit.int32(0));
      emit.onlyIf(place.getOperand(0), [&] { emit.CreateStore(emit.int32(1), vote); });
      const Expr present = meet(emit, rank, emit.read(vote));
      replace(&place, present & lanesWhere(emit, [&](const Expr &lane) {
                        return valueOf(emit, lane).isNot(0);
                      }));
    } else if (primitive == Primitive::Shuffle) {
      const Expr present = meet(emit, rank, place.getOperand(1));
      if (!kernel.hasPartialGroups)
        emit.expectWholeSubGroup(place.getOperand(0), present);
      replace(&place, valueOf(emit, emit(place.getOperand(2)).resized(64)));
    } else if (const Expr present = meet(emit, rank); primitive == Primitive::SubGroupBarrier) {
      emit.expectWholeSubGroup(place.getOperand(0), present);
      place.eraseFromParent();
    }
  }

  /// Returns a bit for each work-item that goes on with this one.
  Expr meet(Emitter &emit, const Expr &rank, Value *value = nullptr) {
    const Expr own = emit.subGroupLocalId();
    AllocaInst *present = emit.variable(emit.getInt32Ty());
    emit.repeat([&] {
      // Two rows take turns, so that one barrier both publishes a value and protects the last one.
      emit.CreateStore(emit.read(row) ^ maxGroupSize, row);
      emit.storeInternal(rank, slot(emit, "ranks", 8, own));
      emit.storeInternal(value ? value : emit.int32(0), slot(emit, "values", 4, own));
      emit.subGroupBarrier();
      AllocaInst *waits = emit.variableWith(emit.getFalse());
      emit.CreateStore(lanesWhere(emit,
                                  [&](const Expr &lane) {
                                    const Expr other = emit.loadInternal(
                                        emit.getInt64Ty(), slot(emit, "ranks", 8, lane));
                                    emit.CreateStore(emit.read(waits) | (other < rank), waits);
                                    return other.is(rank);
                                  }),
                       present);
      return emit.read(waits);
    });
    return emit.read(present);
  }

private:
  Expr slot(Emitter &emit, const char *name, std::uint64_t bytes, const Expr &lane) {
    const Expr item = emit.localIndex() - emit.subGroupLocalId() + lane;
    return emit.offsetPointer(emit.localScratch(name, 2 * bytes * maxGroupSize),
                              (emit.read(row) + item) * bytes);
  }

  Expr valueOf(Emitter &emit, const Expr &lane) {
    return emit.loadInternal(emit.getInt32Ty(), slot(emit, "values", 4, lane));
  }

  static Expr lanesWhere(Emitter &emit, function_ref<Expr(const Expr &)> holds) {
    AllocaInst *bits = emit.variableWith(emit.int32(0));
    emit.forRange(emit.int64(0), emit.subGroupItems(), emit.int64(1), [&](const Expr &lane) {
      const Expr bit = holds(lane).resized(32) << lane.resized(32);
      emit.CreateStore(emit.read(bits) | bit, bits);
    });
    return emit.read(bits);
  }

  Kernel &kernel;
  const bool hasCalls;
  AllocaInst *row;
};

} // namespace

bool needsLockStep(const Kernel &kernel) {
  return kernel.wantsLockStep && (kernel.hasPartialGroups || !mayPoll(kernel) ||
                                  !callsOf(*kernel.body, Primitive::Ballot).empty());
}

void reconverge(Kernel &kernel, const Backend &backend) {
  backend.run(kernel.module, "function(mergereturn,loop-simplify)");
  // From here on it is the meetings that order a sub-group's accesses.
  for (CallInst *sync : callsOf(*kernel.body, Primitive::Sync))
    if (constantOperand<Scope>(*sync, SyncParticipants) == Scope::SubGroup)
      sync->setArgOperand(SyncKind, Emitter(kernel, sync).int32(unsigned(SyncOrigin::Fence)));
  const std::vector<Instruction *> places = meetingPlaces(kernel);
  Meetings meetings(kernel);
  for (const auto [position, place] : enumerate(places))
    meetings.lower(*place, position);
  for (ReturnInst *end : allOf<ReturnInst>(*kernel.body)) {
    Emitter emit(kernel, end);
    meetings.meet(emit, emit.int64(places.size()));
  }
  kernel.wantsLockStep = false;
  kernel.code.reconverges = true;
}

} // namespace emu
