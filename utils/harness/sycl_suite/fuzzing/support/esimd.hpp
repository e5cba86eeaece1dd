#pragma once

#include <suite/esimd.hpp>

#include "cells.hpp"

using esimd::atomic_op;
using esimd::simd;
using esimd::simd_mask;
using sycl::half;
using sycl::ext::oneapi::bfloat16;

constexpr esimd::properties hints{esimd::cache_hint_L1<esimd::cache_hint::uncached>,
                                  esimd::cache_hint_L2<esimd::cache_hint::uncached>};

/// Orders a thread's own accesses.
ESIMD_INLINE void fence() {
  esimd::fence<esimd::fence_mask::global_coherent_fence | esimd::fence_mask::local_barrier>();
}

// With ON_HOST, the headers' host code stands in for a second device. It has no memory access.
#ifdef ON_HOST
template <typename T, int N> simd<T, N> load(const T *from) {
  simd<T, N> value;
  std::memcpy(static_cast<void *>(&value), from, N * sizeof(T));
  return value;
}
template <typename T, int N> void store(T *to, simd<T, N> value) {
  std::memcpy(static_cast<void *>(to), &value, N * sizeof(T));
}
template <typename Kernel> void launch(sycl::handler &, std::size_t threads, Kernel kernel) {
  struct {
    std::size_t id;
    [[nodiscard]] std::size_t get_global_linear_id() const { return id; }
  } item{0};
  for (; item.id < threads; ++item.id)
    kernel(item);
}
#else
template <typename T, int N> ESIMD_INLINE simd<T, N> load(const T *from) {
  return simd<T, N>(from);
}
template <typename T, int N> ESIMD_INLINE void store(T *to, simd<T, N> value) { value.copy_to(to); }
template <typename Kernel> void launch(sycl::handler &h, std::size_t threads, Kernel kernel) {
  h.parallel_for(sycl::nd_range<1>(threads, 2), kernel);
}
#endif
