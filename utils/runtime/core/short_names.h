// C++ names without the parts that tell a reader nothing. Both take a mangled name.
#pragma once

#include <string>

namespace emu {

/// Such as "main::Sum" for a kernel that is declared in a command group, and "main::lambda#2" for
/// one without a name.
std::string shortKernelName(const std::string &symbol);

/// Such as "sycl::malloc_device<int>".
std::string shortFunctionName(const std::string &symbol);

} // namespace emu
