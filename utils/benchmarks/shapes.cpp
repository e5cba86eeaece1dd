// Rarer shapes of kernel: other types, other math, and other ways to reach memory.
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

/// `function` gets a number from 1 to 3.25.
template <typename T, typename Function> void mapReals(const Run &run, Function function) {
  const Array<T> reals(run.items, [](size_t i) { return 1 + digit(i) / 4.0F; });
  map<T>(run, [=, x = reals.get()](size_t i) { return function(x[i]); });
}

/// `function` gets two numbers of 24 bits that are not zero.
template <typename T, typename Function> void mapIntegers(const Run &run, Function function) {
  const Array<T> numbers(run.items + 1, [](size_t i) { return scattered(i) | 1; });
  map<T>(run, [=, x = numbers.get()](size_t i) { return function(x[i], x[i + 1]); });
}

void halves(const Run &run) {
  mapReals<sycl::half>(run, [](sycl::half x) {
    sycl::half sum = 0;
    for (int i = 0; i < 8; ++i)
      sum = sum / sycl::half(2) + x;
    return sycl::fmax(sum, x);
  });
}

void geometry(const Run &run) {
  const Array<sycl::float4> points(run.items + 1, [](size_t i) {
    return sycl::float4(1.0F + digit(i), digit(i + 1), digit(i + 2), 0);
  });
  map<float>(run, [at = points.get()](size_t i) {
    const sycl::float4 normal = sycl::normalize(sycl::cross(at[i], at[i + 1]) + 1);
    return sycl::dot(normal, at[i]) + sycl::distance(at[i], at[i + 1]);
  });
}

void structures(const Run &run) {
  struct Particle {
    float x, y, z;
  };
  const Array<Particle> before(run.items, [](size_t i) { return Particle{1, 2, 1.0F * digit(i)}; });
  const suite::Usm<Particle> after(run.items);
  run.time([&, in = before.get(), out = after.get()] {
    queue().parallel_for(run.items, [=](sycl::id<1> i) {
      out[i] = {in[i].y * in[i].z, in[i].z + in[i].x, in[i].x - in[i].y};
    });
  });
  run.check(Array<float>(run.items, [&](size_t i) { return after[i].y; }),
            [](size_t i) { return digit(i) + 1; });
}

void division(const Run &run) {
  mapIntegers<int>(run, [](int a, int b) { return a / (b % 1000 + 1) + a % b; });
}

void longDivision(const Run &run) {
  mapIntegers<size_t>(run,
                      [side = run.items / 3](size_t a, size_t b) { return a * 5 / b + b % side; });
}

void hashing(const Run &run) {
  mapIntegers<unsigned>(run, [](unsigned a, unsigned b) {
    for (int round = 0; round < 10; ++round)
      a = sycl::mul_hi(a, 0xd2511f53U) ^ sycl::rotate(b += a * 0xd2511f53U, 7U);
    return sycl::popcount(a) + sycl::clz(b);
  });
}

void doubleMath(const Run &run) {
  mapReals<double>(run, [](double x) {
    return sycl::exp(-x) * sycl::sin(x) + sycl::log(x) * sycl::cos(x) + sycl::pow(x, x / 3);
  });
}

void rareMath(const Run &run) {
  mapReals<float>(run, [](float x) {
    return sycl::sinh(x) + sycl::log1p(x) + sycl::hypot(x, 2.0F) + sycl::erfc(x) + sycl::acosh(x);
  });
}

void remainders(const Run &run) {
  mapReals<float>(run, [](float x) {
    int exponent = 0;
    return sycl::fmod(100.1F, x) + sycl::ldexp(sycl::frexp(x, &exponent), int(x)) + sycl::round(x);
  });
}

void privateSort(const Run &run) {
  mapIntegers<int>(run, [](int a, int b) {
    int keys[16];
    for (int i = 0; i < 16; ++i) {
      const int key = (a >> i ^ b) & 255;
      int at = i;
      for (; at > 0 && keys[at - 1] > key; --at)
        keys[at] = keys[at - 1];
      keys[at] = key;
    }
    return keys[b % 16];
  });
}

void privateCounts(const Run &run) {
  mapIntegers<int>(run, [](int a, int b) {
    int counts[32] = {};
    for (int i = 0; i < 20; ++i)
      counts[a >> i & 31] += i;
    return counts[b & 31];
  });
}

void escapeTime(const Run &run) {
  map<int>(run, [step = 2.0F / float(run.items)](size_t i) {
    const float real = step * float(i) - 1.5F, imaginary = 0.125F;
    float x = 0, y = 0;
    int turns = 0;
    for (; turns < 32 && x * x + y * y < 4; ++turns)
      y = 2 * std::exchange(x, x * x - y * y + real) * y + imaginary;
    return turns / 32;
  });
}

void search(const Run &run) {
  const Array<unsigned> sorted(1024, [](size_t i) { return i << 14; });
  mapIntegers<unsigned>(run, [keys = sorted.get()](unsigned a, unsigned) {
    return unsigned(std::lower_bound(keys, keys + 1024, a) - keys);
  });
}

/// An optimiser can put the sum in closed form.
void idleLoop(const Run &run) {
  mapIntegers<unsigned>(run, [](unsigned a, unsigned b) {
    unsigned sum = 0;
    for (unsigned i = 0; i < b % 2048; ++i)
      sum += a + i;
    return sum;
  });
}

void bytes(const Run &run) {
  const Array<std::uint8_t> pixels(3 * run.items, scattered);
  map<std::uint8_t>(run, [at = pixels.get()](size_t i) {
    return (77 * at[3 * i] + 150 * at[3 * i + 1] + 29 * at[3 * i + 2]) >> 8;
  });
}

void transpose(const Run &run) {
  const size_t side = std::lround(std::sqrt(run.items));
  const Array<float> matrix(run.items, digit);
  map<float>(run, [side, in = matrix.get()](size_t i) { return in[i % side * side + i / side]; });
}

void compareExchange(const Run &run) {
  const Array<float> factors(run.items, digit), largest(run.items / 64);
  run.time([&, in = factors.get(), out = largest.get()] {
    queue().parallel_for(run.items, [=](sycl::id<1> i) {
      const sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device> cell(
          out[i / 64]);
      float seen = cell.load();
      while (!cell.compare_exchange_weak(seen, sycl::fmax(seen, in[i]))) {
      }
    });
  });
  run.check(largest,
            [&](size_t i) { return *std::max_element(&factors[64 * i], &factors[64 * i] + 64); });
}

void groupAlgorithms(const Run &run) {
  const Array<unsigned> digits(run.items, digit), results(run.items);
  run.time([&, in = digits.get(), out = results.get()] {
    queue().parallel_for(sycl::nd_range<1>(run.items, groupSize), [=](sycl::nd_item<1> item) {
      const size_t i = item.get_global_id(0);
      out[i] = sycl::inclusive_scan_over_group(item.get_group(), in[i], sycl::plus<>()) +
               sycl::reduce_over_group(item.get_group(), in[i], sycl::maximum<>());
    });
  });
  run.check(results, [&](size_t i) {
    const unsigned *first = &digits[i - i % groupSize];
    return std::accumulate(first, first + i % groupSize + 1,
                           *std::max_element(first, first + groupSize));
  });
}

void hierarchical(const Run &run) {
  const Array<unsigned> digits(run.items, digit), results(run.items);
  run.time([&, in = digits.get(), out = results.get()] {
    queue().submit([&](sycl::handler &handler) {
      handler.parallel_for_work_group(
          sycl::range(run.items / groupSize), sycl::range(groupSize), [=](sycl::group<1> group) {
            unsigned shared[groupSize];
            group.parallel_for_work_item([&](sycl::h_item<1> item) {
              shared[item.get_local_id(0)] = in[item.get_global_id(0)];
            });
            group.parallel_for_work_item([&](sycl::h_item<1> item) {
              out[item.get_global_id(0)] = shared[groupSize - 1 - item.get_local_id(0)];
            });
          });
    });
  });
  run.check(results, [&](size_t i) { return digits[i ^ (groupSize - 1)]; });
}

} // namespace

int main(int argc, char **argv) {
  return bench::runAll(argc, argv,
                       {{"halves", halves, 1 << 20},
                        {"geometry", geometry, 1 << 18},
                        {"structures", structures, 1 << 20},
                        {"division", division, 1 << 20},
                        {"long-division", longDivision, 1 << 20},
                        {"hashing", hashing, 1 << 20},
                        {"double-math", doubleMath, 1 << 18},
                        {"rare-math", rareMath, 1 << 18},
                        {"remainders", remainders, 1 << 18},
                        {"private-sort", privateSort, 1 << 16},
                        {"private-counts", privateCounts, 1 << 18},
                        {"escape-time", escapeTime, 1 << 18},
                        {"search", search, 1 << 18},
                        {"idle-loop", idleLoop, 1 << 16},
                        {"bytes", bytes, 1 << 20},
                        {"transpose", transpose, 1 << 20},
                        {"compare-exchange", compareExchange, 1 << 18},
                        {"group-algorithms", groupAlgorithms, 1 << 18},
                        {"hierarchical", hierarchical, 1 << 18}});
}
