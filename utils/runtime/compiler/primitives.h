// The few operations that differ between the CPU and the GPU. The lowering expresses every builtin
// in plain IR and calls of these, and each back end then replaces the calls.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace emu {

enum class Primitive : std::uint8_t {
  Arguments,       ///< ptr (): the LaunchHeader, then the arguments.
  LocalMemory,     ///< ptr ()
  GroupId,         ///< i64 (i32 dimension)
  LocalId,         ///< i64 (i32 dimension)
  LocalIndex,      ///< i64 ()
  SubGroupId,      ///< i64 ()
  SubGroupLocalId, ///< i64 ()
  Object,          ///< ptr (ptr): the same pointer, as the start of a variable.
  IsPrivate,       ///< i1 (i64 address)
  Math,            ///< T (T...): a function of the C library, by element. Its name is a suffix.
  Clock,           ///< i64 ()
  Print,           ///< i32 (i64 format, ptr arguments, i32 size)
  FailAssertion,   ///< void (ptr FailedAssertion)
  Barrier,         ///< void (i32 site)
  SubGroupBarrier, ///< void (i32 site)
  Shuffle,         ///< i32 (i32 site, i32 value, i32 lane)
  Ballot, ///< i32 (i1): a bit for each work-item of the sub-group that is here, and passes true.
  Stop,   ///< void (i32 site, i32 StopReason, i64 detail, i32 local index): ends the launch.
  Stack,  ///< ptr ()
  StackVariable, ///< ptr (ptr, i64 size): the same pointer, as a variable whose life begins here.

  // Calls that are not inlined, up to lowerStack(). See module/subroutines.h.
  Routine,     ///< i32 (): the subroutine to run, or zero for the kernel's own code.
  Enter,       ///< {parameters} (i32 subroutine)
  Call,        ///< T (i32 subroutine, arguments...)
  Return,      ///< void (T), or void ()
  FrameOffset, ///< i64 (): it grows with the depth of calls.

  // What the checks go by, so only under them. marks.h gives them in a handier form.
  OfLane, ///< ptr (ptr, i32 lane, i32 instruction): the same pointer, for one ESIMD lane's access.
  Atomic, ///< ptr (ptr, i32 scope, i32 semantics, i32 semantics on failure): likewise.
  Sync,   ///< void (i32 origin, i32 participants, i32 scope, i32 semantics, i32 barrier)
  Access, ///< void (i32 site, ptr, i64 size, i32 lane)
  Hold,   ///< void (T): a use of a value that the program may not need.
  Undefined,   ///< T (i64 bytes): what a private variable of this size holds before it is written.
  MaskedLanes, ///< T (T): the same vector, as what the masked lanes of an ESIMD instruction return.

  Debug, ///< void (...): a line or a variable, for a debugger; see debug/debugging.h.

  // Made by the CPU back end for itself.
  Context,      ///< ptr (): the GroupContext.
  Thread,       ///< i64 ()
  Lane,         ///< i64 (): the work-item's place in its thread.
  Pause,        ///< void (i32 site)
  Check,        ///< T (...): a check's own; see check_pass.h.
  Hook,         ///< T (...): a call of the engine. The hook's name is a suffix.
  Question,     ///< T (...): a Hook that gives the same answer throughout a launch.
  CheckArrival, ///< void (i32 site, i32 lanes that arrived, i32 lanes)
};

enum AtomicOperand : std::uint8_t { AtomicScope = 1, AtomicSemantics, AtomicFailureSemantics };
enum SyncOperand : std::uint8_t {
  SyncKind,
  SyncParticipants,
  SyncScope,
  SyncSemantics,
  SyncBarrier
};

llvm::CallInst *emitPrimitive(llvm::IRBuilderBase &builder, Primitive primitive, llvm::Type *result,
                              llvm::ArrayRef<llvm::Value *> operands = {},
                              llvm::StringRef suffix = {});

std::optional<Primitive> primitiveOf(const llvm::Value *value);
llvm::StringRef primitiveSuffix(const llvm::CallInst &call);

/// An operand of a primitive that is always a constant.
template <typename T = std::uint64_t>
T constantOperand(const llvm::CallInst &call, unsigned index) {
  return static_cast<T>(llvm::cast<llvm::ConstantInt>(call.getArgOperand(index))->getZExtValue());
}

/// The calls of one primitive.
std::vector<llvm::CallInst *> callsOf(llvm::Function &function, Primitive primitive);

} // namespace emu
