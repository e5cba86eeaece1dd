// Ordinary SYCL kernels, one of each common shape.
#include <sycl/sycl.hpp>

#include "timing.hpp"

#include <numeric>

namespace {

using bench::Array;
using bench::digit;
using bench::map;
using bench::Run;
using bench::scattered;
using std::size_t;
using suite::queue;

constexpr size_t groupSize = 256;

size_t sideOf(const Run &run) { return std::lround(std::sqrt(run.items)); }

void triad(const Run &run) {
  const Array<float> b(run.items, digit), c(run.items, scattered);
  map<float>(run, [b = b.get(), c = c.get()](size_t i) { return b[i] + 3 * c[i]; });
}

void gather(const Run &run) {
  const Array<float> values(run.items, digit);
  const Array<unsigned> places(run.items, [&](size_t i) { return scattered(i) % run.items; });
  map<float>(run, [from = values.get(), at = places.get()](size_t i) { return from[at[i]]; });
}

void math(const Run &run) {
  const Array<float> angles(run.items, [](size_t i) { return 1 + digit(i) / 4.0; });
  map<float>(run, [x = angles.get()](size_t i) {
    return sycl::exp(-x[i]) * sycl::sin(x[i]) + sycl::log(x[i]) * sycl::sqrt(x[i]);
  });
}

/// Rows of 0 to 9 entries, so that neighbouring work-items loop for different times.
void sparseProduct(const Run &run) {
  Array<unsigned> starts(run.items + 1, digit);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  const size_t entries = starts[run.items];
  const Array<unsigned> columns(entries, [&](size_t i) { return (i / 5 + digit(i)) % run.items; });
  const Array<float> weights(entries, digit), vector(run.items, digit);
  map<float>(run, [start = starts.get(), column = columns.get(), weight = weights.get(),
                   x = vector.get()](size_t row) {
    float sum = 0;
    for (unsigned k = start[row]; k < start[row + 1]; ++k)
      sum += weight[k] * x[column[k]];
    return sum;
  });
}

/// All arithmetic: each body feels the first 256.
void bodies(const Run &run) {
  const Array<float> positions(run.items, [](size_t i) { return scattered(i) % 1000; });
  map<float>(run, [at = positions.get()](size_t i) {
    float force = 0;
    for (size_t other = 0; other < 256; ++other) {
      const float distance = at[other] - at[i];
      force += distance * sycl::rsqrt(distance * distance + 1);
    }
    return force;
  });
}

void stencil(const Run &run) {
  const size_t side = sideOf(run), pitch = side + 2;
  const Array<float> grid(pitch * pitch, digit), results(run.items);
  const auto mean = [pitch, in = grid.get()](size_t row, size_t column) {
    const size_t i = (row + 1) * pitch + column + 1;
    return (in[i] + in[i - 1] + in[i + 1] + in[i - pitch] + in[i + pitch]) / 5;
  };
  run.time([&, out = results.get()] {
    queue().parallel_for(sycl::range(side, side),
                         [=](sycl::id<2> at) { out[at[0] * side + at[1]] = mean(at[0], at[1]); });
  });
  run.check(results, [&](size_t i) { return mean(i / side, i % side); });
}

void histogram(const Run &run) {
  const Array<unsigned> digits(run.items, digit), counts(10);
  run.time([&, in = digits.get(), bins = counts.get()] {
    std::fill(counts.begin(), counts.end(), 0);
    queue().parallel_for(run.items, [=](sycl::id<1> i) {
      using Bin =
          sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device>;
      ++Bin(bins[in[i]]);
    });
  });
  run.check(counts, [&](size_t bin) { return std::count(digits.begin(), digits.end(), bin); });
}

void tiledProduct(const Run &run) {
  constexpr size_t tile = 16;
  const size_t side = sideOf(run);
  const Array<float> left(run.items, digit), right(run.items, digit), product(run.items);
  run.time([&, a = left.get(), b = right.get(), out = product.get()] {
    queue().submit([&](sycl::handler &group) {
      const sycl::local_accessor<float, 2> tileA({tile, tile}, group), tileB({tile, tile}, group);
      group.parallel_for(sycl::nd_range<2>({side, side}, {tile, tile}), [=](sycl::nd_item<2> item) {
        const size_t row = item.get_global_id(0), column = item.get_global_id(1);
        const size_t y = item.get_local_id(0), x = item.get_local_id(1);
        float sum = 0;
        for (size_t start = 0; start < side; start += tile) {
          tileA[y][x] = a[row * side + start + x];
          tileB[y][x] = b[(start + y) * side + column];
          sycl::group_barrier(item.get_group());
          for (size_t k = 0; k < tile; ++k)
            sum += tileA[y][k] * tileB[k][x];
          sycl::group_barrier(item.get_group());
        }
        out[row * side + column] = sum;
      });
    });
  });
  run.check(product, [&](size_t i) {
    float sum = 0;
    for (size_t k = 0; k < side; ++k)
      sum += left[i / side * side + k] * right[k * side + i % side];
    return sum;
  });
}

/// Sixteen barriers for each element.
void scan(const Run &run) {
  const Array<unsigned> digits(run.items, digit), sums(run.items);
  run.time([&, in = digits.get(), out = sums.get()] {
    queue().submit([&](sycl::handler &group) {
      const sycl::local_accessor<unsigned> partial(groupSize, group);
      group.parallel_for(sycl::nd_range<1>(run.items, groupSize), [=](sycl::nd_item<1> item) {
        const size_t me = item.get_local_id(0);
        unsigned sum = in[item.get_global_id(0)];
        for (size_t reach = 1; reach < groupSize; reach *= 2) {
          partial[me] = sum;
          sycl::group_barrier(item.get_group());
          sum += me >= reach ? partial[me - reach] : 0;
          sycl::group_barrier(item.get_group());
        }
        out[item.get_global_id(0)] = sum;
      });
    });
  });
  run.check(sums, [&](size_t i) {
    return std::accumulate(&digits[i - i % groupSize], &digits[i] + 1, 0U);
  });
}

void subGroups(const Run &run) {
  constexpr size_t width = 16;
  const Array<unsigned> digits(run.items, digit), results(run.items);
  run.time([&, in = digits.get(), out = results.get()] {
    queue().parallel_for(sycl::nd_range<1>(run.items, groupSize),
                         [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(width)]] {
                           const sycl::sub_group lanes = item.get_sub_group();
                           const size_t i = item.get_global_id(0);
                           out[i] = sycl::reduce_over_group(lanes, in[i], sycl::plus<>()) +
                                    sycl::permute_group_by_xor(lanes, in[i], 1);
                         });
  });
  run.check(results, [&](size_t i) {
    const unsigned *first = &digits[i - i % width];
    return std::accumulate(first, first + width, digits[i ^ 1]);
  });
}

void reduction(const Run &run) {
  const Array<unsigned> digits(run.items, digit), total(1);
  run.time([&, in = digits.get()] {
    total[0] = 0;
    queue().parallel_for(
        sycl::nd_range<1>(run.items, groupSize), sycl::reduction(total.get(), sycl::plus<>()),
        [=](sycl::nd_item<1> item, auto &sum) { sum += in[item.get_global_id(0)]; });
  });
  run.check(total, [&](size_t) { return std::accumulate(digits.begin(), digits.end(), 0U); });
}

} // namespace

int main(int argc, char **argv) {
  return bench::runAll(argc, argv,
                       {{"triad", triad, 1 << 22},
                        {"stencil", stencil, 1 << 22},
                        {"gather", gather, 1 << 22},
                        {"sparse-product", sparseProduct, 1 << 20},
                        {"histogram", histogram, 1 << 20},
                        {"tiled-product", tiledProduct, 1 << 16},
                        {"scan", scan, 1 << 20},
                        {"sub-groups", subGroups, 1 << 20},
                        {"reduction", reduction, 1 << 20},
                        {"math", math, 1 << 20},
                        {"bodies", bodies, 1 << 16}});
}
