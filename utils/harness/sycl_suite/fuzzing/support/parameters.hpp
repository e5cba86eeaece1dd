#pragma once

#include <suite/device.hpp>
#include <suite/random.hpp>
#include <suite/vector.hpp>

#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/marray.hpp>

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

namespace experimental = sycl::ext::oneapi::experimental;
using Word = std::uint64_t;
using Reader = sycl::accessor<int, 1, sycl::access_mode::read>;
using Scratch = sycl::local_accessor<int>;
enum class Colour : short {};
struct Two {
  int first, second;
};

template <typename T> Word word(T value) {
  Word bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

/// Makes the members of a parameter, and compares what a kernel saw of them with what the host
/// sees.
struct Trial {
  static constexpr std::size_t count = 64, mostLeaves = 256;
  suite::Random random{1};
  suite::Usm<int> numbers{count};
  suite::Usm<Word> seen{mostLeaves};
  sycl::buffer<int> buffer{count};
  std::vector<Word> expected;

  Trial() {
    const sycl::host_accessor elements(buffer);
    for (std::size_t i = 0; i < count; ++i)
      elements[i] = numbers[i] = any<int>();
  }

  /// No byte is zero, so that a lost one shows, and no floating-point number is special.
  template <typename T> T any() {
    const Word bits = (random.next() | 0x0909090909090909) & ~0x2020202020202020;
    T value;
    std::memcpy(static_cast<void *>(&value), &bits, sizeof value);
    return value;
  }
  int *pointer() { return &numbers[random.below(count)]; }
  Reader reader(sycl::handler &handler) {
    return {buffer, handler, sycl::range<1>(1), sycl::id<1>(random.below(count))};
  }
  [[nodiscard]] int first(const Reader &reader) const { return numbers[reader.get_offset()[0]]; }

  void check(suite::Case &c) {
    suite::queue().wait_and_throw();
    for (std::size_t i = 0; i < expected.size(); ++i)
      c.equal("member " + std::to_string(i), suite::Bits{seen[i]}, suite::Bits{expected[i]});
  }
};

inline bool fits(suite::Case &c, std::size_t size) {
  // The rest is for the kernel's other parameters.
  const bool room =
      size + 128 <= suite::queue().get_device().get_info<sycl::info::device::max_parameter_size>();
  if (!room)
    c.skip("the parameter is too large for the device");
  return room;
}
