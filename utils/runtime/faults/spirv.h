// A SPIR-V module as a list of instructions, with what it takes to change one of them.
#pragma once

#include "core/engine.h"

namespace emu::spirv {

using Word = std::uint32_t;

/// From the SPIR-V specification, section 3, "Instructions".
// clang-format off
enum Op : std::uint16_t {
  ExtInst = 12, EntryPoint = 15, TypeVoid = 19, TypeBool = 20, TypeInt = 21,
  TypeVector = 23, TypePointer = 32, ConstantTrue = 41, Constant = 43, ConstantComposite = 44,
  ConstantNull = 46, Function = 54, FunctionCall = 57, Store = 62, CopyMemory = 63,
  CopyMemorySized = 64, PtrAccessChain = 67, InBoundsPtrAccessChain = 70, Decorate = 71,
  CopyObject = 83, ConvertFToU = 109, ConvertFToS = 110, ConvertSToF = 111, ConvertUToF = 112,
  UConvert = 113, SConvert = 114, IAdd = 128, ISub = 130, FSub = 131, UDiv = 134, SDiv = 135,
  FDiv = 136, UMod = 137, SRem = 138, LogicalEqual = 164, Select = 169, UGreaterThan = 172,
  SGreaterThan = 173, UGreaterThanEqual = 174, SGreaterThanEqual = 175, ULessThan = 176,
  SLessThan = 177, ULessThanEqual = 178, SLessThanEqual = 179, FOrdLessThan = 184,
  FUnordGreaterThanEqual = 191, ShiftRightLogical = 194, ShiftRightArithmetic = 195,
  ShiftLeftLogical = 196, BitwiseAnd = 199, ControlBarrier = 224, MemoryBarrier = 225,
  AtomicStore = 228, AtomicCompareExchange = 230, AtomicSMin = 236, AtomicUMin = 237,
  AtomicSMax = 238, AtomicUMax = 239, GroupUMin = 267, GroupSMin = 268, GroupUMax = 270,
  GroupSMax = 271,
};
// clang-format on

struct Instruction {
  Op op;
  /// One that has a result begins with its type and its id.
  std::vector<Word> operands;
};

class Module {
public:
  /// The module is one that has been built, and so is well formed.
  explicit Module(const Bytes &bytes);
  Bytes bytes() const;

  /// The places in `code` of what the kernel may run; none if the module has no such kernel.
  std::vector<std::size_t> reachableFrom(const std::string &kernel) const;
  /// The name of the function that a call imports, or an empty one.
  std::string importOf(const Instruction &call) const;
  /// Null unless it is a constant.
  const Instruction *constant(Word id) const;
  Word typeOf(Word value) const;
  /// Of a vector's elements, or of a scalar. Null for a type that is neither.
  const Instruction *elementType(Word type) const;

  Word newId() { return header[3]++; }
  /// Adds a type or a constant, and returns the id that it is given.
  Word addType(Op op, std::vector<Word> operands);
  Word addConstant(Op op, Word type, std::vector<Word> operands = {});
  /// Of an integer type, or of a vector of one.
  Word addInteger(Word type, Word value);

  /// The functions.
  std::vector<Instruction> code;

private:
  void index(const Instruction &instruction, bool isCode);

  std::array<Word, 5> header;
  /// All that comes before the functions.
  std::vector<Instruction> declarations;
  std::map<std::string, Word> kernels;
  std::map<Word, std::string> imports;
  std::map<Word, Instruction> types, constants;
  std::map<Word, Word> valueTypes;
};

} // namespace emu::spirv
