// Does to the shadow of memory what each access does to the memory.
#pragma once

#include "kernel_checks/uninitialised/compiler/shadow_values.h"

#include <llvm/IR/IntrinsicInst.h>

namespace emu::uninitialised {

class ShadowMemory {
public:
  ShadowMemory(Kernel &kernel, const Regions &regions, const Taint &taint, ShadowValues &values)
      : kernel(kernel), regions(regions), taint(taint), values(values) {}

  /// The code goes after the access, so that the access's bounds have been checked.
  void follow(llvm::Instruction &access);
  /// Drops the tags that earlier frames have left where a StackVariable now lies.
  void clear(llvm::CallInst &variable);

private:
  /// Runs `body` with the pointer's shadow if it has one, and else `otherwise`.
  void withShadow(Emitter &emit, llvm::Value *pointer, llvm::function_ref<void(Expr)> body,
                  llvm::function_ref<void()> otherwise = nullptr);
  Expr offsetToShadow(Emitter &emit, const Region &region);
  llvm::Value *inShadowVariable(llvm::Value *pointer);
  /// The tags as they are kept in the memory that `pointer` points to.
  Expr tagsFor(llvm::Value *pointer, const Expr &tags) const;

  Expr read(Emitter &emit, llvm::Instruction &access, llvm::Type *type);
  void write(Emitter &emit, llvm::Instruction &access, llvm::Value *pointer, const Expr &tags);
  void update(Emitter &emit, llvm::Instruction &atomic);
  void fill(Emitter &emit, llvm::MemIntrinsic &block, const Expr &tag);
  void copy(Emitter &emit, llvm::MemTransferInst &transfer);

  Kernel &kernel;
  const Regions &regions;
  const Taint &taint;
  ShadowValues &values;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> shadowPointers;
};

} // namespace emu::uninitialised
