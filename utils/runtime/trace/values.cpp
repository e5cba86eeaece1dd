#include "trace/values.h"

#include "core/object.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <sys/uio.h>
#include <unistd.h>

namespace emu::trace {
namespace {

constexpr std::uint64_t maxElementsShown = 16, maxBytesShown = 64, maxLettersShown = 1024;
/// It also ends a pNext chain that is a cycle.
constexpr int maxStructureDepth = 8;

/// As many of the bytes as can be read.
std::string readMemory(std::uint64_t address, std::uint64_t size) {
  std::string bytes(size, '\0');
  const iovec to{bytes.data(), size}, from{reinterpret_cast<void *>(address), size};
  bytes.resize(std::max<ssize_t>(process_vm_readv(getpid(), &to, 1, &from, 1, 0), 0));
  return bytes;
}

std::string addressAsText(std::uint64_t address) {
  return address ? fmt::format("{:#x}", address) : "null";
}

std::string lettersAsText(std::uint64_t address, std::uint64_t most) {
  const std::string letters = readMemory(address, most);
  return fmt::format("{:?}", letters.substr(0, letters.find('\0')));
}

/// Such as "ZE_EVENT_POOL_FLAG_HOST_VISIBLE|0x40".
std::string flagsAsText(const Declaration &flags, std::uint64_t bits) {
  std::vector<std::string> names;
  for (const Enumerator &flag : flags.enumerators)
    if (std::has_single_bit(flag.value) && (bits & flag.value)) {
      names.push_back(flag.name);
      bits &= ~std::uint64_t{flag.value};
    }
  if (bits != 0)
    names.push_back(fmt::format("{:#x}", bits));
  return names.empty() ? "0" : fmt::to_string(fmt::join(names, "|"));
}

std::string numberAsText(const Member &member, std::uint64_t bits) {
  constexpr std::string_view plural = "s_t";
  if (member.type.ends_with("_flags_t"))
    if (const Declaration *flags =
            findDeclaration(member.type.substr(0, member.type.size() - plural.size()) + "_t"))
      return flagsAsText(*flags, bits);
  const unsigned unusedBits = 64 - 8 * member.typeBytes;
  switch (member.scalar) {
  case Scalar::Handle:
    return bits ? describeHandle(bits) : "null";
  case Scalar::Real:
    return member.typeBytes == sizeof(float) ? fmt::to_string(std::bit_cast<float>(unsigned(bits)))
                                             : fmt::to_string(std::bit_cast<double>(bits));
  case Scalar::Signed:
    return std::to_string(std::int64_t(bits << unusedBits) >> unusedBits);
  default:
    return findDeclaration(member.type) ? enumeratorAsText(member.type, bits)
                                        : std::to_string(bits);
  }
}

const Enumerator *findEnumerator(const std::string &type, std::uint32_t value) {
  const std::vector<Enumerator> &all = findDeclaration(type)->enumerators;
  const auto found = std::ranges::find(all, value, &Enumerator::value);
  return found == all.end() ? nullptr : &*found;
}

std::optional<std::uint64_t> lengthOf(const Member &array, std::span<const Value> neighbours) {
  // The header gives these lengths in words alone.
  const std::string_view name = array.name == "pArgValue" ? "argSize"
                                : array.name == "pattern" ? "pattern_size"
                                                          : std::string_view(array.length);
  for (const auto &[member, address] : neighbours)
    if (member->name == name)
      return readNumber(member->stars ? readNumber(address) : address, member->typeBytes);
  return std::nullopt;
}

std::string asText(const Value &value, std::span<const Value> neighbours, int depth);

std::string structureAsText(const Declaration &type, std::uint64_t address, int depth) {
  if (depth == maxStructureDepth || readMemory(address, type.bytes).size() < type.bytes)
    return addressAsText(address);
  std::vector<Value> values;
  for (const Member &member : type.members)
    values.push_back({&member, address + member.offset});
  std::vector<std::string> texts;
  for (const Value &value : values)
    if (value.member->name != "pNext" || readNumber(value.address) != 0)
      texts.push_back(value.member->name + "=" + asText(value, values, depth + 1));
  return fmt::format("{{{}}}", fmt::join(texts, ", "));
}

/// What is left of the member's type after `stars` of them are followed.
std::string elementAsText(const Member &member, unsigned stars, std::uint64_t address, int depth) {
  if (stars < member.stars)
    return addressAsText(readNumber(address));
  if (const Declaration *type = findDeclaration(member.type); type && !type->members.empty())
    return structureAsText(*type, address, depth);
  return member.scalar == Scalar::None
             ? bytesAsText(address, member.typeBytes)
             : numberAsText(member, readNumber(address, member.typeBytes));
}

std::string arrayAsText(const Member &member, unsigned stars, std::uint64_t address,
                        std::uint64_t length, int depth) {
  const std::uint64_t step = stars < member.stars ? sizeof(void *) : member.typeBytes;
  std::vector<std::string> texts;
  for (std::uint64_t i = 0; i < std::min(length, maxElementsShown); ++i)
    texts.push_back(elementAsText(member, stars, address + i * step, depth));
  return fmt::format("[{}{}]", fmt::join(texts, ", "), length > maxElementsShown ? ", ..." : "");
}

std::string extensionAsText(std::uint64_t address, int depth) {
  const auto stype = static_cast<std::uint32_t>(readNumber(address, sizeof(std::uint32_t)));
  const Enumerator *known = findEnumerator("ze_structure_type_t", stype);
  const Declaration *type = known ? findDeclaration(known->structure) : nullptr;
  return structureAsText(type ? *type : *findDeclaration("ze_base_desc_t"), address, depth);
}

std::string asText(const Value &value, std::span<const Value> neighbours, int depth) {
  const Member &member = *value.member;
  if (member.stars == 0 && member.scalar == Scalar::Letter)
    return lettersAsText(value.address, member.bytes);
  if (member.stars == 0 && member.bytes > member.typeBytes)
    return arrayAsText(member, 0, value.address, member.bytes / member.typeBytes, depth);
  if (member.stars == 0)
    return elementAsText(member, 0, value.address, depth);

  const std::uint64_t target = readNumber(value.address);
  const std::optional<std::uint64_t> length = lengthOf(member, neighbours);
  if (readMemory(target, 1).empty())
    return addressAsText(target);
  if (member.name == "pNext")
    return extensionAsText(target, depth);
  if (member.stars == 1 && member.scalar == Scalar::Letter)
    return lettersAsText(target, maxLettersShown);
  if (member.stars == 1 && (member.type == "void" || member.type == "uint8_t"))
    return length ? "&" + bytesAsText(target, *length) : addressAsText(target);
  return length ? arrayAsText(member, 1, target, *length, depth)
                : "&" + elementAsText(member, 1, target, depth);
}

} // namespace

std::uint64_t readNumber(std::uint64_t address, std::uint64_t bytes) {
  std::uint64_t number = 0;
  readMemory(address, std::min(bytes, sizeof number))
      .copy(reinterpret_cast<char *>(&number), sizeof number);
  return number;
}

std::string bytesAsText(std::uint64_t address, std::uint64_t size) {
  if (size <= sizeof(std::uint64_t))
    return fmt::format("{:#x}", readNumber(address, size));
  const std::string bytes = readMemory(address, std::min(size, maxBytesShown));
  return fmt::format("<{:02x}{}>",
                     fmt::join(std::vector<std::uint8_t>(bytes.begin(), bytes.end()), " "),
                     size > bytes.size() ? " ..." : "");
}

std::string enumeratorAsText(const std::string &type, std::uint32_t value) {
  const Enumerator *known = findEnumerator(type, value);
  return known ? known->name : fmt::format("{:#x}", value);
}

std::string valueAsText(const Value &value, std::span<const Value> neighbours) {
  return asText(value, neighbours, 0);
}

} // namespace emu::trace
