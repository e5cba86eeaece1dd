// A joint matrix loads, multiplies, converts and stores as a plain array would, in each layout and
// at the edge of memory (sycl_ext_oneapi_matrix, sycl_ext_intel_matrix). The elements are small
// whole numbers, so every type holds them and their sums exactly.
//
// REQUIRES: aspect-ext_intel_matrix && gpu
// RUN: %{build} -fsycl-device-code-split=per_kernel -O0 -o %t.O0.out
// RUN: %{run} %t.O0.out
// RUN: %{build} -fsycl-device-code-split=per_kernel -O2 -o %t.O2.out
// RUN: %{run} %t.O2.out

#include "Inputs/matrices.hpp"

namespace intel = sycl::ext::intel::experimental::matrix;

/// Two sub-groups each make two tiles of C, from tiles of A and B that lie one after another in K.
template <typename Shape, layout LayoutA, layout LayoutB> void product(suite::Case &c) {
  if (!Shape::isOffered(c))
    return;
  constexpr int m = Shape::m, n = Shape::n, k = Shape::k, steps = 2, tiles = 2, subGroups = 2;
  const Matrix<typename Shape::StoredA> a(tiles * m, steps * k, LayoutA);
  const Matrix<typename Shape::StoredB> b(steps * k, subGroups * n, LayoutB);
  const Matrix<typename Shape::C> start(tiles * m, subGroups * n, layout::row_major);
  const Matrix<typename Shape::C> end(tiles * m, subGroups * n, layout::col_major);
  inSubGroups<Shape>(subGroups, [a = a.view(), b = b.view(), start = start.view(),
                                 end = end.view()](sycl::sub_group sg) {
    const int column = n * static_cast<int>(sg.get_group_linear_id());
    typename Shape::Accumulator sums[tiles];
    for (int t = 0; t < tiles; ++t)
      joint_matrix_load(sg, sums[t], start.at(t * m, column), start.stride, start.order);
    for (int step = 0; step < a.columns / k; ++step) {
      typename Shape::template Right<LayoutB> right;
      joint_matrix_load(sg, right, b.at(step * k, column), b.stride);
      for (int t = 0; t < a.rows / m; ++t) {
        typename Shape::template Left<LayoutA> left;
        joint_matrix_load(sg, left, a.at(t * m, step * k), a.stride);
        joint_matrix_mad(sg, sums[t], left, right, sums[t]);
      }
    }
    for (int t = 0; t < tiles; ++t)
      joint_matrix_store(sg, sums[t], end.at(t * m, column), end.stride, layout::col_major);
  });
  end.expect(c, [&](int row, int column) {
    int sum = start(row, column);
    for (int i = 0; i < steps * k; ++i)
      sum += a(row, i) * b(i, column);
    return sum;
  });
}

template <typename Shape> void elements(suite::Case &c) {
  if (!Shape::isOffered(c))
    return;
  const Matrix<typename Shape::StoredA> out(Shape::m, Shape::n, layout::row_major);
  static_assert(Shape::n == Shape::k, "a copy keeps the shape");
  inSubGroups<Shape>(1, [out = out.view()](sycl::sub_group sg) {
    typename Shape::Accumulator values;
    typename Shape::template Left<layout::row_major> narrow;
    joint_matrix_fill(sg, values, 3);
    joint_matrix_apply(sg, values, [](auto &value) { value *= 2; });
    intel::joint_matrix_apply(sg, values, [](auto &value, std::size_t row, std::size_t column) {
      value += 20 * row + column;
    });
    joint_matrix_copy(sg, values, narrow);
    intel::joint_matrix_store(sg, narrow, out.at(0, 0), out.stride);
  });
  out.expect(c, [](int row, int column) { return 6 + 20 * row + column; });
}

/// The tiles hang over the last rows and columns, where there is no memory.
template <typename Shape> void edges(suite::Case &c) {
  if (!Shape::isOffered(c))
    return;
  constexpr int rows = Shape::m + 3, columns = Shape::n + 4;
  const Matrix<typename Shape::C> in(rows, columns, layout::row_major);
  const Matrix<typename Shape::C> out(rows, columns, layout::row_major);
  const Matrix<typename Shape::C> whole(Shape::m, Shape::n, layout::row_major);
  const std::vector<int> before = out.values();
  inSubGroups<Shape>(
      1, [in = in.view(), out = out.view(), whole = whole.view()](sycl::sub_group sg) {
        typename Shape::Accumulator loaded, filled;
        intel::joint_matrix_load_checked(sg, loaded, in.at(0, 0), in.stride, layout::row_major,
                                         rows, columns, Shape::m, Shape::n);
        intel::joint_matrix_fill_checked(sg, filled, 100, 1, 2, 0, 0);
        joint_matrix_apply(sg, loaded, filled, [](auto &sum, auto &term) { sum += term; });
        joint_matrix_store(sg, loaded, whole.at(0, 0), whole.stride, layout::row_major);
        intel::joint_matrix_store_checked(sg, loaded, out.at(0, 0), out.stride, layout::row_major,
                                          rows, columns, Shape::m, Shape::n);
      });
  const auto tile = [&](int row, int column) {
    const bool inside = Shape::m + row < rows && Shape::n + column < columns;
    return (inside ? in(Shape::m + row, Shape::n + column) : 0) + (row < 1 && column < 2 ? 100 : 0);
  };
  whole.expect(c, tile);
  out.expect(c, [&](int row, int column) {
    return row >= Shape::m && column >= Shape::n ? tile(row - Shape::m, column - Shape::n)
                                                 : before[row * columns + column];
  });
}

int main(int argc, char **argv) {
  using sycl::ext::oneapi::bfloat16;
  constexpr auto byRows = layout::row_major, packed = layout::ext_intel_packed;
  using Bfloat16 = Shape<bfloat16, bfloat16, float, 8, 16, 16>;
  suite::Cases cases(argc, argv);
  cases.run("product/bfloat16", product<Bfloat16, byRows, packed>);
  cases.run("product/half-by-columns", product<Shape<sycl::half, sycl::half, float, 8, 16, 16>,
                                               layout::col_major, layout::col_major>);
  cases.run("product/signed-by-unsigned",
            product<Shape<std::int8_t, std::uint8_t, int, 3, 16, 32>, byRows, packed>);
  cases.run("product/tf32-one-row",
            product<Shape<precision::tf32, precision::tf32, float, 1, 16, 8>, byRows, byRows>);
  cases.run("product/large", product<Shape<bfloat16, bfloat16, float, 32, 64, 16>, byRows, byRows>);
  cases.run("product/sub-group-of-32",
            product<Shape<bfloat16, bfloat16, float, 8, 16, 16, 32>, byRows, packed>);
  cases.run("product/eight-columns",
            product<Shape<std::uint8_t, std::int8_t, int, 8, 8, 32, 8>, byRows, packed>);
  cases.run("elements", elements<Bfloat16>);
  cases.run("edges", edges<Bfloat16>);
  return cases.finish();
}
