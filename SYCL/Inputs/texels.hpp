// A scalar model of images, from "Image Addressing and Filtering" and "Conversion Rules" in the
// OpenCL specification, to which SYCL refers.
#pragma once

#include <suite/device.hpp>
#include <suite/random.hpp>
#include <suite/vector.hpp>

#include <sycl/half_type.hpp>
#include <sycl/sampler.hpp>

#include <algorithm>
#include <array>
#include <cmath>

using Colour = std::array<double, 4>;
using Point = std::array<float, 3>;
using Index = std::array<int, 3>;

enum class Number : std::uint8_t { Unorm, Snorm, Uint, Sint, Float, Srgb };

struct Channel {
  char name; ///< One of "rgba"; 'l' for luminance, and 'i' for intensity.
  int bits;
};

struct Format {
  /// The channels lie from the lowest bit up.
  Format(Number number, std::vector<Channel> channels)
      : number(number), channels(std::move(channels)) {}
  Format(Number number, const std::string &order, int bits) : number(number) {
    for (const char name : order)
      channels.push_back({name, bits});
  }

  [[nodiscard]] int bytes() const {
    int bits = 0;
    for (const Channel &channel : channels)
      bits += channel.bits;
    return bits / 8;
  }
  [[nodiscard]] bool isInteger() const { return number == Number::Uint || number == Number::Sint; }
  [[nodiscard]] bool isSigned() const { return number == Number::Snorm || number == Number::Sint; }
  [[nodiscard]] double largest(const Channel &channel) const {
    return std::ldexp(1, channel.bits - isSigned()) - 1;
  }

  [[nodiscard]] double valueOf(const Channel &channel, std::uint32_t bits) const {
    if (number == Number::Float)
      return channel.bits == 32 ? sycl::bit_cast<float>(bits)
                                : float(sycl::bit_cast<sycl::half>(std::uint16_t(bits)));
    const double whole = bits > largest(channel) ? bits - std::ldexp(1, channel.bits) : bits;
    const double value = isInteger() ? whole : std::max(whole / largest(channel), -1.0);
    if (number != Number::Srgb || channel.name == 'a')
      return value;
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  }

  [[nodiscard]] std::uint32_t bitsOf(const Channel &channel, double value) const {
    if (number == Number::Float)
      return channel.bits == 32 ? sycl::bit_cast<std::uint32_t>(float(value))
                                : sycl::bit_cast<std::uint16_t>(sycl::half(float(value)));
    if (number == Number::Srgb && channel.name != 'a')
      value = value < 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
    const double most = largest(channel), whole = isInteger() ? value : std::rint(value * most);
    return std::int64_t(std::clamp(whole, isSigned() ? -most - 1 : 0, most));
  }

  [[nodiscard]] Colour decode(const std::uint8_t *texel) const {
    Colour colour = {0, 0, 0, 1};
    int at = 0;
    for (const Channel &channel : channels) {
      std::uint32_t bits = 0;
      for (int bit = 0; bit < channel.bits; ++bit, ++at)
        bits |= std::uint32_t(texel[at / 8] >> at % 8 & 1) << bit;
      const int copies = channel.name == 'i' ? 4 : channel.name == 'l' ? 3 : 1;
      std::fill_n(&colour[componentOf(channel)], copies, valueOf(channel, bits));
    }
    return colour;
  }

  void encode(const Colour &colour, std::uint8_t *texel) const {
    std::fill_n(texel, bytes(), 0);
    int at = 0;
    for (const Channel &channel : channels) {
      const std::uint32_t bits = bitsOf(channel, colour[componentOf(channel)]);
      for (int bit = 0; bit < channel.bits; ++bit, ++at)
        texel[at / 8] |= (bits >> bit & 1) << at % 8;
    }
  }

  /// What a write may be given. It is often out of range, and never near a tie in rounding.
  Colour randomColour(suite::Random &random) const {
    Colour colour = {};
    for (const Channel &channel : channels) {
      const double most = largest(channel), quarter = random.oneIn(2) ? 0.25 : -0.25;
      const auto upTo = [&](double limit) { return double(random.below(std::size_t(limit) + 1)); };
      const double whole = upTo(channel.bits < 32 && random.oneIn(4) ? 2 * most : most) *
                           (random.oneIn(isSigned() ? 2 : 8) && number != Number::Uint ? -1 : 1);
      colour[componentOf(channel)] = number == Number::Float ? (upTo(2000) - 1000) / 1024
                                     : isInteger()           ? whole
                                     : number == Number::Srgb
                                         ? valueOf(channel, std::uint32_t(upTo(most)))
                                         : (whole + quarter) / most;
    }
    return colour;
  }

  static std::size_t componentOf(const Channel &channel) {
    const std::size_t component = std::string_view("rgba").find(channel.name);
    return component < 4 ? component : 0;
  }

  Number number;
  std::vector<Channel> channels;
};

struct Sampler {
  [[nodiscard]] std::string name() const {
    using Mode = sycl::addressing_mode;
    return std::string(addressing == Mode::none            ? "none"
                       : addressing == Mode::clamp         ? "border"
                       : addressing == Mode::clamp_to_edge ? "edge"
                       : addressing == Mode::repeat        ? "repeat"
                                                           : "mirror") +
           (normalised ? "-normalised" : "") + (linear ? "-linear" : "");
  }
  [[nodiscard]] auto coordinateMode() const {
    return normalised ? sycl::coordinate_normalization_mode::normalized
                      : sycl::coordinate_normalization_mode::unnormalized;
  }
  [[nodiscard]] auto filter() const {
    return linear ? sycl::filtering_mode::linear : sycl::filtering_mode::nearest;
  }

  sycl::addressing_mode addressing;
  bool normalised, linear;
};

/// Each whose results are defined.
inline std::vector<Sampler> allSamplers() {
  using Mode = sycl::addressing_mode;
  std::vector<Sampler> all;
  for (const bool linear : {false, true})
    for (const Mode mode :
         {Mode::none, Mode::clamp, Mode::clamp_to_edge, Mode::repeat, Mode::mirrored_repeat}) {
      all.push_back({mode, true, linear});
      if (mode != Mode::repeat && mode != Mode::mirrored_repeat)
        all.push_back({mode, false, linear});
    }
  return all;
}

/// An image on the host, with random texels.
struct Picture {
  Picture(const Format &format, const Index &size, suite::Random &random)
      : format(format), size(size), bytes(count() * format.bytes()) {
    for (std::size_t i = 0; i < count(); ++i)
      set(i, format.randomColour(random));
  }

  [[nodiscard]] std::size_t count() const { return std::size_t(size[0]) * size[1] * size[2]; }
  [[nodiscard]] int placeOf(const Index &i) const {
    return (i[2] * size[1] + i[1]) * size[0] + i[0];
  }
  [[nodiscard]] Colour operator[](std::size_t i) const {
    return format.decode(&bytes[i * format.bytes()]);
  }
  void set(std::size_t i, const Colour &colour) {
    format.encode(colour, &bytes[i * format.bytes()]);
  }

  /// Outside, the border: black, and opaque unless the format has alpha.
  [[nodiscard]] Colour at(const Index &i) const {
    constexpr std::uint8_t zeros[16] = {};
    for (int axis = 0; axis < 3; ++axis)
      if (i[axis] < 0 || i[axis] >= size[axis])
        return format.decode(zeros);
    return (*this)[placeOf(i)];
  }

  /// Filters along the first `axes`. A further coordinate picks a layer.
  [[nodiscard]] Colour sample(const Sampler &sampler, const Point &point, int axes) const {
    std::array<Index, 2> ends = {};
    std::array<double, 3> far = {};
    for (int axis = 0; axis < 3; ++axis) {
      ends[0][axis] = ends[1][axis] = std::clamp(int(std::rint(point[axis])), 0, size[axis] - 1);
      if (axis < axes)
        far[axis] = locate(sampler, point[axis], size[axis], ends[0][axis], ends[1][axis]);
    }
    Colour sum = {};
    for (int corner = 0; corner < 8; ++corner) {
      Index i = {};
      double weight = 1;
      for (int axis = 0; axis < 3; ++axis) {
        i[axis] = ends[corner >> axis & 1][axis];
        weight *= corner >> axis & 1 ? far[axis] : 1 - far[axis];
      }
      for (int component = 0; component < 4; ++component)
        sum[component] += weight * at(i)[component];
    }
    return sum;
  }

  /// In eighths of a texel, and up to two images away. Normalised ones avoid the texels' edges,
  /// which their rounding could cross.
  Point randomPoint(const Sampler &sampler, int axes, suite::Random &random) const {
    Point point = {};
    for (int axis = 0; axis < 3; ++axis) {
      const auto side = float(size[axis]);
      const auto eighths = [&](int texels) { return float(random.below(8 * texels + 1)) / 8; };
      if (axis >= axes) {
        point[axis] = float(random.below(size[axis]));
        continue;
      }
      point[axis] = sampler.addressing == sycl::addressing_mode::none
                        ? 0.5F + eighths(size[axis] - 1)
                    : random.oneIn(3) ? eighths(5 * size[axis]) - 2 * side
                                      : eighths(size[axis] + 1) - 0.5F;
      if (sampler.normalised)
        point[axis] = (point[axis] + (sampler.linear ? 0 : 0.0625F)) / side;
    }
    return point;
  }

  Format format;
  Index size;
  std::vector<std::uint8_t> bytes;

private:
  /// Sets the two texels between which the coordinate lies, and returns the weight of the second.
  static double locate(const Sampler &sampler, double s, int w, int &i0, int &i1) {
    using Mode = sycl::addressing_mode;
    const double u = sampler.addressing == Mode::repeat ? (s - std::floor(s)) * w
                     : sampler.addressing == Mode::mirrored_repeat
                         ? std::fabs(s - 2 * std::rint(0.5 * s)) * w
                         : s * (sampler.normalised ? w : 1);
    i0 = int(std::floor(sampler.linear ? u - 0.5 : u));
    i1 = i0 + 1;
    const double weight = sampler.linear ? u - 0.5 - i0 : 0;
    for (int *i : {&i0, &i1})
      if (sampler.addressing == Mode::repeat)
        *i = (*i + w) % w;
      else if (sampler.addressing != Mode::clamp)
        *i = std::clamp(*i, 0, w - 1);
    return weight;
  }
};

/// A card's filter has weights of 8 bits.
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
