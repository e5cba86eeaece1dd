// The four kinds of memory that ESIMD reaches, each as a view of one USM array.
#pragma once

#include <suite/esimd.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

enum class Memory { Usm, Accessor, Slm, LocalAccessor };
constexpr const char *memoryNames[] = {"usm", "accessor", "slm", "local-accessor"};

/// Stands where the other forms have a pointer or an accessor.
struct Slm {};

using Surface = sycl::accessor<std::uint32_t>;
using Local = sycl::local_accessor<std::uint32_t>;

/// What a kernel's accesses are relative to, and for local memory where its contents come from.
template <Memory M> struct Place {
  std::uint32_t *global;
};
template <> struct Place<Memory::Accessor> {
  Surface surface;
};
template <> struct Place<Memory::LocalAccessor> {
  std::uint32_t *global;
  // The first keeps the second from starting at offset zero.
  Local before, local;
};

template <typename T, Memory M> ESIMD_INLINE auto baseOf(const Place<M> &place) {
  if constexpr (M == Memory::Usm)
    return reinterpret_cast<T *>(place.global);
  else if constexpr (M == Memory::Accessor)
    return place.surface;
  else if constexpr (M == Memory::Slm)
    return Slm();
  else
    return place.local;
}

/// Each thread copies its own `Words`, between the array and local memory.
template <int Words, Memory M>
ESIMD_INLINE void copyLocalMemory(const Place<M> &place, sycl::nd_item<1> item, bool inwards) {
  if constexpr (M == Memory::Slm || M == Memory::LocalAccessor) {
    constexpr int step = 16;
    using Block = esimd::simd<std::uint32_t, step>;
    if (!inwards)
      esimd::barrier();
    for (int i = 0; i < Words; i += step) {
      std::uint32_t *global = place.global + item.get_global_id(0) * Words + i;
      const std::uint32_t offset = 4 * (item.get_local_id(0) * Words + i);
      if constexpr (M == Memory::Slm)
        inwards ? esimd::slm_block_store(offset, Block(global))
                : esimd::slm_block_load<std::uint32_t, step>(offset).copy_to(global);
      else
        inwards ? Block(global).copy_to(place.local, offset)
                : Block(place.local, offset).copy_to(global);
    }
    if (inwards)
      esimd::barrier();
  }
}

/// Waits for the kernel that `launch(handler, place)` submits. A group has `localWords`.
template <Memory M, typename Launch>
void launchOn(const suite::Usm<std::uint32_t> &words, std::size_t localWords, Launch launch) {
  std::vector<std::uint32_t> plain(words.begin(), words.end());
  {
    sycl::buffer<std::uint32_t> buffer(plain.data(), plain.size());
    suite::queue().submit([&](sycl::handler &handler) {
      if constexpr (M == Memory::Accessor)
        launch(handler, Place<M>{Surface(buffer, handler)});
      else if constexpr (M == Memory::LocalAccessor)
        launch(handler, Place<M>{words.get(), Local(16, handler), Local(localWords, handler)});
      else
        launch(handler, Place<M>{words.get()});
    });
    suite::queue().wait_and_throw();
  }
  if (M == Memory::Accessor)
    std::copy(plain.begin(), plain.end(), words.begin());
}
