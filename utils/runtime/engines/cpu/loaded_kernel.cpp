#include "engines/cpu/loaded_kernel.h"

#include "engines/cpu/debugged_threads.h"
#include "engines/cpu/hooks.h"

#include <sleef.h>

#include <cerrno>
#include <cstring>
#include <dlfcn.h>
#include <sys/mman.h>

namespace emu {
namespace {

void *resolve(const std::string &name) {
  // Naming one of SLEEF's functions keeps the library among ours, where dlsym finds the rest.
  if (name == "Sleef_expf_u10")
    return reinterpret_cast<void *>(&Sleef_expf_u10);
  void *hook = findHook(name);
  return hook ? hook : dlsym(RTLD_DEFAULT, name.c_str());
}

} // namespace

LoadedKernel::LoadedKernel(Message<KernelCode> compiled) : code(std::move(compiled.header)) {
  if (!code.unsupported.empty())
    return;
  std::string &bytes = compiled.payload;
  for (std::size_t i = 0; i < code.imports.size(); ++i) {
    const void *address = resolve(code.imports[i]);
    if (!address)
      code.unsupported = "the kernel needs the host function " + code.imports[i];
    std::memcpy(&bytes[i * sizeof address], &address, sizeof address);
  }
  imageSize = bytes.size();
  image = mmap(nullptr, imageSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (image == MAP_FAILED ||
      mprotect(std::memcpy(image, bytes.data(), imageSize), imageSize, PROT_READ | PROT_EXEC)) {
    code.unsupported = std::string("no executable memory: ") + std::strerror(errno);
    return;
  }
  auto *const start = static_cast<std::byte *>(image);
  entry = compiledEntry = reinterpret_cast<KernelEntry>(start + code.entry);
  if (code.debugObject.empty())
    return;
  debuggerEntry.emplace(std::move(code.debugObject), image);
  if (code.pauses)
    entry = DebuggedThreads::runThreads;
  if (code.lateStops != 0)
    lateStops = reinterpret_cast<DebuggerStop>(start + code.lateStops);
}

LoadedKernel::~LoadedKernel() {
  debuggerEntry.reset();
  if (image && image != MAP_FAILED)
    munmap(image, imageSize);
}

} // namespace emu
