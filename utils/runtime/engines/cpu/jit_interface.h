// Tells a debugger of generated code, through the "JIT Interface" of gdb's manual.
#pragma once

#include <cstdint>
#include <string>

namespace emu {

/// The debugger knows the code for as long as this lives.
class DebuggerEntry {
public:
  /// `object` is an ELF object, whose sections have their offsets from `image` as addresses.
  DebuggerEntry(std::string object, const void *image);
  DebuggerEntry(const DebuggerEntry &) = delete;
  ~DebuggerEntry();

  /// The manual's jit_code_entry.
  struct Link {
    Link *next, *previous;
    const char *object;
    std::uint64_t size;
  };

private:
  std::string object;
  Link link{};
};

} // namespace emu
