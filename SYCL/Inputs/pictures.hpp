// A scalar model of images and samplers, by OpenCL's rules of addressing and filtering.
#pragma once

#include "texels.hpp"

#include <sycl/sampler.hpp>

using Point = std::array<float, 3>;
using Index = std::array<int, 3>;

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
