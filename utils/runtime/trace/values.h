// The values of a call as text. A wild pointer among them does no harm.
#pragma once

#include "trace/api_description.h"

#include <span>

namespace emu::trace {

/// A member, and the address of its value.
struct Value {
  const Member *member;
  std::uint64_t address;
};

/// With what it points to. `neighbours` may hold its length.
std::string valueAsText(const Value &value, std::span<const Value> neighbours);

/// A number for up to eight bytes; otherwise the bytes in their order.
std::string bytesAsText(std::uint64_t address, std::uint64_t size);

std::string enumeratorAsText(const std::string &type, std::uint32_t value);

/// Zero if the memory cannot be read.
std::uint64_t readNumber(std::uint64_t address, std::uint64_t bytes = sizeof(std::uint64_t));

} // namespace emu::trace
