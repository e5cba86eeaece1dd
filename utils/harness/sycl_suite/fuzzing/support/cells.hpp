#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <vector>

using Words = std::vector<std::uint64_t>;
using sycl::usm::alloc;

/// Reads hexadecimal numbers.
inline Words words(const char *text) {
  Words found;
  for (char *end = nullptr; *text; text = end)
    found.push_back(std::strtoull(text, &end, 16));
  return found;
}

/// USM, or plain memory for alloc::unknown, whose elements are given, and compared, as bit
/// patterns.
class Storage {
public:
  Storage(alloc kind, std::size_t width, const Words &initial, std::size_t alignment,
          const sycl::queue &owner)
      : queue(owner), width(width), bytes(width * initial.size()),
        plain(kind == alloc::unknown ? bytes.size() : 0),
        base(plain.empty() ? sycl::aligned_alloc(alignment, bytes.size(), queue, kind)
                           : plain.data()) {
    if (!base)
      throw std::bad_alloc();
    for (std::size_t i = 0; i < initial.size(); ++i)
      std::memcpy(&bytes[i * width], &initial[i], width);
    queue.memcpy(base, bytes.data(), bytes.size()).wait_and_throw();
  }
  Storage(const Storage &) = delete;
  Storage &operator=(const Storage &) = delete;
  ~Storage() {
    if (plain.empty())
      sycl::free(base, queue);
  }

  void expect(suite::Case &c, const std::string &name, const Words &expected) {
    queue.memcpy(bytes.data(), base, bytes.size()).wait_and_throw();
    for (std::size_t i = 0; i < expected.size(); ++i) {
      suite::Bits actual{0};
      std::memcpy(&actual.value, &bytes[i * width], width);
      c.equal(name + ", index " + std::to_string(i), actual, suite::Bits{expected[i]});
    }
  }

protected:
  sycl::queue queue;
  std::size_t width;
  std::vector<unsigned char> bytes;
  std::vector<unsigned char> plain;
  void *base;
};

template <typename T> class Cells : public Storage {
public:
  Cells(alloc kind, const Words &initial, std::size_t alignment = 64,
        const sycl::queue &owner = suite::queue())
      : Storage(kind, sizeof(T), initial, alignment, owner) {}

  [[nodiscard]] T *get() const { return static_cast<T *>(base); }

  /// A buffer that starts with these elements, and hands its own back as it goes.
  template <typename Element = T> sycl::buffer<Element> buffer() {
    const auto *const first = reinterpret_cast<const Element *>(bytes.data());
    sycl::buffer<Element> copy(first, first + bytes.size() / sizeof(Element));
    copy.set_final_data(static_cast<Element *>(base));
    return copy;
  }
};
