#include "faults/mutations.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace emu::spirv {
namespace {

using Code = std::vector<Instruction>;
using Replacement = decltype(Mutation::replacement);

bool mentions(const std::string &name, std::initializer_list<const char *> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return name.find(part) != name.npos; });
}

bool accessesLanes(const std::string &name) {
  return name.starts_with("llvm.") &&
         mentions(name, {"gather", "scatter", "atomic", "lsc.load", "lsc.store"});
}

/// The first argument of a call that is no constant and has such elements, or else 0.
std::size_t argumentOf(const Module &module, const Instruction &call, Op elements) {
  for (std::size_t i = 3; i < call.operands.size(); ++i)
    if (const Instruction *type = module.elementType(module.typeOf(call.operands[i]));
        type && type->op == elements && !module.constant(call.operands[i]))
      return i;
  return 0;
}

Code nothing(Module &, const Instruction &) { return {}; }

Replacement swapOperands(const Module &, const Instruction &instruction) {
  const Op op = instruction.op;
  const bool ordered = op == ISub || op == FSub || (op >= UDiv && op <= SRem) ||
                       (op >= UGreaterThan && op <= SLessThanEqual) ||
                       (op >= FOrdLessThan && op <= FUnordGreaterThanEqual) ||
                       (op >= ShiftRightLogical && op <= ShiftLeftLogical);
  if (!ordered && op != Select && op != AtomicCompareExchange)
    return {};
  return [](Module &, Instruction changed) {
    std::swap(changed.operands.end()[-1], changed.operands.end()[-2]);
    return Code{changed};
  };
}

Replacement changeSignedness(const Module &module, const Instruction &instruction) {
  static constexpr std::pair<Op, Op> twins[] = {{UGreaterThan, SGreaterThan},
                                                {UGreaterThanEqual, SGreaterThanEqual},
                                                {ULessThan, SLessThan},
                                                {ULessThanEqual, SLessThanEqual},
                                                {UDiv, SDiv},
                                                {UMod, SRem},
                                                {ShiftRightLogical, ShiftRightArithmetic},
                                                {UConvert, SConvert},
                                                {ConvertFToU, ConvertFToS},
                                                {ConvertUToF, ConvertSToF},
                                                {AtomicUMin, AtomicSMin},
                                                {AtomicUMax, AtomicSMax},
                                                {GroupUMin, GroupSMin},
                                                {GroupUMax, GroupSMax}};
  const auto &[op, operands] = instruction;
  const auto bits = [&](Word type) { return module.elementType(type)->operands[1]; };
  // A truncation has no sign.
  if ((op == UConvert || op == SConvert) && bits(operands[0]) < bits(module.typeOf(operands[2])))
    return {};
  for (const auto &[first, second] : twins)
    if (op == first || op == second)
      return [other = op == first ? second : first](Module &, const Instruction &old) {
        return Code{{other, old.operands}};
      };
  return {};
}

Replacement dropStore(const Module &module, const Instruction &instruction) {
  const Op op = instruction.op;
  const bool stores = op == Store || op == CopyMemory || op == CopyMemorySized || op == AtomicStore;
  const std::string name = module.importOf(instruction);
  const bool scatters =
      name.starts_with("llvm.") && mentions(name, {"scatter", "lsc.store", "oword.st"});
  return stores || scatters ? nothing : Replacement();
}

/// An AND with a constant, or the predicate of an ESIMD access.
Replacement dropMask(const Module &module, const Instruction &instruction) {
  if (instruction.op == BitwiseAnd && module.constant(instruction.operands[3]))
    return [](Module &, const Instruction &old) {
      return Code{{CopyObject, {old.operands.begin(), old.operands.end() - 1}}};
    };
  const std::size_t mask =
      accessesLanes(module.importOf(instruction)) ? argumentOf(module, instruction, TypeBool) : 0;
  if (!mask)
    return {};
  return [mask](Module &module, Instruction call) {
    const Word old = std::exchange(call.operands[mask], module.newId());
    return Code{{LogicalEqual, {module.typeOf(old), call.operands[mask], old, old}}, call};
  };
}

Replacement dropBarrier(const Module &module, const Instruction &instruction) {
  const bool orders =
      instruction.op == ControlBarrier || instruction.op == MemoryBarrier ||
      mentions(module.importOf(instruction), {"genx.barrier", "genx.fence", "genx.lsc.fence"});
  return orders ? nothing : Replacement();
}

/// A pointer moves by one element, and the addresses of an ESIMD access by eight bytes.
Replacement shiftOffset(const Module &module, const Instruction &instruction) {
  const bool isPointer =
      instruction.op == PtrAccessChain || instruction.op == InBoundsPtrAccessChain;
  const std::size_t offset = isPointer ? 3
                             : accessesLanes(module.importOf(instruction))
                                 ? argumentOf(module, instruction, TypeInt)
                                 : 0;
  if (!offset)
    return {};
  return [=](Module &module, Instruction changed) {
    const Word old = std::exchange(changed.operands[offset], module.newId()),
               type = module.typeOf(old);
    return Code{
        {IAdd, {type, changed.operands[offset], old, module.addInteger(type, isPointer ? 1 : 8)}},
        changed};
  };
}

Code behindTripwire(Module &module, const Instruction &instruction) {
  constexpr Word crossWorkgroup = 5, isVolatile = 1;
  const Word type = module.addType(TypeInt, {32, 0});
  const Word null =
      module.addConstant(ConstantNull, module.addType(TypePointer, {crossWorkgroup, type}));
  return {{Store, {null, module.addConstant(ConstantNull, type), isVolatile}}, instruction};
}

} // namespace

std::string Mutation::describe(const Module &module) const {
  const Instruction &instruction = module.code[place];
  const std::string callee = module.importOf(instruction);
  return fmt::format("{} %{}",
                     callee.empty() ? fmt::format("opcode {}", int(instruction.op)) : callee,
                     fmt::join(std::span(instruction.operands)
                                   .first(std::min<std::size_t>(2, instruction.operands.size())),
                               " %"));
}

Bytes Mutation::applyTo(Module module) const {
  const Code changed = replacement(module, module.code[place]);
  const auto at = module.code.erase(module.code.begin() + place);
  module.code.insert(at, changed.begin(), changed.end());
  return module.bytes();
}

Bytes Mutation::tripwireIn(Module module) const {
  return Mutation{kind, place, behindTripwire}.applyTo(std::move(module));
}

std::vector<Mutation> mutationsOf(const Module &module, const std::string &kernel) {
  static constexpr std::pair<const char *, decltype(&dropStore)> kinds[] = {
      {"swap-operands", swapOperands}, {"change-signedness", changeSignedness},
      {"drop-store", dropStore},       {"drop-mask", dropMask},
      {"drop-barrier", dropBarrier},   {"shift-offset", shiftOffset}};
  std::vector<Mutation> all;
  for (const std::size_t place : module.reachableFrom(kernel))
    for (const auto &[kind, find] : kinds)
      if (Replacement replacement = find(module, module.code[place]))
        all.push_back({kind, place, std::move(replacement)});
  return all;
}

} // namespace emu::spirv
