#pragma once

#include <suite/device.hpp>

#include <sycl/atomic_ref.hpp>
#include <sycl/ext/intel/usm_pointers.hpp>
#include <sycl/ext/oneapi/experimental/annotated_ptr/annotated_ptr.hpp>

#include "cells.hpp"

using Cell = std::uint32_t;
using sycl::access::address_space;
using sycl::access::decorated;
using sycl::ext::oneapi::experimental::annotated_ptr;
template <address_space Space, decorated Is> using Pointer = sycl::multi_ptr<Cell, Space, Is>;
template <address_space Space>
using Atomic =
    sycl::atomic_ref<Cell, sycl::memory_order::relaxed, sycl::memory_scope::work_group, Space>;

struct Holder {
  char before;
  Cell *pointers[2];
};
union Either {
  std::uintptr_t number;
  Cell *pointer;
};

[[gnu::noinline]] inline Cell *called(Cell *pointer) { return pointer; }
[[gnu::noinline]] inline Holder swapped(Holder held) {
  return {held.before, {held.pointers[1], held.pointers[0]}};
}
[[gnu::noinline]] inline void assign(Cell *&to, Cell *from) { to = from; }
inline Cell *referenced(Cell *pointer) {
  Cell *result = nullptr;
  assign(result, pointer);
  return result;
}
inline Cell *stored(Cell *volatile *slot, Cell *pointer) {
  *slot = pointer;
  return *slot;
}
template <typename T> const T &kept(const T &temporary) { return temporary; }
inline Cell *punned(Cell *pointer) {
  Either either{};
  either.pointer = pointer;
  const Either copy = either;
  return copy.pointer;
}

/// What the runtime says of a pointer into the middle of an allocation.
inline void query(suite::Case &c, Cell *base, alloc kind, std::size_t alignment) {
  c.equal("kind", sycl::get_pointer_type(base + 1, suite::queue().get_context()), kind);
  c.equal("plain memory", sycl::get_pointer_type(&kind, suite::queue().get_context()),
          alloc::unknown);
  c.equal("misalignment", reinterpret_cast<std::uintptr_t>(base) % alignment, 0);
}
