// The state of a kernel, which a launch with arguments sets as the separate calls would.
#pragma once

#include "core/module.h"

namespace emu {

void setGroupSize(Kernel &kernel, const Extent &size);
void setArgument(Kernel &kernel, std::uint32_t index, std::size_t size, const void *value);

/// As zeKernelSetArgumentValue takes it.
struct ArgumentValue {
  std::size_t size;
  const void *value;
};

/// Each of `arguments` points to a value, or to the size of local memory.
std::vector<ArgumentValue> unpackArguments(const Kernel &kernel, void **arguments);

} // namespace emu
