// What a kernel does to memory, as its source has it: the input of every check.
#pragma once

#include "compiler/emitter.h"

namespace emu {

/// The operands of an Atomic. Each is an i32.
struct AtomicMark {
  llvm::Value *scope, *semantics;
  llvm::Value *failureSemantics; ///< Of a compare-exchange that only reads.
};

/// One read or write. A memcpy has two.
struct AccessMark {
  llvm::Instruction *instruction;
  llvm::Use *pointer;
  llvm::Value *root; ///< What the pointer was derived from, or null.
  llvm::Value *size; ///< An i64.
  llvm::Value *lane; ///< An i32: the ESIMD lane, or noLane.
  /// If an atomic's scope is a variable, the sites for the narrower scopes follow the device's.
  std::uint32_t site;
  /// Accesses with the same number run one after the other, with no branch or Sync between them.
  std::uint32_t stretch = 0;
  std::optional<AtomicMark> atomic;
};

struct SyncMark {
  llvm::CallInst *call;
  SyncOrigin origin;
  Scope participants;
  llvm::Value *scope, *semantics; ///< Of the fence that goes with it. Each is an i32.
  llvm::Value *barrier;           ///< An i32 that names a barrier and its phase, or noBarrier.
};

/// Left out are the lowering's own accesses, reads of the kernel's arguments, and accesses at a
/// constant place inside a private variable.
struct Marks {
  std::vector<AccessMark> accesses;
  std::vector<SyncMark> syncs;
};

/// Keeps loads whose values are unused from being removed, until releaseLoads().
void holdLoads(Kernel &kernel);
void releaseLoads(Kernel &kernel);

/// Puts an Access, with a site, before each access, in place of the OfLane and Atomic primitives.
Marks markAccesses(Kernel &kernel);
/// Removes the Access and Sync primitives.
void eraseMarks(Kernel &kernel);

/// Whether the access stays inside the private variable of its site.
bool fitsVariable(std::uint64_t offset, std::uint64_t size, const Site &site);

} // namespace emu
