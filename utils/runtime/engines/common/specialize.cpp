#include "engines/common/specialize.h"

#include <algorithm>
#include <cstring>

namespace emu {
namespace {

// From the SPIR-V specification, sections 2.3 and 3.
constexpr std::uint32_t magicNumber = 0x07230203;
constexpr std::size_t headerWords = 5;
constexpr std::uint32_t specIdDecoration = 1;
enum Opcode : std::uint16_t {
  OpTypeInt = 21,
  OpTypeFloat = 22,
  OpSpecConstantTrue = 48,
  OpSpecConstantFalse = 49,
  OpSpecConstant = 50,
  OpDecorate = 71,
};

class Patcher {
public:
  explicit Patcher(const ModuleSource &source) : constants(source.constants) {}

  void visit(std::span<std::uint32_t> words) {
    const std::uint16_t opcode = words[0];
    if (words.size() < 3)
      return;
    if (opcode == OpDecorate && words.size() == 4 && words[2] == specIdDecoration) {
      if (const auto constant = constants.find(words[3]); constant != constants.end())
        valueOf[words[1]] = constant->second;
    } else if (opcode == OpTypeInt || opcode == OpTypeFloat) {
      bytesOf[words[1]] = words[2] / 8;
    } else if (opcode >= OpSpecConstantTrue && opcode <= OpSpecConstant) {
      if (const auto value = valueOf.find(words[2]); value != valueOf.end())
        patch(words, value->second);
    }
  }

private:
  void patch(std::span<std::uint32_t> words, const void *value) {
    if (static_cast<std::uint16_t>(words[0]) != OpSpecConstant) {
      const bool set = *static_cast<const std::uint8_t *>(value) != 0;
      words[0] = (words[0] & 0xffff0000) | (set ? OpSpecConstantTrue : OpSpecConstantFalse);
      return;
    }
    const std::span literal = words.subspan(3);
    std::ranges::fill(literal, 0);
    std::memcpy(literal.data(), value, std::min(bytesOf[words[1]], literal.size_bytes()));
  }

  const std::map<std::uint32_t, const void *> &constants;
  std::map<std::uint32_t, const void *> valueOf;
  std::map<std::uint32_t, std::size_t> bytesOf;
};

} // namespace

Bytes specialize(const ModuleSource &source) {
  Bytes spirv = source.spirv;
  const std::span words(reinterpret_cast<std::uint32_t *>(spirv.data()), spirv.size() / 4);
  if (spirv.size() % 4 != 0 || words.size() <= headerWords || words[0] != magicNumber)
    throw BuildError("the module is not SPIR-V: its size or its magic number is wrong");
  Patcher patcher(source);
  for (std::size_t at = headerWords; at < words.size();) {
    const std::size_t count = words[at] >> 16;
    if (count == 0 || count > words.size() - at)
      throw BuildError("malformed SPIR-V: the instruction at word " + std::to_string(at) +
                       " has an impossible length");
    patcher.visit(words.subspan(at, count));
    at += count;
  }
  return spirv;
}

} // namespace emu
