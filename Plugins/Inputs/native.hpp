// Level Zero objects that the program makes itself.
#pragma once

#include "programs.hpp"

#include <sycl/ext/oneapi/backend/level_zero.hpp>

constexpr sycl::backend levelZero = sycl::backend::ext_oneapi_level_zero;
using Ownership = sycl::ext::oneapi::level_zero::ownership;

template <typename T> auto native(const T &object) { return sycl::get_native<levelZero>(object); }

/// An event that only the host signals. It is never destroyed: the runtime does not say when it has
/// let go of it.
class Gate {
public:
  explicit Gate(const sycl::context &context) : context(context) {
    const ze_event_pool_desc_t poolDesc = {ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr,
                                           ZE_EVENT_POOL_FLAG_HOST_VISIBLE, 1};
    ok(zeEventPoolCreate(native(context), &poolDesc, 0, nullptr, &pool));
    const ze_event_desc_t desc = {ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, 0,
                                  ZE_EVENT_SCOPE_FLAG_HOST, ZE_EVENT_SCOPE_FLAG_HOST};
    ok(zeEventCreate(pool, &desc, &handle));
  }

  sycl::event event(Ownership ownership = Ownership::keep) const {
    return sycl::make_event<levelZero>({handle, ownership}, context);
  }
  void open() const { ok(zeEventHostSignal(handle)); }

  ze_event_handle_t handle = nullptr;

private:
  sycl::context context;
  ze_event_pool_handle_t pool = nullptr;
};
