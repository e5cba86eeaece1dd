// Talks to sycl-emu-compile.
#pragma once

#include <string>
#include <string_view>

namespace emu {

/// The answer to an encoded Request. Throws BuildError with the compiler's log. Thread-safe.
std::string askCompiler(std::string_view request);

} // namespace emu
