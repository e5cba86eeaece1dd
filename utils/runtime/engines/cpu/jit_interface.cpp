#include "engines/cpu/jit_interface.h"

#include "engines/cpu/address.h"

#include <cstring>
#include <elf.h>
#include <mutex>

namespace emu {

enum class JitAction : std::uint32_t { None, Register, Unregister };

struct JitDescriptor {
  std::uint32_t version;
  JitAction action;
  DebuggerEntry::Link *relevant, *first;
};

} // namespace emu

// The debugger looks these up by name. Another library of the process may have a pair of its own.
extern "C" {
[[gnu::visibility("protected")]] emu::JitDescriptor __jit_debug_descriptor = {1};
[[gnu::visibility("protected"), gnu::noinline]] void __jit_debug_register_code() {
  asm volatile("" ::: "memory");
}
}

namespace emu {
namespace {

constinit std::mutex descriptorLock;

void tellDebugger(JitAction action, DebuggerEntry::Link &link) {
  __jit_debug_descriptor.action = action;
  __jit_debug_descriptor.relevant = &link;
  __jit_debug_register_code();
}

void moveSections(std::string &object, std::uint64_t distance) {
  Elf64_Ehdr header;
  std::memcpy(&header, object.data(), sizeof header);
  for (std::size_t i = 0; i < header.e_shnum; ++i) {
    Elf64_Shdr section;
    char *place = &object[header.e_shoff + i * sizeof section];
    std::memcpy(&section, place, sizeof section);
    section.sh_addr += section.sh_flags & SHF_ALLOC ? distance : 0;
    std::memcpy(place, &section, sizeof section);
  }
}

} // namespace

DebuggerEntry::DebuggerEntry(std::string elf, const void *image) : object(std::move(elf)) {
  moveSections(object, addressOf(image));
  const std::lock_guard guard(descriptorLock);
  link = {__jit_debug_descriptor.first, nullptr, object.data(), object.size()};
  if (link.next)
    link.next->previous = &link;
  __jit_debug_descriptor.first = &link;
  tellDebugger(JitAction::Register, link);
}

DebuggerEntry::~DebuggerEntry() {
  const std::lock_guard guard(descriptorLock);
  (link.previous ? link.previous->next : __jit_debug_descriptor.first) = link.next;
  if (link.next)
    link.next->previous = link.previous;
  tellDebugger(JitAction::Unregister, link);
}

} // namespace emu
