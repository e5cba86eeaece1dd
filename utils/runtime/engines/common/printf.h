// What printf in a kernel does.
#pragma once

#include "compiler/abi.h"

#include <functional>
#include <span>
#include <string>

namespace emu {

/// Gives the string at an address of the kernel's.
using TextReader = std::function<const char *(std::uint64_t address)>;

std::string formatPrintf(std::string_view format, std::span<const PrintedValue> values,
                         const TextReader &textAt);

/// Writes the same to the standard output.
void printFromKernel(std::uint64_t format, std::span<const PrintedValue> values,
                     const TextReader &textAt);

} // namespace emu
