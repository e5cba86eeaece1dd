// IRBuilder, with structured control flow, memory access, and the work-item's place.
#pragma once

#include "compiler/expr.h"
#include "compiler/kernel.h"
#include "compiler/primitives.h"

#include <llvm/IR/IRBuilder.h>

namespace emu {

class Emitter : public llvm::IRBuilder<> {
public:
  /// Emits before `position`, with its source line.
  Emitter(Kernel &kernel, llvm::Instruction *position) : IRBuilder(position), kernel(kernel) {}

  Expr operator()(llvm::Value *value) { return {*this, value}; }
  Expr int32(std::uint32_t value) { return (*this)(getInt32(value)); }
  Expr int64(std::uint64_t value) { return (*this)(getInt64(value)); }
  llvm::Value *scopeValue(Scope scope) { return getInt32(static_cast<std::uint32_t>(scope)); }
  Expr primitive(Primitive primitive, llvm::Type *result,
                 llvm::ArrayRef<llvm::Value *> operands = {}, llvm::StringRef suffix = {});
  /// Calls a function that the engine supplies.
  llvm::CallInst *callExternal(llvm::StringRef name, llvm::Type *result,
                               llvm::ArrayRef<llvm::Value *> operands);

  /// A value of `type` whose i-th element is `element(i)`.
  Expr fromElements(llvm::Type *type, llvm::function_ref<llvm::Value *(int)> element);
  /// The vector with one element replaced; for a scalar, that element.
  Expr withElement(llvm::Value *vector, llvm::Value *index, llvm::Value *element);
  /// 0, 1, 2 and so on.
  Expr iota(llvm::Type *element, unsigned count);

  void onlyIf(llvm::Value *condition, llvm::function_ref<void()> body);
  void eitherOr(llvm::Value *condition, llvm::function_ref<void()> ifTrue,
                llvm::function_ref<void()> ifFalse, llvm::MDNode *weights = nullptr);
  /// For a condition that seldom holds.
  void rarely(
      llvm::Value *condition, llvm::function_ref<void()> ifTrue,
      llvm::function_ref<void()> ifFalse = [] {});
  /// The same, for the value that one way or the other gives.
  Expr rarelyOr(llvm::Value *condition, llvm::function_ref<llvm::Value *()> ifTrue,
                llvm::function_ref<llvm::Value *()> ifFalse);
  /// Runs `body` once, and again while it returns true.
  void repeat(llvm::function_ref<llvm::Value *()> body);
  /// For each index from `first`, in steps, while it is below `end`.
  void forRange(const Expr &first, llvm::Value *end, llvm::Value *step,
                llvm::function_ref<void(Expr)> body);
  void forEach(unsigned count, llvm::function_ref<void(Expr)> body);

  /// A private variable. Most end up in registers.
  llvm::AllocaInst *variable(llvm::Type *type);
  llvm::AllocaInst *variableWith(llvm::Value *initial);
  Expr read(llvm::AllocaInst *variable);
  Expr offsetPointer(llvm::Value *pointer, llvm::Value *bytes);
  Expr addressOf(llvm::Value *pointer);
  /// Loads and stores with the alignment of one element.
  Expr load(llvm::Type *type, llvm::Value *pointer);
  llvm::StoreInst *store(llvm::Value *value, llvm::Value *pointer);
  Expr loadInternal(llvm::Type *type, llvm::Value *pointer);
  void storeInternal(llvm::Value *value, llvm::Value *pointer);

  /// A 32-bit field of the LaunchHeader, widened to 64 bits.
  Expr header(std::size_t offset, unsigned index = 0);
  Expr groupItems();
  Expr localIndex() { return primitive(Primitive::LocalIndex, getInt64Ty()); }
  Expr subGroupLocalId() { return primitive(Primitive::SubGroupLocalId, getInt64Ty()); }
  Expr subGroupId() { return primitive(Primitive::SubGroupId, getInt64Ty()); }
  Expr subGroupCount();
  /// The last sub-group may be smaller than the others.
  Expr subGroupItems();
  /// An i32 with a bit for each of them.
  Expr subGroupLanes() { return ((int64(1) << subGroupItems()) - 1).resized(32); }
  Expr localMemory() { return primitive(Primitive::LocalMemory, getPtrTy()); }
  Expr isLocalAddress(const Expr &address);
  Expr localScratch(const std::string &name, std::uint64_t size);

  Expr newSite(SiteKind kind);
  /// Makes the work-items wait. It tells the checks nothing: sync() does.
  void barrier();
  /// Makes the sub-group wait, and tells the checks that all its accesses are ordered here.
  void subGroupBarrier();
  /// Has the checks report it if a work-item of the sub-group has no bit in `present`.
  void expectWholeSubGroup(llvm::Value *site, llvm::Value *present);
  /// Ends the launch, with a finding.
  void stop(StopReason reason, llvm::Value *detail);
  /// Tells the checks that memory is ordered here. By default all of it is, among the participants.
  void sync(SyncOrigin origin, Scope participants, llvm::Value *scope = nullptr,
            llvm::Value *semantics = nullptr, llvm::Value *barrier = nullptr);
  /// Emits a group function, with what the checks have to know of it.
  llvm::Value *groupFunction(Scope participants, llvm::function_ref<llvm::Value *()> body);
  /// The `value`, of any type, that the sub-group's work-item `lane` passes.
  Expr shuffle(llvm::Value *value, llvm::Value *lane);

  Kernel &kernel;
};

} // namespace emu
