// Each matrix value gets private memory for its share. A variable has room for only a pointer, and
// the program may have counted on that: so it points to a share of its own from the start.
#include "compiler/matrix/matrices.h"

#include "compiler/matrix/share.h"

using namespace llvm;

namespace emu {
namespace matrix {
namespace {

bool holdsMatrix(const Type *type) {
  return isMatrix(type) || (type->isAggregateType() && any_of(type->subtypes(), holdsMatrix));
}

bool involvesMatrix(const Instruction &instruction) {
  return holdsMatrix(instruction.getType()) ||
         any_of(instruction.operands(), [](const Use &use) { return holdsMatrix(use->getType()); });
}

class MatrixLowering {
public:
  explicit MatrixLowering(Kernel &kernel) : kernel(kernel) {}

  void run() {
    const std::vector<Instruction *> original = allOf(*kernel.body);
    for (AllocaInst *variable : allOf<AllocaInst>(*kernel.body)) {
      Emitter emit(kernel, variable->getNextNode());
      giveShares(emit, variable->getAllocatedType(), variable);
    }
    std::vector<Instruction *> lowered;
    for (Instruction *instruction : original)
      if (lower(*instruction))
        lowered.push_back(instruction);
    for (Instruction *instruction : lowered)
      instruction->dropAllReferences();
    for (Instruction *instruction : lowered)
      instruction->eraseFromParent();
  }

private:
  void giveShares(Emitter &emit, Type *type, Value *variable) {
    if (isMatrix(type)) {
      const Share share(emit, type);
      emit.storeInternal(share.memory, variable);
      if (kernel.variant.has(CheckId::Uninitialised)) {
        const std::uint64_t bytes =
            share.rows * share.columns * share.element->getScalarSizeInBits() / 8;
        emit.CreateMemSet(
            share.memory,
            emit.primitive(Primitive::Undefined, emit.getInt8Ty(), {emit.int64(bytes)}),
            share.bytes(), share.memory->getAlign());
      }
    } else if (holdsMatrix(type)) {
      const unsigned count =
          type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
      for (unsigned i = 0; i < count; ++i)
        giveShares(emit, ExtractValueInst::getIndexedType(type, i),
                   emit.CreateConstInBoundsGEP2_32(type, variable, 0, i));
    }
  }

  Share shareOf(Emitter &emit, Value *matrix) {
    if (!isMatrix(matrix->getType()))
      throw Unsupported("a matrix operation on what is no matrix");
    return shares.try_emplace(matrix, emit, matrix->getType()).first->second;
  }

  static Expr shareIn(Emitter &emit, Value *variable) {
    return emit.load(emit.getPtrTy(), variable);
  }

  static void copy(Emitter &emit, Value *to, Value *from, const Share &share) {
    const Align alignment(Share::slotBytes);
    markInternal(emit.CreateMemCpy(to, alignment, from, alignment, share.bytes()));
  }

  /// A phi may feed another of its block, so each is set in two steps.
  void lowerPhi(PHINode &phi) {
    Emitter top(kernel, &*phi.getParent()->getFirstInsertionPt());
    const Share arriving(top, phi.getType());
    copy(top, shareOf(top, &phi).memory, arriving.memory, arriving);
    for (const auto &[value, from] : zip(phi.incoming_values(), phi.blocks())) {
      Emitter end(kernel, from->getTerminator());
      copy(end, arriving.memory, shareOf(end, value).memory, arriving);
    }
  }

  bool lowerCall(CallInst &instruction) {
    Call call(kernel, instruction);
    Value *result = nullptr;
    if (call.symbol.contains("__spirv_AccessChain"))
      result = call.CreateAddrSpaceCast(
          call.offsetPointer(shareIn(call, call[0]), call[1] * Share::slotBytes), call.type());
    else if (involvesMatrix(instruction))
      result = lowerOperation(call, [&](Value *matrix) { return shareOf(call, matrix); });
    else if (!call.symbol.contains("__spirv_CooperativeMatrixPrefetch"))
      return false;
    if (result)
      instruction.replaceAllUsesWith(result);
    return true;
  }

  bool lower(Instruction &instruction) {
    if (auto *call = dyn_cast<CallInst>(&instruction))
      return lowerCall(*call);
    if (!involvesMatrix(instruction))
      return false;
    Emitter emit(kernel, &instruction);
    const auto share = [&](unsigned operand) {
      return shareOf(emit, instruction.getOperand(operand));
    };
    if (auto *phi = dyn_cast<PHINode>(&instruction)) {
      lowerPhi(*phi);
    } else if (isa<StoreInst>(instruction)) {
      const Share stored = share(0);
      copy(emit, shareIn(emit, instruction.getOperand(1)), stored.memory, stored);
    } else if (isa<LoadInst>(instruction)) {
      const Share loaded = shareOf(emit, &instruction);
      copy(emit, loaded.memory, shareIn(emit, instruction.getOperand(0)), loaded);
    } else if (isa<SelectInst>(instruction)) {
      const Share chosen = shareOf(emit, &instruction);
      emit.eitherOr(
          instruction.getOperand(0), [&] { copy(emit, chosen.memory, share(1).memory, chosen); },
          [&] { copy(emit, chosen.memory, share(2).memory, chosen); });
    } else {
      throw Unsupported(Twine("the instruction ") + instruction.getOpcodeName() + " on a matrix");
    }
    return true;
  }

  Kernel &kernel;
  DenseMap<const Value *, Share> shares;
};

} // namespace
} // namespace matrix

void lowerMatrices(Kernel &kernel) { matrix::MatrixLowering(kernel).run(); }

} // namespace emu
