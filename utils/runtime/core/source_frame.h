// One entry of a call stack, in a kernel or on the host.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace emu {

struct SourceFrame {
  std::string function = {}; ///< Mangled.
  std::string file = {};     ///< Without a line, the binary and the offset into it.
  std::uint32_t line = 0, column = 0;
  bool isLibrary = false; ///< Not code that the user wrote.
};

/// Innermost first, with a frame for each inlined call.
using SourceFrames = std::vector<SourceFrame>;

/// Return addresses, innermost first. Null if none were recorded.
using HostStack = std::shared_ptr<const std::vector<std::uintptr_t>>;

constexpr bool isLibrarySource(std::string_view path) {
  const auto has = [&](std::string_view part) { return path.find(part) != path.npos; };
  return has("/include/sycl/") || has("/include/c++/") || has("/libdevice/");
}

} // namespace emu
