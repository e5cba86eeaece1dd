#include "engines/cuda/gpu.h"

#include <dlfcn.h>
#include <stdexcept>

namespace emu {
namespace {

constexpr unsigned nonBlockingStream = 1; // CU_STREAM_NON_BLOCKING

} // namespace

Gpu::Gpu() : library(dlopen("libcuda.so.1", RTLD_LAZY)) {
  if (!library)
    throw std::runtime_error(std::string("NVIDIA's driver is not installed: ") + dlerror());
  require("cuInit", 0U);
  require("cuDeviceGet", &device, 0);
  require("cuDevicePrimaryCtxRetain", &context, device);
}

void *Gpu::address(const char *function) const {
  void *found = dlsym(library, function);
  if (!found)
    throw std::runtime_error(std::string("NVIDIA's driver is too old: it lacks ") + function);
  return found;
}

void Gpu::check(const char *function, Status status) const {
  if (status != success)
    throw std::runtime_error(std::string(function) + " failed: " + describe(status));
}

Gpu::Handle Gpu::stream() const {
  static thread_local Handle own = nullptr;
  if (!own)
    require("cuStreamCreate", &own, nonBlockingStream);
  return own;
}

void *Gpu::scratchWord() const {
  static thread_local void *own = nullptr;
  if (!own)
    require("cuMemAlloc_v2", &own, sizeof(std::uint64_t));
  return own;
}

void Gpu::copy(void *to, const void *from, std::uint64_t size) const {
  require("cuMemcpyAsync", to, from, size, stream());
  require("cuStreamSynchronize", stream());
}

int Gpu::attribute(int which) const {
  int value = 0;
  require("cuDeviceGetAttribute", &value, which, device);
  return value;
}

std::string Gpu::describe(Status status) const {
  const char *name = nullptr, *text = nullptr;
  call("cuGetErrorName", status, &name);
  call("cuGetErrorString", status, &text);
  return name && text ? std::string(text) + " (" + name + ")" : "error " + std::to_string(status);
}

} // namespace emu
