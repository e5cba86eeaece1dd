#pragma once

#include <suite/device.hpp>

#include <sycl/ext/oneapi/memcpy2d.hpp>

#include <array>

#include "cells.hpp"

using Byte = unsigned char;
using Events = std::vector<sycl::event>;

inline sycl::queue inNewContext() {
  return {sycl::context(suite::queue().get_device()), suite::queue().get_device()};
}

inline sycl::queue beside(const sycl::queue &other, const sycl::property_list &properties) {
  return {other.get_context(), other.get_device(), properties};
}

inline void checkTimes(suite::Case &c, const sycl::event &event) {
  // An end before the start wraps around, here or in the adapter.
  const std::uint64_t nanoseconds =
      event.get_profiling_info<sycl::info::event_profiling::command_end>() -
      event.get_profiling_info<sycl::info::event_profiling::command_start>();
  c.check("ended within ten minutes of its start", nanoseconds < 600'000'000'000);
}

struct Mix {
  Byte *to;
  const Byte *from;
  void operator()(sycl::id<1> index) const { to[index] = to[index] * 3 + from[index]; }
};

inline sycl::event mixOnHost(sycl::queue &queue, std::size_t count, const Events &after, Mix mix) {
  return queue.submit([&](sycl::handler &h) {
    h.depends_on(after);
    h.host_task([=] {
      for (std::size_t i = 0; i < count; ++i)
        mix(i);
    });
  });
}

/// Passes the bytes through a buffer, so that the scheduler has an accessor to order.
inline sycl::event mixThroughBuffer(sycl::queue &queue, std::size_t count, const Events &after,
                                    Mix mix, sycl::buffer<Byte> &buffer) {
  queue.submit([&](sycl::handler &h) {
    h.depends_on(after);
    h.copy(mix.from, sycl::accessor(buffer, h, sycl::range<1>(count), sycl::write_only));
  });
  return queue.submit([&](sycl::handler &h) {
    const sycl::accessor from(buffer, h, sycl::read_only);
    h.parallel_for(count, [=](sycl::id<1> index) { Mix{mix.to, &from[0]}(index); });
  });
}

/// Copies by way of two rows in each of two slices, from the middle of a buffer.
inline sycl::event copyThroughRegion(sycl::queue &queue, std::size_t count, const Events &after,
                                     Byte *to, const Byte *from) {
  sycl::buffer<Byte, 3> cube(sycl::range<3>(3, 3, 7));
  const sycl::range<3> size(2, 2, count / 4);
  const sycl::id<3> origin(1, 1, 1);
  queue.submit([&](sycl::handler &h) {
    h.depends_on(after);
    h.copy(from, sycl::accessor(cube, h, size, origin, sycl::write_only));
  });
  return queue.submit([&](sycl::handler &h) {
    h.copy(sycl::accessor(cube, h, size, origin, sycl::read_only), to);
  });
}

/// The bytes `first`, `first + 1` and so on.
template <std::size_t Size> std::array<Byte, Size> pattern(Byte first) {
  std::array<Byte, Size> bytes{};
  for (Byte &byte : bytes)
    byte = first++;
  return bytes;
}

/// On Level Zero a fill of USM is a kernel; only that of a buffer reaches the driver's own.
template <typename Pattern>
sycl::event fillThroughBuffer(sycl::queue &queue, std::size_t count, const Events &after, Byte *to,
                              Pattern pattern, sycl::buffer<Byte> &buffer) {
  auto patterns = buffer.reinterpret<Pattern>();
  queue.submit([&](sycl::handler &h) {
    h.depends_on(after);
    h.fill(sycl::accessor(patterns, h, sycl::write_only), pattern);
  });
  return queue.submit([&](sycl::handler &h) {
    h.copy(sycl::accessor(buffer, h, sycl::range<1>(count), sycl::read_only), to);
  });
}
