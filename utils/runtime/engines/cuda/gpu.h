// The part of the CUDA driver API that the engine uses. It is loaded at run time, so nothing needs
// CUDA on a machine without it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace emu {

class Gpu {
public:
  using Handle = void *;
  using Status = int;
  static constexpr Status success = 0;
  /// CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP
  static constexpr unsigned mappedHostMemory = 3;

  /// The first GPU that CUDA_VISIBLE_DEVICES leaves. Throws std::runtime_error if there is none.
  Gpu();

  /// Calls a function of the API, in the GPU's context. The operands must have the exact types of
  /// its parameters.
  template <typename... Operands> Status call(const char *function, Operands... operands) const {
    if (context)
      find<Handle>("cuCtxSetCurrent")(context);
    return find<Operands...>(function)(operands...);
  }
  /// Throws std::runtime_error if the call fails.
  template <typename... Operands> void require(const char *function, Operands... operands) const {
    check(function, call(function, operands...));
  }

  /// The calling thread's own, so that queues run side by side.
  Handle stream() const;
  /// Eight bytes of the GPU's memory, also the thread's own.
  void *scratchWord() const;
  /// Waits for its end. Either side may be the host's memory.
  void copy(void *to, const void *from, std::uint64_t size) const;
  int attribute(int which) const;
  std::string describe(Status status) const;

  int device = 0;

private:
  template <typename... Operands> using Function = Status (*)(Operands...);
  template <typename... Operands> Function<Operands...> find(const char *function) const {
    return reinterpret_cast<Function<Operands...>>(address(function));
  }
  void *address(const char *function) const;
  void check(const char *function, Status status) const;

  void *library = nullptr;
  Handle context = nullptr;
};

} // namespace emu
