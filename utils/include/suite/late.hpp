// Data that arrives late, so that a command which does not wait for it goes wrong on any device.
#pragma once

#include "device.hpp"

#include <chrono>
#include <thread>

namespace suite {

/// An out-of-order queue on the device and in the context of `queue()`.
inline sycl::queue &unorderedQueue() {
  static auto *const shared = new sycl::queue(queue().get_context(), queue().get_device());
  return *shared;
}

/// Copies on `unorderedQueue()`, behind a host task that takes a while.
inline sycl::event copyLate(void *to, const void *from, std::size_t size) {
  const sycl::event pause = unorderedQueue().submit([](sycl::handler &handler) {
    handler.host_task([] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); });
  });
  return unorderedQueue().memcpy(to, from, size, pause);
}

} // namespace suite
