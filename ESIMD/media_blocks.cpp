// A media block is a rectangle of an image's bytes (vISA, MEDIA_LD and MEDIA_ST). What lies beyond
// an edge is up to the device: on the reference runtime a load repeats the nearest texel there, and
// a store does nothing.
//
// REQUIRES: esimd && aspect-ext_intel_legacy_image && full
// REQUIRES: reference-runtime || !esimd-pvc
// DEFINE: %{flags} = -Wno-deprecated-declarations %if reference-runtime %{ -DOVERHANGS %}
// RUN: %{build} %{flags} -O2 -o %t.O2.out
// RUN: %{run} %t.O2.out
// RUN: %{build} %{flags} -O0 -o %t.O0.out
// RUN: %{run} %t.O0.out

#include <suite/device.hpp>
#include <suite/esimd.hpp>
#include <suite/random.hpp>

#include <sycl/accessor_image.hpp>

#include <algorithm>

#ifdef OVERHANGS
constexpr bool overhangs = true;
#else
constexpr bool overhangs = false;
#endif

constexpr int texelBytes = 4, rowBytes = 80, rows = 12;
using Bytes = std::vector<std::uint8_t>;

sycl::image<2> imageOf(Bytes &bytes) {
  return {bytes.data(), sycl::image_channel_order::rgba, sycl::image_channel_type::unsigned_int8,
          sycl::range<2>(rowBytes / texelBytes, rows)};
}

/// Each trial moves a block from one image to another.
template <typename T, int Height, int Columns> void moves(suite::Case &c) {
  constexpr int width = Columns * sizeof(T);
  suite::Random random(suite::seed());
  const auto randomStart = [&](int extent, int side) {
    const int overhang = overhangs ? extent + 1 : 0;
    return int(random.below(side - extent + 2 * overhang + 1)) - overhang;
  };
  const auto randomX = [&] {
    return texelBytes * randomStart(width / texelBytes, rowBytes / texelBytes);
  };
  const auto randomY = [&] { return randomStart(Height, rows); };
  for (int trial = 0; trial < 32; ++trial) {
    Bytes source(std::size_t{rowBytes} * rows), target(source.size());
    for (Bytes *bytes : {&source, &target})
      std::generate(bytes->begin(), bytes->end(), [&] { return random.next(); });
    const int fromX = randomX(), fromY = randomY(), toX = randomX(), toY = randomY();
    Bytes expected = target;
    for (int y = std::max(0, -toY); y < Height && toY + y < rows; ++y)
      for (int x = std::max(0, -toX); x < width && toX + x < rowBytes; ++x) {
        const int texel = std::clamp(fromX + x - x % texelBytes, 0, rowBytes - texelBytes);
        expected[(toY + y) * rowBytes + toX + x] =
            source[std::clamp(fromY + y, 0, rows - 1) * rowBytes + texel + x % texelBytes];
      }
    {
      sycl::image<2> in = imageOf(source), out = imageOf(target);
      suite::queue().submit([&](sycl::handler &h) {
        const auto from = in.get_access<sycl::uint4, sycl::access::mode::read>(h);
        const auto to = out.get_access<sycl::uint4, sycl::access::mode::write>(h);
        h.single_task([=]() SYCL_ESIMD_KERNEL {
          esimd::media_block_store<T, Height, Columns>(
              to, toX, toY, esimd::media_block_load<T, Height, Columns>(from, fromX, fromY));
        });
      });
    }
    c.sameBytes("trial " + std::to_string(trial), target.data(), expected.data(), target.size());
  }
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("bytes/8x32", moves<std::uint8_t, 8, 32>);
  cases.run("shorts/3x2", moves<std::uint16_t, 3, 2>);
  cases.run("floats/4x16", moves<float, 4, 16>);
  return cases.finish();
}
