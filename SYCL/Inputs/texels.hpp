// A scalar model of texels, by the conversion rules of OpenCL's images.
#pragma once

#include <suite/device.hpp>
#include <suite/random.hpp>

#include <sycl/half_type.hpp>

#include <algorithm>
#include <array>
#include <cmath>

using Colour = std::array<double, 4>;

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
