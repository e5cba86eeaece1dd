// What Level Zero and SPIR-V have of images, but DPC++ never asks for, against the scalar model:
// packed, sRGB and grey formats, rows with gaps, and samplers that are constants of the kernel.
// Reads whose value is undefined draw a warning.
//
// REQUIRES: reference-runtime && level_zero_dev_kit && aspect-ext_oneapi_bindless_images
// RUN: %{build} %level_zero_options -O0 -o %t.out
// RUN: %{run} %t.out 2> %t.findings
// RUN: %if emulator %{ FileCheck %s --implicit-check-not=undefined-behaviour < %t.findings %}

#include "../../../../../../SYCL/Inputs/image_tests.hpp"

#include <level_zero/ze_api.h>
#include <sycl/backend.hpp>
#include <sycl/ext/oneapi/backend/level_zero.hpp>
#include <sycl/ext/oneapi/bindless_images.hpp>

namespace ex = sycl::ext::oneapi::experimental;

constexpr std::uint32_t width = 7, height = 5, rowPitch = 128;

/// A bindless image over shared USM, with gaps between its rows.
class NativeImage {
public:
  NativeImage(suite::Case &c, const Picture &picture, const ze_image_format_t &format,
              bool linear = false)
      : rowBytes(picture.bytes.size() / height) {
    for (std::size_t y = 0; y < height; ++y)
      std::memcpy(&memory[y * rowPitch], &picture.bytes[y * rowBytes], rowBytes);
    const ze_srgb_ext_desc_t srgb = {ZE_STRUCTURE_TYPE_SRGB_EXT_DESC, nullptr,
                                     picture.format.number == Number::Srgb};
    const ze_custom_pitch_exp_desc_t pitch = {ZE_STRUCTURE_TYPE_CUSTOM_PITCH_EXP_DESC, &srgb,
                                              rowPitch, 0};
    const ze_image_pitched_exp_desc_t usm = {ZE_STRUCTURE_TYPE_PITCHED_IMAGE_EXP_DESC, &pitch,
                                             memory.get()};
    const ze_sampler_desc_t sampler = {ZE_STRUCTURE_TYPE_SAMPLER_DESC, &usm,
                                       ZE_SAMPLER_ADDRESS_MODE_CLAMP,
                                       ze_sampler_filter_mode_t(linear), false};
    const ze_image_bindless_exp_desc_t bindless = {
        ZE_STRUCTURE_TYPE_BINDLESS_IMAGE_EXP_DESC, &sampler,
        ZE_IMAGE_BINDLESS_EXP_FLAG_BINDLESS | ZE_IMAGE_BINDLESS_EXP_FLAG_SAMPLED_IMAGE};
    const ze_image_desc_t desc = {ZE_STRUCTURE_TYPE_IMAGE_DESC,
                                  &bindless,
                                  0,
                                  ZE_IMAGE_TYPE_2D,
                                  format,
                                  width,
                                  height,
                                  1,
                                  0,
                                  0};
    constexpr auto backend = sycl::backend::ext_oneapi_level_zero;
    c.check("created", zeImageCreate(sycl::get_native<backend>(suite::queue().get_context()),
                                     sycl::get_native<backend>(suite::queue().get_device()), &desc,
                                     &image) == ZE_RESULT_SUCCESS &&
                           zeImageGetDeviceOffsetExp(image, &handle) == ZE_RESULT_SUCCESS);
  }
  NativeImage(const NativeImage &) = delete;
  NativeImage &operator=(const NativeImage &) = delete;
  ~NativeImage() { zeImageDestroy(image); }

  void download(Picture &picture) const {
    for (std::size_t y = 0; y < height; ++y)
      std::memcpy(&picture.bytes[y * rowBytes], &memory[y * rowPitch], rowBytes);
  }

  std::uint64_t handle = 0;

private:
  std::size_t rowBytes;
  suite::Usm<std::uint8_t> memory{std::size_t{rowPitch} * height};
  ze_image_handle_t image = nullptr;
};

ze_image_format_t native(ze_image_format_layout_t layout, std::string_view swizzle,
                         ze_image_format_type_t type = ZE_IMAGE_FORMAT_TYPE_UNORM) {
  const auto at = [&](int i) {
    return ze_image_format_swizzle_t(std::string_view("RGBA01").find(swizzle[i]));
  };
  return {layout, type, at(0), at(1), at(2), at(3)};
}

template <typename Body> void forEachTexel(Body body) {
  suite::queue().submit([&](sycl::handler &h) { forEachIndex(h, width * height, body); }).wait();
}

void converts(suite::Case &c, const Format &format, const ze_image_format_t &asNative) {
  suite::Random random(suite::seed());
  const Picture before(format, {width, height, 1}, random);
  const NativeImage image(c, before, asNative);
  Picture expected = before, after = before;
  const suite::Usm<sycl::float4> colours(before.count());
  for (std::size_t i = 0; i < before.count(); ++i) {
    const Colour colour = format.randomColour(random);
    colours[i] = asVector<sycl::float4>(colour);
    expected.set(i, colour);
  }
  forEachTexel([handle = ex::unsampled_image_handle(image.handle), colours = colours.get()](int i) {
    const sycl::int2 at(i % width, i / width);
    const sycl::float4 next = colours[i];
    colours[i] = ex::fetch_image<sycl::float4>(handle, at);
    ex::write_image(handle, at, next);
  });
  for (std::size_t i = 0; i < before.count(); ++i)
    expectColour(c, "read, texel " + std::to_string(i), colours[i], before[i]);
  image.download(after);
  expectPicture(c, "written", after, expected);
}

void constantSampler(suite::Case &c) {
  suite::Random random(suite::seed());
  const Picture picture(Format(Number::Srgb, "rgba", 8), {width, height, 1}, random);
  const NativeImage image(c, picture, native(ZE_IMAGE_FORMAT_LAYOUT_8_8_8_8, "RGBA"));
  const Sampler sampler = {sycl::addressing_mode::mirrored_repeat, true, true};
  const suite::Usm<Point> points(picture.count());
  const suite::Usm<sycl::float4> colours(picture.count());
  for (Point &point : points)
    point = picture.randomPoint(sampler, 2, random);
  forEachTexel([handle = image.handle, points = points.get(), colours = colours.get()](int i) {
    static_cast<void>(handle);
#ifdef __SYCL_DEVICE_ONLY__
    constexpr int normalised = 1, mirrored = 8, linear = 32;
    const __ocl_sampler_t constant = normalised | mirrored | linear;
    colours[i] = __invoke__ImageReadSampler<sycl::float4>(
        __spirv_ConvertHandleToImageINTEL<ex::detail::OCLImageTyRead<2>>(handle),
        firstOf<2>(points[i]), constant);
#endif
  });
  for (std::size_t i = 0; i < picture.count(); ++i)
    expectColour(c, "sample " + std::to_string(i), colours[i],
                 picture.sample(sampler, points[i], 2), 1e-5);
}

void queries(suite::Case &c) {
  suite::Random random(suite::seed());
  const Picture picture(Format(Number::Snorm, "ra", 16), {width, height, 1}, random);
  const NativeImage image(c, picture,
                          native(ZE_IMAGE_FORMAT_LAYOUT_16_16, "R00G", ZE_IMAGE_FORMAT_TYPE_SNORM));
  const suite::Usm<int> answers(picture.count());
  forEachTexel([handle = image.handle, answers = answers.get()](int i) {
    static_cast<void>(handle);
#ifdef __SYCL_DEVICE_ONLY__
    const auto asked = __spirv_ConvertHandleToImageINTEL<ex::detail::OCLImageTyRead<2>>(handle);
    answers[i] =
        i == 0 ? __spirv_ImageQueryOrder<int>(asked) : __spirv_ImageQueryFormat<int>(asked);
#endif
  });
  constexpr int spirvRa = 3, spirvSnormInt16 = 1;
  c.equal("order", answers[0], spirvRa);
  c.equal("format", answers[1], spirvSnormInt16);
}

// CHECK-DAG: sycl-emu: warning: undefined-behaviour: an image is accessed as one of other dimensions
// CHECK-DAG: sycl-emu: warning: undefined-behaviour: an image is accessed with numbers that its format
// CHECK-DAG: sycl-emu: warning: undefined-behaviour: integers are sampled with a linear filter
void undefinedValues(suite::Case &c) {
  suite::Random random(suite::seed());
  const Picture picture(Format(Number::Unorm, "r", 8), {width, height, 1}, random);
  const NativeImage image(c, picture, native(ZE_IMAGE_FORMAT_LAYOUT_8, "R001"), true);
  const suite::Usm<int> values(picture.count());
  forEachTexel([handle = ex::sampled_image_handle(image.handle), values = values.get()](int i) {
    values[i] = ex::sample_image<int>(handle, 0.5F);
  });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  const auto format = [&](const char *name, const Format &model, ze_image_format_t asNative) {
    cases.run(name, [&](suite::Case &c) { converts(c, model, asNative); });
  };
  constexpr Number unorm = Number::Unorm;
  format("5-6-5", {unorm, {{'b', 5}, {'g', 6}, {'r', 5}}},
         native(ZE_IMAGE_FORMAT_LAYOUT_5_6_5, "RGB1"));
  format("5-5-5-1", {unorm, {{'b', 5}, {'g', 5}, {'r', 5}, {'a', 1}}},
         native(ZE_IMAGE_FORMAT_LAYOUT_5_5_5_1, "RGBA"));
  format("4-4-4-4", {unorm, "bgra", 4}, native(ZE_IMAGE_FORMAT_LAYOUT_4_4_4_4, "RGBA"));
  format("10-10-10-2", {unorm, {{'r', 10}, {'g', 10}, {'b', 10}, {'a', 2}}},
         native(ZE_IMAGE_FORMAT_LAYOUT_10_10_10_2, "RGBA"));
  format("srgb", {Number::Srgb, "bgra", 8}, native(ZE_IMAGE_FORMAT_LAYOUT_8_8_8_8, "BGRA"));
  format("luminance", {unorm, "l", 16}, native(ZE_IMAGE_FORMAT_LAYOUT_16, "RRR1"));
  format("intensity", {unorm, "i", 8}, native(ZE_IMAGE_FORMAT_LAYOUT_8, "RRRR"));
  format("alpha", {unorm, "a", 8}, native(ZE_IMAGE_FORMAT_LAYOUT_8, "000R"));
  format("three-shorts", {unorm, "rgb", 16}, native(ZE_IMAGE_FORMAT_LAYOUT_16_16_16, "RGB1"));
  format("three-floats", {Number::Float, "rgb", 32},
         native(ZE_IMAGE_FORMAT_LAYOUT_32_32_32, "RGB1", ZE_IMAGE_FORMAT_TYPE_FLOAT));
  cases.run("constant-sampler", constantSampler);
  cases.run("queries", queries);
  cases.run("undefined-values", undefinedValues);
  return cases.finish();
}
