// Bindless images are fetched, sampled, written and copied as the scalar model says
// (sycl_ext_oneapi_bindless_images), on random texels and coordinates.
//
// REQUIRES: aspect-ext_oneapi_bindless_images && full
// RUN: %{build} -O2 -o %t.O2.out
// RUN: %{run} %t.O2.out
// RUN: %{build} -O0 -o %t.O0.out
// RUN: %{run} %t.O0.out

#include "Inputs/bindless_images.hpp"

constexpr std::size_t samples = 64;

template <typename Body> void forEachIndex(std::size_t count, Body body) {
  suite::queue().submit([&](sycl::handler &h) { forEachIndex(h, count, body); }).wait_and_throw();
}

/// Fetches each texel, and writes another in its place.
template <typename T, int Channels, int Axes, bool Layered = false>
void fetchesAndWrites(suite::Case &c, const Type &type) {
  using Vector = sycl::vec<T, Channels>;
  using Data = std::conditional_t<Channels == 1, T, Vector>;
  if (Layered && !suite::needs(c, sycl::aspect::ext_oneapi_image_array, "ext_oneapi_image_array"))
    return;
  suite::Random random(suite::seed());
  Bindless image(type, Channels, Axes, Layered, random);
  const Picture before = image.picture, after(before.format, before.size, random);
  const suite::Usm<Vector> values(before.count());
  for (std::size_t i = 0; i < before.count(); ++i)
    values[i] = asVector<Vector>(after[i]);
  forEachIndex(before.count(),
               [handle = image.unsampled(), size = before.size, values = values.get()](int i) {
                 const Index at = indexOf(i, size);
                 const Data next = values[i];
                 if constexpr (Layered) {
                   values[i] = ex::fetch_image_array<Data>(handle, firstOf<Axes>(at), at[Axes]);
                   ex::write_image_array(handle, firstOf<Axes>(at), at[Axes], next);
                 } else {
                   values[i] = ex::fetch_image<Data>(handle, firstOf<Axes>(at));
                   ex::write_image(handle, firstOf<Axes>(at), next);
                 }
               });
  for (std::size_t i = 0; i < before.count(); ++i)
    expectColour(c, "fetched, texel " + std::to_string(i), values[i], before[i]);
  expectPicture(c, "written", image.download(), after);
}

template <int Axes, bool Layered = false>
void samplesFrom(suite::Case &c, const Picture &picture, const Sampler &sampler,
                 ex::sampled_image_handle handle) {
  suite::Random random(suite::seed());
  const suite::Usm<Point> points(samples);
  const suite::Usm<sycl::float2> colours(samples);
  for (Point &point : points)
    point = picture.randomPoint(sampler, Axes, random);
  forEachIndex(samples, [handle, points = points.get(), colours = colours.get()](int i) {
    if constexpr (Layered)
      colours[i] = ex::sample_image_array<sycl::float2>(handle, firstOf<Axes>(points[i]),
                                                        unsigned(points[i][Axes]));
    else
      colours[i] = ex::sample_image<sycl::float2>(handle, firstOf<Axes>(points[i]));
  });
  for (std::size_t i = 0; i < samples; ++i)
    expectColour(c, "sample " + std::to_string(i), colours[i],
                 picture.sample(sampler, points[i], Axes),
                 sampler.linear ? filterError : conversionError);
}

template <int Axes, bool Layered = false> void samplesWith(suite::Case &c, const Sampler &sampler) {
  if (Layered && !suite::needs(c, sycl::aspect::ext_oneapi_image_array, "ext_oneapi_image_array"))
    return;
  suite::Random random(suite::seed());
  Bindless image(Axes == 2 ? fp16 : fp32, 2, Axes, Layered, random);
  samplesFrom<Axes, Layered>(c, image.picture, sampler, image.sampled(sampler));
}

/// A fetch from a sampled image leaves the sampler aside.
void fetchesSampled(suite::Case &c) {
  if (!suite::needs(c, sycl::aspect::ext_oneapi_bindless_sampled_image_fetch_2d, "for the fetch"))
    return;
  suite::Random random(suite::seed());
  Bindless image(sint16, 4, 2, false, random);
  const suite::Usm<sycl::short4> values(image.picture.count());
  forEachIndex(values.size(), [handle = image.sampled({sycl::addressing_mode::repeat, true, true}),
                               size = image.picture.size, values = values.get()](int i) {
    values[i] = ex::fetch_image<sycl::short4>(handle, firstOf<2>(indexOf(i, size)));
  });
  for (std::size_t i = 0; i < values.size(); ++i)
    expectColour(c, "texel " + std::to_string(i), values[i], image.picture[i]);
}

void overUsm(suite::Case &c) {
  if (!suite::needs(c, sycl::aspect::ext_oneapi_bindless_images_2d_usm, "for images over USM"))
    return;
  suite::Random random(suite::seed());
  const Picture picture(Format(Number::Float, "rg", 32), {5, 3, 1}, random);
  const ex::image_descriptor descriptor({5, 3}, 2, fp32.type);
  const Sampler sampler = {sycl::addressing_mode::clamp_to_edge, true, true};
  std::size_t pitch = 0;
  auto *memory = static_cast<char *>(ex::pitched_alloc_device(&pitch, descriptor, suite::queue()));
  for (std::size_t row = 0, bytes = picture.bytes.size() / 3; row < 3; ++row)
    suite::queue().memcpy(memory + row * pitch, &picture.bytes[row * bytes], bytes);
  auto handle =
      ex::create_image(memory, pitch, bindlessSampler(sampler), descriptor, suite::queue());
  samplesFrom<2>(c, picture, sampler, handle);
  ex::destroy_image_handle(handle, suite::queue());
  sycl::free(memory, suite::queue());
}

/// Each work-item takes another handle, from a struct in memory. What it writes is a struct too.
void handlesInMemory(suite::Case &c) {
  struct Pair {
    float first, second;
  };
  struct Job {
    int texel;
    ex::unsampled_image_handle image;
  };
  suite::Random random(suite::seed());
  std::deque<Bindless> images;
  const suite::Usm<Job> jobs(5);
  for (int i = 0; i < 5; ++i)
    jobs[i] = {i, images.emplace_back(fp32, 2, 1, false, random).unsampled()};
  forEachIndex(jobs.size(), [jobs = jobs.get()](int i) {
    const auto pair = ex::fetch_image<Pair, sycl::float2>(jobs[i].image, jobs[i].texel);
    ex::write_image(jobs[i].image, jobs[i].texel, Pair{pair.second, pair.first});
  });
  for (int i = 0; i < 5; ++i) {
    Picture expected = images[i].picture;
    expected.set(i, {expected[i][1], expected[i][0]});
    expectPicture(c, "image " + std::to_string(i), images[i].download(), expected);
  }
}

/// A box goes from the host to an image, on to another, and back to the host.
void copiesBoxes(suite::Case &c) {
  suite::Random random(suite::seed());
  Bindless first(sint16, 2, 3, false, random), second(sint16, 2, 3, false, random);
  const Picture source(first.picture.format, {6, 4, 3}, random);
  Picture target(source.format, {4, 5, 4}, random), expected = target, between = second.picture;
  const sycl::range<3> box(3, 2, 2);
  sycl::queue &queue = suite::queue();
  queue.ext_oneapi_copy(source.bytes.data(), {2, 1, 1}, {6, 4, 3}, first.memory.get_handle(),
                        {1, 0, 2}, first.descriptor, box);
  queue.ext_oneapi_copy(first.memory.get_handle(), {1, 0, 2}, first.descriptor,
                        second.memory.get_handle(), {2, 1, 0}, second.descriptor, box);
  queue.ext_oneapi_copy(second.memory.get_handle(), {2, 1, 0}, second.descriptor,
                        target.bytes.data(), {0, 1, 1}, {4, 5, 4}, box);
  queue.wait_and_throw();
  for (std::size_t i = 0; i < box.size(); ++i) {
    const auto [x, y, z] = indexOf(i, {3, 2, 2});
    const Colour colour = source.at({x + 2, y + 1, z + 1});
    between.set(between.placeOf({x + 2, y + 1, z}), colour);
    expected.set(expected.placeOf({x, y + 1, z + 1}), colour);
  }
  expectPicture(c, "second image", second.download(), between);
  expectPicture(c, "host", target, expected);
  c.equal("depth", second.memory.get_range()[2], second.picture.size[2]);
  c.equal("channels", second.memory.get_num_channels(), 2);
}

/// The host's array is larger than the image, and the image lands in its far corner.
void copiesToLargerArray(suite::Case &c) {
  suite::Random random(suite::seed());
  const Bindless image(uint8, 1, 2, false, random);
  Picture target(image.picture.format, {9, 8, 1}, random), expected = target;
  suite::queue()
      .ext_oneapi_copy(image.memory.get_handle(), {0, 0, 0}, image.descriptor, target.bytes.data(),
                       {4, 5, 0}, {9, 8, 1}, {5, 3, 1})
      .wait_and_throw();
  for (std::size_t i = 0; i < image.picture.count(); ++i) {
    const auto [x, y, z] = indexOf(i, image.picture.size);
    expected.set(expected.placeOf({x + 4, y + 5, z}), image.picture[i]);
  }
  expectPicture(c, "host", target, expected);
}

/// To pitched USM, and from there back to the host or into an image.
void copiesThroughUsm(suite::Case &c, bool intoImage) {
  suite::Random random(suite::seed());
  const Bindless image(fp32, 2, 2, false, random);
  const Picture source(image.picture.format, image.picture.size, random);
  Picture target = image.picture;
  sycl::queue &queue = suite::queue();
  std::size_t pitch = 0;
  void *usm = ex::pitched_alloc_device(&pitch, image.descriptor, queue);
  queue.ext_oneapi_copy(source.bytes.data(), usm, image.descriptor, pitch);
  if (intoImage)
    queue.ext_oneapi_copy(usm, image.descriptor, pitch, image.memory.get_handle(),
                          image.descriptor);
  else
    queue.ext_oneapi_copy(usm, target.bytes.data(), image.descriptor, pitch);
  queue.wait_and_throw();
  sycl::free(usm, queue);
  expectPicture(c, "copy", intoImage ? image.download() : target, source);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  const auto texels = [&](const char *name, auto body, const Type &type) {
    cases.run(std::string("texels/") + name, [&](suite::Case &c) { body(c, type); });
  };
  texels("1d/float", fetchesAndWrites<float, 1, 1>, fp32);
  texels("1d/int8x2", fetchesAndWrites<std::int8_t, 2, 1>, sint8);
  texels("2d/uint8", fetchesAndWrites<std::uint8_t, 1, 2>, uint8);
  texels("2d/half4", fetchesAndWrites<sycl::half, 4, 2>, fp16);
  texels("3d/uint32x4", fetchesAndWrites<std::uint32_t, 4, 3>, uint32);
  texels("3d/int16", fetchesAndWrites<std::int16_t, 1, 3>, sint16);
  texels("1d-array/float2", fetchesAndWrites<float, 2, 1, true>, fp32);
  texels("2d-array/int16x4", fetchesAndWrites<std::int16_t, 4, 2, true>, sint16);
  if (suite::queue().get_backend() == sycl::backend::ext_oneapi_level_zero)
    texels("1d/uint8x3", fetchesAndWrites<std::uint8_t, 3, 1>, uint8);
  for (const Sampler &sampler : allSamplers()) {
    const auto add = [&](const char *name, auto body) {
      cases.run("sample/" + sampler.name() + "/" + name, [&](suite::Case &c) { body(c, sampler); });
    };
    add("1d", samplesWith<1>);
    add("2d", samplesWith<2>);
    add("3d", samplesWith<3>);
    add("1d-array", samplesWith<1, true>);
    add("2d-array", samplesWith<2, true>);
  }
  cases.run("fetch-from-sampled", fetchesSampled);
  cases.run("over-usm", overUsm);
  cases.run("handles-in-memory", handlesInMemory);
  cases.run("copy/boxes", copiesBoxes);
  cases.run("copy/to-larger-array", copiesToLargerArray);
  cases.run("copy/through-usm", [](suite::Case &c) { copiesThroughUsm(c, false); });
  cases.run("copy/usm-to-image", [](suite::Case &c) { copiesThroughUsm(c, true); });
  return cases.finish();
}
