// Functions marked [[intel::sycl_esimd_vectorize(N)]], whose scalar code runs once for each lane.
#include "compiler/esimd/lowerings.h"
#include "compiler/esimd/table.h"

using namespace llvm;

namespace emu {

void loopOverLanes(Function &function) {
  const std::uint64_t lanes = function.getFnAttributeAsParsedInteger("VCSIMTCall");
  if (lanes == 0)
    return;
  if (!function.getReturnType()->isVoidTy())
    throw Unsupported("a sycl_esimd_vectorize function that returns a value");
  const std::vector<ReturnInst *> returns = allOf<ReturnInst>(function);
  BasicBlock &entry = function.getEntryBlock();
  BasicBlock *top = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  BasicBlock *bottom = BasicBlock::Create(function.getContext(), "", &function);
  BasicBlock *end = BasicBlock::Create(function.getContext(), "", &function);

  IRBuilder<> builder(top, top->begin());
  PHINode *lane = builder.CreatePHI(builder.getInt32Ty(), 2);
  builder.SetInsertPoint(bottom);
  Value *next = builder.CreateAdd(lane, builder.getInt32(1));
  builder.CreateCondBr(builder.CreateICmpULT(next, builder.getInt32(lanes)), top, end);
  lane->addIncoming(builder.getInt32(0), &entry);
  lane->addIncoming(next, bottom);
  ReturnInst::Create(function.getContext(), end);

  for (ReturnInst *exit : returns) {
    BranchInst::Create(bottom, exit->getIterator());
    exit->eraseFromParent();
  }
  for (CallInst *call : esimd::callsNamed(function, "lane.id"))
    replace(call, lane);
}

} // namespace emu
