// SYCL 1.2.1's images, image accessors and samplers convert, address and filter as the scalar model
// does, on random texels and coordinates.
//
// REQUIRES: aspect-ext_intel_legacy_image
// RUN: %{build} -Wno-deprecated-declarations -O2 -o %t.O2.out
// RUN: %{run} %t.O2.out
// RUN: %if full %{ %{build} -Wno-deprecated-declarations -O0 -o %t.O0.out %}
// RUN: %if full %{ %{run} %t.O0.out %}

#include "Inputs/image_formats.hpp"

#if __has_include(<sycl/accessor_image.hpp>)
#include <sycl/accessor_image.hpp>
#endif

constexpr auto reading = sycl::access::mode::read, writing = sycl::access::mode::write;
constexpr std::size_t samples = 64;

/// It writes back to the picture.
template <int Dimensions>
sycl::image<Dimensions> imageOf(Picture &picture, const Order &order, const Type &type) {
  sycl::range<Dimensions> size;
  for (int axis = 0; axis < Dimensions; ++axis)
    size[axis] = picture.size[axis];
  return {picture.bytes.data(), order.order, type.type, size};
}

/// Runs the body, or skips the case if the device refuses an order that it need not have.
template <typename Body> bool ifFormatIsOffered(suite::Case &c, const Order &order, Body body) {
  try {
    body();
    return true;
  } catch (const sycl::exception &error) {
    const bool isRefusal = std::strstr(error.what(), "UNSUPPORTED_IMAGE_FORMAT") ||
                           error.code() == sycl::errc::feature_not_supported;
    if (order.order == rgba.order || !isRefusal)
      throw;
    c.skip("the device lacks the format");
    return false;
  }
}

/// Reads each texel of one image, and writes a colour to each of another.
template <typename Vector> void converts(suite::Case &c, const Order &order, const Type &type) {
  suite::Random random(suite::seed());
  const Format format = formatOf(order, type);
  Picture source(format, {7, 5, 1}, random), target = source, expected = source;
  const suite::Usm<Vector> read(source.count()), written(source.count());
  for (std::size_t i = 0; i < source.count(); ++i) {
    written[i] = asVector<Vector>(format.randomColour(random));
    expected.set(i, {double(written[i][0]), double(written[i][1]), double(written[i][2]),
                     double(written[i][3])});
  }
  const bool ran = ifFormatIsOffered(c, order, [&] {
    auto in = imageOf<2>(source, order, type), out = imageOf<2>(target, order, type);
    suite::queue().submit([&](sycl::handler &h) {
      const auto from = in.get_access<Vector, reading>(h);
      const auto to = out.get_access<Vector, writing>(h);
      forEachIndex(
          h, source.count(),
          [=, size = source.size, read = read.get(), written = written.get()](std::size_t i) {
            read[i] = from.read(firstOf<2>(indexOf(i, size)));
            to.write(firstOf<2>(indexOf(i, size)), written[i]);
          });
    });
    suite::queue().wait_and_throw();
  });
  if (!ran)
    return;
  for (std::size_t i = 0; i < source.count(); ++i)
    expectColour(c, "read, texel " + std::to_string(i), read[i], source[i]);
  expectPicture(c, "written", target, expected);
}

/// `read(accessor, point, sampler)` takes one sample.
template <typename Vector, int Dimensions, typename Read>
void samplesWith(suite::Case &c, const Sampler &sampler, const Order &order, const Type &type,
                 Read read, bool wholePoints = false) {
  suite::Random random(suite::seed());
  Picture picture(formatOf(order, type), {5, Dimensions > 1 ? 3 : 1, Dimensions > 2 ? 4 : 1},
                  random);
  const suite::Usm<Point> points(samples);
  const suite::Usm<Vector> colours(samples);
  for (Point &point : points) {
    point = picture.randomPoint(sampler, Dimensions, random);
    for (float &coordinate : point)
      coordinate = wholePoints ? std::floor(coordinate) : coordinate;
  }
  auto image = imageOf<Dimensions>(picture, order, type);
  // DPC++ cannot capture a constant sampler.
  sycl::sampler filter(sampler.coordinateMode(), sampler.addressing, sampler.filter());
  suite::queue().submit([&](sycl::handler &h) {
    const auto texels = image.template get_access<Vector, reading>(h);
    forEachIndex(h, samples, [=, points = points.get(), colours = colours.get()](std::size_t i) {
      colours[i] = read(texels, points[i], filter);
    });
  });
  suite::queue().wait_and_throw();
  for (std::size_t i = 0; i < samples; ++i)
    expectColour(c, "sample " + std::to_string(i), colours[i],
                 picture.sample(sampler, points[i], Dimensions),
                 sampler.linear ? filterError : conversionError);
}

template <int Dimensions> struct AtPoint {
  template <typename Accessor>
  auto operator()(const Accessor &texels, const Point &point, const sycl::sampler &filter) const {
    return texels.read(firstOf<Dimensions == 3 ? 4 : Dimensions>(point), filter);
  }
};

struct AtTexel {
  template <typename Accessor>
  auto operator()(const Accessor &texels, const Point &point, const sycl::sampler &filter) const {
    return texels.read(sycl::int2(int(point[0]), int(point[1])), filter);
  }
};

/// An array accessor takes a 3-D image for its 2-D slices. This reverses them.
void arrays(suite::Case &c) {
  suite::Random random(suite::seed());
  Picture source(formatOf(rgba, sint16), {4, 3, 5}, random), target = source, expected = source;
  const suite::Usm<std::size_t> answers(5);
  {
    constexpr auto array = sycl::access::target::image_array;
    auto in = imageOf<3>(source, rgba, sint16), out = imageOf<3>(target, rgba, sint16);
    suite::queue().submit([&](sycl::handler &h) {
      const sycl::accessor<sycl::int4, 2, reading, array> from(in, h);
      const sycl::accessor<sycl::int4, 2, writing, array> to(out, h);
      forEachIndex(h, source.count(), [=, size = source.size, answers = answers.get()](int i) {
        const Index at = indexOf(i, size);
        to[size[2] - 1 - at[2]].write(firstOf<2>(at), from[at[2]].read(firstOf<2>(at)));
        for (int axis = 0; axis < 3 && i == 0; ++axis)
          answers[axis] = from.get_range()[axis];
        if (i == 0) {
          answers[3] = to.size();
          answers[4] = from[1].size();
        }
      });
    });
  }
  c.each("size", answers.get(), answers.size(),
         [](int i) { return std::array{4, 3, 5, 60, 12}[i]; });
  for (std::size_t i = 0; i < source.count(); ++i) {
    const auto [x, y, z] = indexOf(i, source.size);
    expected.set(i, source.at({x, y, 4 - z}));
  }
  expectPicture(c, "reversed", target, expected);
}

/// The host's rows have a gap between them.
void pitched(suite::Case &c) {
  constexpr int width = 3, height = 4, pitch = 5;
  std::vector<sycl::int4> rows(std::size_t{pitch} * height);
  for (std::size_t i = 0; i < rows.size(); ++i)
    rows[i] = int(i) + 1;
  const suite::Usm<int> read(std::size_t{width} * height);
  sycl::image<2> image(rows.data(), rgba.order, sycl::image_channel_type::signed_int32,
                       {width, height}, sycl::range<1>(pitch * sizeof rows[0]));
  suite::queue().submit([&](sycl::handler &h) {
    const auto texels = image.get_access<sycl::int4, reading>(h);
    forEachIndex(h, read.size(), [=, read = read.get()](int i) {
      read[i] = texels.read(sycl::int2(i % width, i / width)).x();
    });
  });
  suite::queue().wait_and_throw();
  c.each("texel", read.get(), read.size(), [](int i) { return i / width * pitch + i % width + 1; });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  for (const Order &order : orders)
    for (const Type &type : types)
      if (goTogether(order, type))
        cases.run("format/" + nameOf(order, type), [&](suite::Case &c) {
          (type.number == Number::Uint   ? converts<sycl::uint4>
           : type.number == Number::Sint ? converts<sycl::int4>
                                         : converts<sycl::float4>)(c, order, type);
        });
  cases.run("format/as-half", [](suite::Case &c) {
    if (suite::needs(c, sycl::aspect::fp16, "fp16"))
      converts<sycl::half4>(c, rgba, fp16);
  });
  for (const Sampler &sampler : allSamplers()) {
    const auto add = [&](const char *name, auto body) {
      cases.run("sample/" + sampler.name() + "/" + name, body);
    };
    add("1d", [&](auto &c) { samplesWith<sycl::float4, 1>(c, sampler, rgba, fp32, AtPoint<1>()); });
    add("2d", [&](auto &c) { samplesWith<sycl::float4, 2>(c, sampler, r, unorm8, AtPoint<2>()); });
    add("3d", [&](auto &c) { samplesWith<sycl::float4, 3>(c, sampler, rgba, fp16, AtPoint<3>()); });
    if (sampler.linear)
      continue;
    add("int",
        [&](auto &c) { samplesWith<sycl::int4, 2>(c, sampler, rgba, sint16, AtPoint<2>()); });
    if (!sampler.normalised)
      add("at-texel",
          [&](auto &c) { samplesWith<sycl::float4, 2>(c, sampler, rgba, fp32, AtTexel(), true); });
  }
  cases.run("arrays", arrays);
  cases.run("pitched-host-rows", pitched);
  return cases.finish();
}
