#include "faults/spirv.h"

#include <cstring>
#include <set>

namespace emu::spirv {
namespace {

constexpr Word linkageAttributes = 41, importLinkage = 1;

std::string textAt(const Instruction &instruction, std::size_t operand) {
  return reinterpret_cast<const char *>(&instruction.operands[operand]);
}

} // namespace

Module::Module(const Bytes &bytes) {
  std::vector<Word> words(bytes.size() / sizeof(Word));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  std::copy_n(words.begin(), header.size(), header.begin());
  for (auto at = words.begin() + header.size(); at != words.end(); at += *at >> 16) {
    const Instruction instruction = {Op(*at), {at + 1, at + (*at >> 16)}};
    const bool isCode = !code.empty() || instruction.op == Function;
    index(instruction, isCode);
    (isCode ? code : declarations).push_back(instruction);
  }
}

void Module::index(const Instruction &instruction, bool isCode) {
  const auto &[op, operands] = instruction;
  if (op == EntryPoint) {
    kernels[textAt(instruction, 2)] = operands[1];
  } else if (op == Decorate && operands[1] == linkageAttributes) {
    if (operands.back() == importLinkage)
      imports[operands[0]] = textAt(instruction, 2);
  } else if (op >= TypeVoid && op <= TypeVector) {
    types[operands[0]] = instruction;
  } else if (operands.size() >= 2 && types.contains(operands[0]) && op != Decorate) {
    // Only a result's type can stand first, so this needs no table of instructions.
    valueTypes[operands[1]] = operands[0];
    if (!isCode)
      constants[operands[1]] = instruction;
  }
}

Bytes Module::bytes() const {
  std::vector<Word> words(header.begin(), header.end());
  for (const auto *part : {&declarations, &code})
    for (const auto &[op, operands] : *part) {
      words.push_back((operands.size() + 1) << 16 | op);
      words.insert(words.end(), operands.begin(), operands.end());
    }
  const auto raw = std::as_bytes(std::span(words));
  return {raw.begin(), raw.end()};
}

std::vector<std::size_t> Module::reachableFrom(const std::string &kernel) const {
  if (!kernels.contains(kernel))
    return {};
  std::map<Word, std::vector<std::size_t>> bodies;
  Word function = 0;
  for (std::size_t i = 0; i < code.size(); ++i) {
    function = code[i].op == Function ? code[i].operands[1] : function;
    bodies[function].push_back(i);
  }
  std::set<Word> seen = {kernels.at(kernel)};
  std::vector<std::size_t> places = bodies[kernels.at(kernel)];
  for (std::size_t i = 0; i < places.size(); ++i)
    if (const auto &[op, operands] = code[places[i]];
        op == FunctionCall && seen.insert(operands[2]).second)
      places.insert(places.end(), bodies[operands[2]].begin(), bodies[operands[2]].end());
  return places;
}

std::string Module::importOf(const Instruction &call) const {
  const auto found = call.op == FunctionCall ? imports.find(call.operands[2]) : imports.end();
  return found == imports.end() ? "" : found->second;
}

const Instruction *Module::constant(Word id) const {
  return constants.contains(id) ? &constants.at(id) : nullptr;
}

Word Module::typeOf(Word value) const {
  return valueTypes.contains(value) ? valueTypes.at(value) : 0;
}

const Instruction *Module::elementType(Word type) const {
  if (!types.contains(type))
    return nullptr;
  return types.at(type).op == TypeVector ? elementType(types.at(type).operands[1])
                                         : &types.at(type);
}

Word Module::addType(Op op, std::vector<Word> operands) {
  // A module may declare a type only once.
  for (const auto &[id, type] : types)
    if (type.op == op && std::ranges::equal(std::span(type.operands).subspan(1), operands))
      return id;
  operands.insert(operands.begin(), newId());
  return declarations.emplace_back(op, operands).operands[0];
}

Word Module::addConstant(Op op, Word type, std::vector<Word> operands) {
  operands.insert(operands.begin(), {type, newId()});
  return declarations.emplace_back(op, operands).operands[1];
}

Word Module::addInteger(Word type, Word value) {
  const auto &[op, operands] = types.at(type);
  if (op == TypeVector)
    return addConstant(ConstantComposite, type,
                       std::vector(operands[2], addInteger(operands[1], value)));
  return addConstant(Constant, type,
                     operands[1] == 64 ? std::vector<Word>{value, 0} : std::vector{value});
}

} // namespace emu::spirv
