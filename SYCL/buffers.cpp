// Accessors reach the elements of a buffer in row-major order, whole or from an offset, and the
// runtime keeps the host, the device and sub-buffers in step (SYCL 2020, 4.7.2 "Buffers" and 4.7.6
// "Accessors").
//
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>

#include <array>
#include <numeric>
#include <vector>

template <typename Group> void submit(Group group) { suite::queue().submit(group); }

/// Gives `use(buffer)` a buffer of 0, 1, 2..., and compares what its destructor writes back.
template <int Dimensions, typename Use, typename Expected>
void expect(suite::Case &c, sycl::range<Dimensions> range, Use use, Expected expected) {
  std::vector<int> values(range.size());
  std::iota(values.begin(), values.end(), 0);
  {
    sycl::buffer buffer(values.data(), range);
    use(buffer);
  }
  suite::queue().wait_and_throw();
  c.each("element", values.data(), values.size(), expected);
}

void negate(sycl::buffer<int> &buffer) {
  submit([&](sycl::handler &h) {
    const sycl::accessor cells(buffer, h);
    h.parallel_for(buffer.size(), [=](sycl::id<1> i) { cells[i] = -cells[i]; });
  });
}

void ranged(suite::Case &c) {
  const auto use = [](sycl::buffer<int, 3> &buffer) {
    submit([&](sycl::handler &h) {
      const sycl::range<3> part(2, 3, 4);
      const sycl::accessor cells(buffer, h, part, sycl::id<3>(1, 2, 3));
      h.parallel_for(part, [=](sycl::id<3> i) { cells[i[0]][i[1]][i[2]] += 1000 * (i[2] + 1); });
    });
  };
  expect(c, sycl::range<3>(4, 5, 8), use, [](int i) {
    const int plane = i / 40, row = i / 8 % 5, column = i % 8;
    const bool inside = plane >= 1 && plane < 3 && row >= 2 && column >= 3 && column < 7;
    return i + (inside ? 1000 * (column - 2) : 0);
  });
}

void hostAccessor(suite::Case &c) {
  const auto use = [](sycl::buffer<int> &buffer) {
    negate(buffer);
    for (int &value : sycl::host_accessor(buffer, sycl::range<1>(10), sycl::id<1>(5)))
      value *= 3;
    negate(buffer);
  };
  expect(c, sycl::range<1>(100), use, [](int i) { return i >= 5 && i < 15 ? 3 * i : i; });
}

void subBuffer(suite::Case &c) {
  const auto bits = suite::queue().get_device().get_info<sycl::info::device::mem_base_addr_align>();
  const int start = std::max(bits / 32, 1U);
  const auto use = [&](sycl::buffer<int> &buffer) {
    sycl::buffer<int> part(buffer, sycl::id<1>(start), sycl::range<1>(7));
    negate(part);
    negate(buffer);
  };
  expect(c, sycl::range<1>(start + 20), use,
         [&](int i) { return i >= start && i < start + 7 ? i : -i; });
}

void reinterpreted(suite::Case &c) {
  const auto use = [](sycl::buffer<int> &buffer) {
    auto bytes = buffer.reinterpret<unsigned char>();
    submit([&](sycl::handler &h) {
      const sycl::accessor cells(bytes, h);
      h.parallel_for(buffer.size(), [=](sycl::id<1> i) { cells[4 * i + 1] = 2; });
    });
  };
  expect(c, sycl::range<1>(33), use, [](int i) { return i + 0x200; });
}

void placeholder(suite::Case &c) {
  const auto use = [](sycl::buffer<int> &buffer) {
    const sycl::accessor<int, 0> first(buffer);
    submit([&](sycl::handler &h) {
      h.require(first);
      h.single_task([=] { first = 42; });
    });
  };
  expect(c, sycl::range<1>(3), use, [](int i) { return i == 0 ? 42 : i; });
}

void copyRectangle(suite::Case &c) {
  const auto use = [](sycl::buffer<int, 2> &buffer) {
    const int rectangle[] = {-1, -2, -3, -4, -5, -6};
    sycl::buffer<int, 2> source(rectangle, {2, 3});
    submit([&](sycl::handler &h) {
      h.copy(sycl::accessor(source, h, sycl::read_only),
             sycl::accessor(buffer, h, sycl::range<2>(2, 3), sycl::id<2>(1, 4), sycl::write_only));
    });
  };
  expect(c, sycl::range<2>(4, 10), use, [](int i) {
    const int row = i / 10 - 1, column = i % 10 - 4;
    return row >= 0 && row < 2 && column >= 0 && column < 3 ? -1 - 3 * row - column : i;
  });
}

void copyBox(suite::Case &c) {
  const auto use = [](sycl::buffer<int, 3> &buffer) {
    std::vector<int> numbers(4 * 6 * 5);
    std::iota(numbers.begin(), numbers.end(), 1000);
    sycl::buffer<int, 3> source(numbers.data(), {4, 6, 5});
    const sycl::range<3> box(2, 2, 3);
    submit([&](sycl::handler &h) {
      h.copy(sycl::accessor(source, h, box, sycl::id<3>(2, 1, 1), sycl::read_only),
             sycl::accessor(buffer, h, box, sycl::id<3>(1, 2, 4), sycl::write_only));
    });
  };
  expect(c, sycl::range<3>(4, 5, 8), use, [](int i) {
    const unsigned plane = i / 40 - 1, row = i / 8 % 5 - 2, column = i % 8 - 4;
    const int source = 1000 + 30 * (plane + 2) + 5 * (row + 1) + column + 1;
    return plane < 2 && row < 2 && column < 3 ? source : i;
  });
}

void fillPart(suite::Case &c) {
  const auto use = [](sycl::buffer<int> &buffer) {
    submit([&](sycl::handler &h) {
      h.fill(sycl::accessor(buffer, h, sycl::range<1>(9), sycl::id<1>(3), sycl::write_only), -7);
    });
  };
  expect(c, sycl::range<1>(20), use, [](int i) { return i >= 3 && i < 12 ? -7 : i; });
}

// A fill of bytes 2 to 5, as halves; then a copy to bytes 11, 12, 16 and 17, as rows of five.
void narrowElements(suite::Case &c) {
  const auto use = [](sycl::buffer<int> &buffer) {
    auto halves = buffer.reinterpret<short>();
    auto rows = buffer.reinterpret<char, 2>(sycl::range<2>(4, 5));
    const char bytes[] = {1, 2, 3, 4};
    submit([&](sycl::handler &h) {
      h.fill(sycl::accessor(halves, h, sycl::range<1>(2), sycl::id<1>(1), sycl::write_only),
             short(7));
    });
    submit([&](sycl::handler &h) {
      h.copy(bytes,
             sycl::accessor(rows, h, sycl::range<2>(2, 2), sycl::id<2>(2, 1), sycl::write_only));
    });
    suite::queue().wait_and_throw();
  };
  constexpr int expected[] = {0x00070000, 0x00000007, 0x01000002, 0x00000002, 0x00000403};
  expect(c, sycl::range<1>(5), use, [&](int i) { return expected[i]; });
}

// Unlike a fill of USM, this one hands its pattern to the driver.
template <int Words> void fillWide(suite::Case &c) {
  using Pattern = std::array<int, Words>;
  const auto use = [](sycl::buffer<int> &buffer) {
    auto wide = buffer.reinterpret<Pattern>();
    Pattern pattern;
    std::iota(pattern.begin(), pattern.end(), -100);
    submit([&](sycl::handler &h) { h.fill(sycl::accessor(wide, h, sycl::write_only), pattern); });
  };
  expect(c, sycl::range<1>(5 * Words), use, [](int i) { return i % Words - 100; });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("ranged-3d", ranged);
  cases.run("host-accessor", hostAccessor);
  cases.run("sub-buffer", subBuffer);
  cases.run("reinterpret", reinterpreted);
  cases.run("placeholder-0d", placeholder);
  cases.run("copy-2d", copyRectangle);
  cases.run("copy-3d", copyBox);
  cases.run("narrow-elements", narrowElements);
  cases.run("fill/part", fillPart);
  cases.run("fill/8-byte", fillWide<2>);
  cases.run("fill/64-byte", fillWide<16>);
  return cases.finish();
}
