// Applies a function to pairs of edge and random values, on the device and on the host.
#pragma once

#include <suite/device.hpp>
#include <suite/random.hpp>

#include <sycl/builtins.hpp>

#include <cmath>
#include <limits>
#include <vector>

template <typename T> std::vector<T> samples() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values = {T(0), T(1), T(-1), T(2), T(3), T(-7), Limits::min(), Limits::max()};
  if constexpr (std::is_floating_point_v<T>)
    values.insert(values.end(), {-T(0), T(0.5), T(-2.5), T(1.5), Limits::denorm_min(),
                                 Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()});
  suite::Random random(1);
  while (values.size() < 32)
    values.push_back(std::is_integral_v<T>
                         ? T(random.next() >> random.below(64))
                         : T(std::ldexp(int(random.next()), random.below(16) - 38.)));
  return values;
}

/// `accepts(x, y, result)` judges what `device(x, y)` gave.
template <typename T, typename Device, typename Accepts>
void forAllPairs(suite::Case &c, Device device, Accepts accepts) {
  const std::vector<T> values = samples<T>();
  const std::size_t count = values.size();
  const suite::Usm<T> in(count);
  const suite::Usm<decltype(device(T(), T()))> out(count * count);
  std::copy(values.begin(), values.end(), in.begin());
  suite::queue()
      .parallel_for(sycl::nd_range<1>(count * count, 64),
                    [=, from = in.get(), to = out.get()](sycl::nd_item<1> item) {
                      const std::size_t i = item.get_global_id(0);
                      to[i] = device(from[i / count], from[i % count]);
                    })
      .wait_and_throw();
  for (std::size_t i = 0; i < out.size(); ++i) {
    const T x = values[i / count], y = values[i % count];
    c.check("right at " + suite::show(x) + ", " + suite::show(y) + ": " + suite::show(out[i]),
            accepts(x, y, out[i]));
  }
}

template <typename T, typename Device, typename Host>
void exactly(suite::Cases &cases, const std::string &name, Device device, Host host) {
  cases.run(name, [=](suite::Case &c) {
    forAllPairs<T>(c, device, [&](T x, T y, auto got) { return got == decltype(got)(host(x, y)); });
  });
}
