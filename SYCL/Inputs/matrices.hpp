// Matrices in shared USM, and the shapes of joint matrices that work on them.
#pragma once

#include <suite/device.hpp>
#include <suite/random.hpp>

#include <sycl/ext/oneapi/experimental/device_architecture.hpp>
#include <sycl/ext/oneapi/matrix/matrix.hpp>
#include <sycl/sub_group.hpp>

#include <algorithm>
#include <vector>

using namespace sycl::ext::oneapi::experimental::matrix;

template <typename T> struct MatrixView {
  int indexOf(int row, int column) const {
    constexpr int perDword = 4 / sizeof(T);
    return order == layout::row_major ? row * stride + column
           : order == layout::col_major
               ? column * stride + row
               : row / perDword * stride + column * perDword + row % perDword;
  }

  auto at(int row, int column) const {
    return sycl::address_space_cast<sycl::access::address_space::global_space,
                                    sycl::access::decorated::no>(first + indexOf(row, column));
  }

  T *first;
  int rows, columns, stride;
  layout order;
};

/// Without gaps.
template <typename T> int strideOf(int rows, int columns, layout order) {
  return order == layout::row_major   ? columns
         : order == layout::col_major ? rows
                                      : columns * 4 / sizeof(T);
}

/// It starts with random whole numbers. Those of a signed type may be negative, and those of an
/// unsigned one may have their top bit set.
template <typename T> class Matrix {
public:
  Matrix(int rows, int columns, layout order)
      : memory(rows * columns),
        shape{memory.get(), rows, columns, strideOf<T>(rows, columns, order), order} {
    static suite::Random random(suite::seed());
    for (T &element : memory)
      element = static_cast<T>(static_cast<int>(random.below(11)) - 5);
  }

  MatrixView<T> view() const { return shape; }
  int operator()(int row, int column) const {
    return static_cast<int>(static_cast<float>(memory[shape.indexOf(row, column)]));
  }

  std::vector<int> values() const {
    std::vector<int> all(memory.size());
    for (int i = 0; i < static_cast<int>(all.size()); ++i)
      all[i] = (*this)(i / shape.columns, i % shape.columns);
    return all;
  }

  template <typename Expected> void expect(suite::Case &c, Expected expected) const {
    c.each(
        "matrix", values().data(), memory.size(),
        [&](int i) { return expected(i / shape.columns, i % shape.columns); }, "row-major index");
  }

private:
  suite::Usm<T> memory;
  MatrixView<T> shape;
};

template <typename T> constexpr matrix_type matrixTypeOf() {
  return std::is_same_v<T, std::int8_t>       ? matrix_type::sint8
         : std::is_same_v<T, std::uint8_t>    ? matrix_type::uint8
         : std::is_same_v<T, int>             ? matrix_type::sint32
         : std::is_same_v<T, float>           ? matrix_type::fp32
         : std::is_same_v<T, sycl::half>      ? matrix_type::fp16
         : std::is_same_v<T, precision::tf32> ? matrix_type::tf32
                                              : matrix_type::bf16;
}

inline std::vector<combination> offeredCombinations() {
  namespace info = sycl::ext::oneapi::experimental::info;
  return suite::queue().get_device().get_info<info::device::matrix_combinations>();
}

template <typename A, typename B, typename Sum, int M, int N, int K, int Lanes = 16> struct Shape {
  static constexpr int m = M, n = N, k = K, lanes = Lanes;
  using StoredA = std::conditional_t<std::is_same_v<A, precision::tf32>, float, A>;
  using StoredB = std::conditional_t<std::is_same_v<B, precision::tf32>, float, B>;
  using C = Sum;
  template <layout Layout> using Left = joint_matrix<sycl::sub_group, A, use::a, M, K, Layout>;
  template <layout Layout> using Right = joint_matrix<sycl::sub_group, B, use::b, K, N, Layout>;
  using Accumulator = joint_matrix<sycl::sub_group, C, use::accumulator, M, N>;

  template <typename Result> static bool matches(const combination &offer) {
    return offer.atype == matrixTypeOf<A>() && offer.btype == matrixTypeOf<B>() &&
           offer.ctype == matrixTypeOf<C>() && offer.dtype == matrixTypeOf<Result>() &&
           (offer.msize == M || offer.max_msize >= M) && offer.nsize == N && offer.ksize == K;
  }

  /// Skips the case if not.
  template <typename Result = C> static bool isOffered(suite::Case &c) {
    const std::vector<combination> all = offeredCombinations();
    const bool offered = std::any_of(all.begin(), all.end(), matches<Result>);
    if (!offered)
      c.skip("the device has no such matrices");
    return offered;
  }
};

template <typename Shape, typename Body> void inSubGroups(int count, Body body) {
  const std::size_t items = count * Shape::lanes;
  suite::queue()
      .parallel_for(sycl::nd_range<1>(items, items),
                    [=](sycl::nd_item<1> item)
                        [[sycl::reqd_sub_group_size(Shape::lanes)]] { body(item.get_sub_group()); })
      .wait_and_throw();
}
