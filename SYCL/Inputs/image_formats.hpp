// SYCL's formats of images, beside their models.
#pragma once

#include "image_tests.hpp"

#include <sycl/image.hpp>

struct Order {
  const char *channels;
  sycl::image_channel_order order;
};

struct Type {
  const char *name;
  Number number;
  int bits;
  sycl::image_channel_type type;
};

inline constexpr Order r = {"r", sycl::image_channel_order::r};
inline constexpr Order rgba = {"rgba", sycl::image_channel_order::rgba};
inline constexpr Order orders[] = {r,
                                   rgba,
                                   {"a", sycl::image_channel_order::a},
                                   {"rg", sycl::image_channel_order::rg},
                                   {"ra", sycl::image_channel_order::ra},
                                   {"bgra", sycl::image_channel_order::bgra},
                                   {"argb", sycl::image_channel_order::argb},
                                   {"abgr", sycl::image_channel_order::abgr},
                                   {"l", sycl::image_channel_order::luminance},
                                   {"i", sycl::image_channel_order::intensity}};

inline constexpr Type unorm8 = {"unorm8", Number::Unorm, 8, sycl::image_channel_type::unorm_int8};
inline constexpr Type sint16 = {"sint16", Number::Sint, 16, sycl::image_channel_type::signed_int16};
inline constexpr Type sint8 = {"sint8", Number::Sint, 8, sycl::image_channel_type::signed_int8};
inline constexpr Type uint8 = {"uint8", Number::Uint, 8, sycl::image_channel_type::unsigned_int8};
inline constexpr Type uint32 = {"uint32", Number::Uint, 32,
                                sycl::image_channel_type::unsigned_int32};
inline constexpr Type fp16 = {"fp16", Number::Float, 16, sycl::image_channel_type::fp16};
inline constexpr Type fp32 = {"fp32", Number::Float, 32, sycl::image_channel_type::fp32};
inline constexpr Type types[] = {
    unorm8,
    sint16,
    fp16,
    fp32,
    {"unorm16", Number::Unorm, 16, sycl::image_channel_type::unorm_int16},
    {"snorm8", Number::Snorm, 8, sycl::image_channel_type::snorm_int8},
    {"snorm16", Number::Snorm, 16, sycl::image_channel_type::snorm_int16},
    sint8,
    {"sint32", Number::Sint, 32, sycl::image_channel_type::signed_int32},
    uint8,
    {"uint16", Number::Uint, 16, sycl::image_channel_type::unsigned_int16},
    uint32};

inline Format formatOf(const Order &order, const Type &type) {
  return {type.number, order.channels, type.bits};
}

inline std::string nameOf(const Order &order, const Type &type) {
  return std::string(order.channels) + "/" + type.name;
}

inline bool goTogether(const Order &order, const Type &type) {
  const std::string_view channels = order.channels;
  if (channels == "l" || channels == "i")
    return !formatOf(order, type).isInteger();
  return channels.size() < 4 || channels == "rgba" || type.bits == 8;
}
