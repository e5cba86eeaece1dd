#pragma once

#include <suite/device.hpp>

#include <sycl/atomic_fence.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/group_algorithm.hpp>
#include <sycl/group_barrier.hpp>
#include <sycl/sub_group.hpp>

#include <algorithm>

#include "cells.hpp"

using sycl::memory_order;
using sycl::memory_scope;
template <typename T, memory_scope Scope>
using Atomic = sycl::atomic_ref<T, memory_order::relaxed, Scope>;

inline bool hasSubGroupsOf(suite::Case &c, std::size_t size) {
  const auto sizes = suite::queue().get_device().get_info<sycl::info::device::sub_group_sizes>();
  const bool has = std::find(sizes.begin(), sizes.end(), size) != sizes.end();
  if (!has)
    c.skip("the device has no sub-groups of this size");
  return has;
}

/// SYCL leaves open which work-items share a sub-group. The expected values take neighbours.
template <int Dimensions> bool isLinear(sycl::nd_item<Dimensions> item, std::size_t size) {
  const sycl::sub_group sub = item.get_sub_group();
  return item.get_local_linear_id() == sub.get_group_linear_id() * size + sub.get_local_linear_id();
}
