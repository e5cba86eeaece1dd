// A bindless image beside its model.
#pragma once

#include "image_formats.hpp"

#include <sycl/ext/oneapi/bindless_images.hpp>

#include <deque>

namespace ex = sycl::ext::oneapi::experimental;

inline ex::bindless_image_sampler bindlessSampler(const Sampler &sampler) {
  return {sampler.addressing, sampler.coordinateMode(), sampler.filter()};
}

/// It starts with random texels, and destroys the handles that it gave out.
struct Bindless {
  Bindless(const Type &type, int channels, int axes, bool layered, suite::Random &random)
      : picture(Format(type.number, std::string("rgba", channels), type.bits),
                {5, axes + layered > 1 ? 3 : 1, axes + layered > 2 ? 4 : 1}, random),
        descriptor(describe(picture.size, type, channels, axes, layered)),
        memory(descriptor, suite::queue()) {
    suite::queue().ext_oneapi_copy(picture.bytes.data(), memory.get_handle(), descriptor).wait();
  }
  Bindless(const Bindless &) = delete;
  Bindless &operator=(const Bindless &) = delete;
  ~Bindless() {
    for (auto &handle : unsampledHandles)
      ex::destroy_image_handle(handle, suite::queue());
    for (auto &handle : sampledHandles)
      ex::destroy_image_handle(handle, suite::queue());
  }

  ex::unsampled_image_handle unsampled() {
    return unsampledHandles.emplace_back(ex::create_image(memory, descriptor, suite::queue()));
  }
  ex::sampled_image_handle sampled(const Sampler &sampler) {
    return sampledHandles.emplace_back(
        ex::create_image(memory, bindlessSampler(sampler), descriptor, suite::queue()));
  }

  [[nodiscard]] Picture download() const {
    Picture now = picture;
    std::fill(now.bytes.begin(), now.bytes.end(), 0x5a);
    suite::queue().ext_oneapi_copy(memory.get_handle(), now.bytes.data(), descriptor).wait();
    return now;
  }

  Picture picture;
  ex::image_descriptor descriptor;
  ex::image_mem memory;

private:
  static ex::image_descriptor describe(const Index &size, const Type &type, int channels, int axes,
                                       bool layered) {
    const sycl::range<3> sides(size[0], axes > 1 ? size[1] : 0, axes > 2 ? size[2] : 0);
    return {sides,     unsigned(channels),
            type.type, layered ? ex::image_type::array : ex::image_type::standard,
            1,         unsigned(layered ? size[axes] : 1)};
  }

  std::vector<ex::unsampled_image_handle> unsampledHandles;
  std::vector<ex::sampled_image_handle> sampledHandles;
};
