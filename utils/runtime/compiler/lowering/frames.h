// The layout of a work-item's stack. It begins with the number of bytes in use, for the engine, and
// a place through which arguments and results pass. The kernel's own frame follows, and then one
// for each call in progress.
#pragma once

#include "compiler/emitter.h"

namespace emu {

class Frames {
public:
  /// `transferBytes` is the most that one call passes either way.
  Frames(Kernel &kernel, std::uint64_t transferBytes);

  Expr transferArea(Emitter &emit);
  /// Where the running routine's frame begins, and where the free part of the stack does.
  llvm::AllocaInst *framePointer, *stackPointer;

  /// Makes room in the routine's frame, and returns the offset.
  std::uint64_t reserve(std::uint32_t routine, std::uint64_t bytes, llvm::Align alignment);
  /// For code of that routine; of any, if it is the kernel.
  Expr addressIn(Emitter &emit, std::uint32_t routine, std::uint64_t offset);

  /// Gives the running routine a new frame on top of the stack.
  void push(Emitter &emit, std::uint32_t routine);
  /// Moves a variable to the routine's frame or, if its size varies, to the top of the stack.
  void place(llvm::AllocaInst &variable, std::uint32_t routine, llvm::Instruction *routineStart);
  /// Once everything has its place: settles the sizes of the frames and of the stack.
  void finish();

private:
  struct Frame {
    std::uint64_t bytes = 0;
    llvm::Align alignment = llvm::Align(16);
    /// They stand for its size and alignment until those are known.
    llvm::Instruction *bytesValue = nullptr, *alignmentValue = nullptr;
  };

  Expr allocate(Emitter &emit, const Expr &bytes, const Expr &alignment);
  Expr at(Emitter &emit, llvm::Value *offset);
  llvm::Instruction *placeholder();

  Kernel &kernel;
  std::map<std::uint32_t, Frame> frames;
  llvm::Instruction *limit;
};

} // namespace emu
