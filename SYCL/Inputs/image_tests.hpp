// What the tests of images share: launching over texels, and comparing colours with the model's.
#pragma once

#include "pictures.hpp"

#include <suite/vector.hpp>

/// OpenCL leaves the precision of a linear filter open.
inline constexpr double filterError = 1.0 / 64, conversionError = 1e-6;

/// Compares the components that the vector has.
template <typename Vector>
void expectColour(suite::Case &c, const std::string &what, const Vector &actual,
                  const Colour &expected, double error = conversionError) {
  for (int i = 0; i < int(actual.size()); ++i) {
    const auto value = static_cast<double>(actual[i]);
    c.equal(what + ", component " + std::to_string(i),
            std::fabs(value - expected[i]) <= error ? expected[i] : value, expected[i]);
  }
}

inline void expectPicture(suite::Case &c, const std::string &what, const Picture &actual,
                          const Picture &expected) {
  for (std::size_t i = 0; i < actual.count(); ++i)
    expectColour(c, what + ", texel " + std::to_string(i), actual[i], expected[i], 0);
}

template <typename Vector> Vector asVector(const Colour &colour) {
  Vector vector;
  for (int i = 0; i < int(Vector::size()); ++i)
    vector[i] = static_cast<typename Vector::element_type>(colour[i]);
  return vector;
}

/// The first coordinates of a point or an index, as the accessors of images take them.
template <int Count, typename T> auto firstOf(const std::array<T, 3> &all) {
  if constexpr (Count == 1)
    return all[0];
  else if constexpr (Count == 2)
    return sycl::vec<T, 2>(all[0], all[1]);
  else if constexpr (Count == 3)
    return sycl::vec<T, 3>(all[0], all[1], all[2]);
  else
    return sycl::vec<T, 4>(all[0], all[1], all[2], T(0));
}

/// In one work-group, since DPC++ would compile a kernel over a range twice.
template <typename Body> void forEachIndex(sycl::handler &h, std::size_t count, Body body) {
  h.parallel_for(sycl::nd_range<1>(count, count),
                 [=](sycl::nd_item<1> item) { body(item.get_local_id(0)); });
}

inline Index indexOf(std::size_t linear, const Index &size) {
  const int i = int(linear);
  return {i % size[0], i / size[0] % size[1], i / size[0] / size[1]};
}
