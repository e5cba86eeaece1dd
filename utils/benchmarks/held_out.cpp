// Kernels that the compiler is never tuned to, so that they show whether tuning carries over.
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

void optionPrices(const Run &run) {
  const Array<float> prices(run.items, [](size_t i) { return 20 + digit(i); });
  map<float>(run, [price = prices.get()](size_t i) {
    const float spread = sycl::log(price[i] / 25) * 4 + 0.2F;
    const auto below = [](float x) { return sycl::erfc(-x * 0.7071F) / 2; };
    return price[i] * below(spread) - 25 * sycl::exp(-0.02F) * below(spread - 0.25F);
  });
}

void complexProduct(const Run &run) {
  const Array<sycl::double2> numbers(run.items + 1,
                                     [](size_t i) { return sycl::double2(digit(i), 2); });
  map<double>(run, [z = numbers.get()](size_t i) {
    return sycl::hypot(z[i].x() * z[i + 1].x() - z[i].y() * z[i + 1].y(),
                       z[i].x() * z[i + 1].y() + z[i].y() * z[i + 1].x());
  });
}

void commonDivisor(const Run &run) {
  const Array<unsigned> numbers(run.items, scattered);
  map<unsigned>(run, [in = numbers.get()](size_t i) {
    unsigned a = in[i], b = 720720;
    while (b != 0)
      a = std::exchange(b, a % b);
    return a;
  });
}

void convolution(const Run &run) {
  constexpr size_t taps = 31;
  const Array<short> samples(run.items + taps, digit), weights(taps, digit);
  map<int>(run, [in = samples.get(), weight = weights.get()](size_t i) {
    return std::inner_product(weight, weight + taps, in + i, 0);
  });
}

void checksum(const Run &run) {
  const Array<unsigned> table(256, scattered), words(run.items, scattered);
  map<unsigned>(run, [lookUp = table.get(), in = words.get()](size_t i) {
    unsigned sum = in[i];
    for (int byte = 0; byte < 8; ++byte)
      sum = lookUp[sum & 255] ^ sum >> 8;
    return sum;
  });
}

void nearestCentre(const Run &run) {
  const Array<float> points(4 * run.items, digit), centres(4 * 8, digit);
  map<int>(run, [point = points.get(), centre = centres.get()](size_t i) {
    float distances[8] = {};
    for (size_t k = 0; k < 8; ++k)
      for (size_t axis = 0; axis < 4; ++axis)
        distances[k] += sycl::fabs(point[4 * i + axis] - centre[4 * k + axis]);
    return int(std::min_element(distances, distances + 8) - distances);
  });
}

void activation(const Run &run) {
  const Array<sycl::half> inputs(run.items, [](size_t i) { return 0.25F * digit(i) - 1; });
  map<float>(run, [x = inputs.get()](size_t i) {
    return sycl::clamp(float(x[i] * x[i]), 0.0F, 6.0F) * sycl::tanh(float(x[i]));
  });
}

void localHistogram(const Run &run) {
  constexpr size_t groupSize = 128;
  const Array<unsigned> digits(run.items, digit), counts(run.items);
  run.time([&, in = digits.get(), out = counts.get()] {
    queue().submit([&](sycl::handler &handler) {
      const sycl::local_accessor<unsigned> bins(groupSize, handler);
      handler.parallel_for(sycl::nd_range<1>(run.items, groupSize), [=](sycl::nd_item<1> item) {
        using Bin =
            sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;
        bins[item.get_local_id(0)] = 0;
        sycl::group_barrier(item.get_group());
        ++Bin(bins[in[item.get_global_id(0)]]);
        sycl::group_barrier(item.get_group());
        out[item.get_global_id(0)] = bins[item.get_local_id(0)];
      });
    });
  });
  run.check(counts, [&](size_t i) {
    const unsigned *first = &digits[i - i % groupSize];
    return std::count(first, first + groupSize, i % groupSize);
  });
}

} // namespace

int main(int argc, char **argv) {
  return bench::runAll(argc, argv,
                       {{"option-prices", optionPrices, 1 << 18},
                        {"complex-product", complexProduct, 1 << 18},
                        {"common-divisor", commonDivisor, 1 << 18},
                        {"convolution", convolution, 1 << 20},
                        {"checksum", checksum, 1 << 20},
                        {"nearest-centre", nearestCentre, 1 << 18},
                        {"activation", activation, 1 << 20},
                        {"local-histogram", localHistogram, 1 << 20}});
}
