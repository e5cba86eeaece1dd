// Each combination of types and shapes that the device lists multiplies as a scalar model does
// (sycl_ext_oneapi_matrix, "Supported Combinations Per Hardware"), on random elements, strides and
// layouts. The gaps between a result's rows stay as they were.
//
// REQUIRES: aspect-ext_intel_matrix && gpu && full
// RUN: %{build} -fsycl-device-code-split=per_kernel -O2 -o %t.out
// RUN: %{run} %t.out

#include "Inputs/matrices.hpp"

#include <cmath>

using sycl::half;
using sycl::ext::oneapi::bfloat16;

template <typename T> double valueOf(T element) {
  return static_cast<std::conditional_t<std::is_integral_v<T>, int, float>>(element);
}

/// Integers of 8 bits take every value. Floats have no more bits than a tf32.
template <typename T> class RandomMatrix {
public:
  RandomMatrix(int rows, int columns, layout order, suite::Random &random)
      : gap(16 * int(random.below(3))), memory(std::size_t(rows + gap) * (columns + gap)),
        view{memory.get(), rows, columns, gap + strideOf<T>(rows, columns, order), order} {
    for (T &element : memory)
      if constexpr (std::is_integral_v<T>)
        element = T(std::int16_t(random.next()));
      else
        element = T((float(random.below(2048)) - 1024) / 256);
  }

  T &operator()(int row, int column) const { return memory[view.indexOf(row, column)]; }

  const int gap;
  const suite::Usm<T> memory;
  const MatrixView<T> view;
};

template <typename Shape, typename D, layout LayoutA, layout LayoutB>
void multiplies(suite::Case &c, suite::Random &random) {
  constexpr int m = Shape::m, n = Shape::n, k = Shape::k;
  const auto anyLayout = [&] { return random.oneIn(2) ? layout::row_major : layout::col_major; };
  const RandomMatrix<typename Shape::StoredA> a(m, k, LayoutA, random);
  const RandomMatrix<typename Shape::StoredB> b(k, n, LayoutB, random);
  const RandomMatrix<typename Shape::C> start(m, n, anyLayout(), random);
  const RandomMatrix<D> end(m, n, anyLayout(), random);
  std::vector<D> expected(end.memory.begin(), end.memory.end());
  inSubGroups<Shape>(
      1, [a = a.view, b = b.view, start = start.view, end = end.view](sycl::sub_group sg) {
        typename Shape::template Left<LayoutA> left;
        typename Shape::template Right<LayoutB> right;
        typename Shape::Accumulator before;
        joint_matrix<sycl::sub_group, D, use::accumulator, Shape::m, Shape::n> after;
        joint_matrix_load(sg, left, a.at(0, 0), a.stride);
        joint_matrix_load(sg, right, b.at(0, 0), b.stride);
        joint_matrix_load(sg, before, start.at(0, 0), start.stride, start.order);
        joint_matrix_mad(sg, after, left, right, before);
        joint_matrix_store(sg, after, end.at(0, 0), end.stride, end.order);
      });

  // The order of the additions is open, and each may round to the result's type.
  constexpr double epsilon = std::is_integral_v<D>         ? 0
                             : std::is_same_v<D, bfloat16> ? 0x1p-8
                             : std::is_same_v<D, half>     ? 0x1p-11
                                                           : 0x1p-20;
  for (int i = 0; i < m * n; ++i) {
    const int row = i / n, column = i % n;
    double sum = valueOf(start(row, column)), magnitude = std::fabs(sum);
    for (int j = 0; j < k; ++j) {
      const double product = valueOf(a(row, j)) * valueOf(b(j, column));
      sum += product;
      magnitude += std::fabs(product);
    }
    const double actual = valueOf(end(row, column));
    c.equal("row " + std::to_string(row) + ", column " + std::to_string(column),
            std::fabs(actual - sum) <= epsilon * magnitude ? sum : actual, sum);
    expected[end.view.indexOf(row, column)] = end(row, column);
  }
  c.sameBytes("gaps", end.memory.get(), expected.data(), expected.size() * sizeof(D));
}

class Combinations {
public:
  explicit Combinations(suite::Cases &cases) : cases(cases), untested(offeredCombinations()) {}

  /// The layouts of the factors take turns.
  template <typename A, typename B, typename C, typename D, int M, int N, int K, int Lanes = 16>
  void add() {
    using Sizes = Shape<A, B, C, M, N, K, Lanes>;
    constexpr int turn = M + N / 8 + K / 8 + sizeof(C) / 2 + sizeof(D) + std::is_signed_v<B>;
    constexpr layout layouts[] = {layout::row_major, layout::col_major, layout::ext_intel_packed};
    const auto isThis = [](const combination &offer) { return Sizes::template matches<D>(offer); };
    untested.erase(std::remove_if(untested.begin(), untested.end(), isThis), untested.end());
    cases.run(nameOf<A>() + "-" + nameOf<B>() + "-" + nameOf<C>() + "-" + nameOf<D>() + "/" +
                  std::to_string(M) + "x" + std::to_string(N) + "x" + std::to_string(K) + "/" +
                  std::to_string(Lanes),
              [](suite::Case &c) {
                suite::Random random(suite::seed());
                if (!Sizes::template isOffered<D>(c))
                  return;
                for (int trial = 0; trial < 4; ++trial)
                  multiplies<Sizes, D, layouts[turn % 2], layouts[turn % (K > 8 ? 3 : 2)]>(c,
                                                                                           random);
              });
  }

  template <int N> void addIntegers() {
    add<std::int8_t, std::int8_t, int, int, 8, N, 32, N>();
    add<std::int8_t, std::uint8_t, int, int, 5, N, 32, N>();
    add<std::uint8_t, std::int8_t, int, int, 1, N, 32, N>();
    add<std::uint8_t, std::uint8_t, int, int, 7, N, 32, N>();
  }

  template <typename T, int M, int N, int K> void addAccumulators() {
    add<T, T, float, float, M, N, K>();
    add<T, T, T, float, M, N, K>();
    add<T, T, float, T, M, N, K>();
    add<T, T, T, T, M, N, K>();
  }

  template <typename T> void addShapes() {
    add<T, T, float, float, 6, 8, 16, 8>();
    add<T, T, float, float, 3, 16, 16, 32>();
    addAccumulators<T, 8, 16, 16>();
    addAccumulators<T, 16, 16, 16>();
    addAccumulators<T, 1, 64, 16>();
    addAccumulators<T, 1, 64, 32>();
    addAccumulators<T, 32, 64, 16>();
    addAccumulators<T, 32, 64, 32>();
  }

  suite::Cases &cases;
  std::vector<combination> untested;

private:
  template <typename T> static std::string nameOf() {
    return std::is_same_v<T, precision::tf32> ? "tf32"
           : std::is_same_v<T, bfloat16>      ? "bfloat16"
           : std::is_same_v<T, half>          ? "half"
           : std::is_same_v<T, float>
               ? "float"
               : (std::is_signed_v<T> ? "int" : "uint") + std::to_string(8 * sizeof(T));
  }
};

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  Combinations all(cases);
  all.addIntegers<8>();
  all.addIntegers<16>();
  all.addShapes<half>();
  all.addShapes<bfloat16>();
  all.add<bfloat16, bfloat16, float, float, 32, 32, 16, 8>();
  all.add<precision::tf32, precision::tf32, float, float, 8, 16, 8>();
  all.add<std::int8_t, std::int8_t, int, int, 1, 16, 32, 32>();
  cases.run("none-is-left-out",
            [&](suite::Case &c) { c.equal("untested combinations", all.untested.size(), 0); });
  return cases.finish();
}
