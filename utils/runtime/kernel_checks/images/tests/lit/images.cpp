// Each check sees images: their bounds, their lifetimes, races for their texels, and texels that
// nobody wrote. The correct twins draw no finding.
//
// REQUIRES: emulator && !level_zero_v2_adapter && aspect-ext_oneapi_bindless_images
// DEFINE: %{twins} = sh %S/../../../twins.sh
// RUN: %{build} -g -O2 -Wno-deprecated-declarations -o %t.out
// RUN: %{run} %{twins} %t.out 2>&1 | FileCheck %s
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 %{twins} %t.out 2>&1 | FileCheck %s

#include "../../../twins.hpp"

#include <suite/esimd.hpp>

#include <sycl/accessor_image.hpp>
#include <sycl/ext/oneapi/bindless_images.hpp>

namespace ex = sycl::ext::oneapi::experimental;

constexpr int width = 8, height = 4;

/// Never written, and with a handle of each kind.
struct Image {
  explicit Image(sycl::queue &queue = suite::queue()) : queue(queue) {}
  Image(const Image &) = delete;
  Image &operator=(const Image &) = delete;
  ~Image() {
    ex::destroy_image_handle(plain, queue);
    ex::destroy_image_handle(sampled, queue);
  }

  sycl::event upload() {
    static const std::vector<float> ones(std::size_t{width} * height, 1);
    return queue.ext_oneapi_copy(ones.data(), memory.get_handle(), descriptor);
  }

  sycl::queue &queue;
  ex::image_descriptor descriptor{{width, height}, 1, sycl::image_channel_type::fp32};
  ex::image_mem memory{descriptor, queue};
  ex::unsampled_image_handle plain = ex::create_image(memory, descriptor, queue);
  ex::sampled_image_handle sampled = ex::create_image(
      memory,
      {sycl::addressing_mode::none, sycl::coordinate_normalization_mode::unnormalized,
       sycl::filtering_mode::linear},
      descriptor, queue);
};

template <typename Body> void inRow(Body body, sycl::queue &queue = suite::queue()) {
  queue
      .parallel_for(sycl::nd_range<1>(width, width),
                    [=](sycl::nd_item<1> item) { body(int(item.get_local_id(0))); })
      .wait();
}

/// Writes its x to each texel of the last row, from `first` on in steps.
void write(ex::unsampled_image_handle image, int first = 0, int step = 1,
           sycl::queue &queue = suite::queue()) {
  inRow([=](int x) { ex::write_image(image, sycl::int2(first + x * step, height - 1), float(x)); },
        queue);
}

/// Branches on a sample at each texel of the last row, which is moved by the offset.
void sample(ex::sampled_image_handle image, sycl::float2 offset) {
  const suite::Usm<int> found(width);
  inRow([=, found = found.get()](int x) {
    if (ex::sample_image<float>(image, sycl::float2(x + 0.5F, height - 0.5F) + offset) > 2)
      found[x] = 1;
  });
}

int main(int argc, char **argv) {
  const Twins twins(argc, argv);

  // CHECK-LABEL: twins write-outside
  // CHECK: sycl-emu: error: out-of-bounds: write at (8, 3) of an image of 8 x 4 texels
  // CHECK: work-item: (7, 0, 0)
  // CHECK: allocation: 128 bytes of image memory
  // CHECK: images.cpp:
  twins.add("write-outside", [](int fault) { write(Image().plain, fault); });

  // CHECK-LABEL: twins read-outside
  // CHECK: sycl-emu: error: out-of-bounds: read at (-1, 0) of an image of 8 x 4 texels
  twins.add("read-outside", [](int fault) {
    const Image image;
    const suite::Usm<float> values(width);
    inRow([=, handle = image.plain, values = values.get()](int x) {
      values[x] = ex::fetch_image<float>(handle, sycl::int2(x - fault, 0));
    });
  });

  // The filter may reach over the edge, but the sample itself may not lie there.
  // CHECK-LABEL: twins sample-outside
  // CHECK: sycl-emu: error: out-of-bounds: sample at (8, 3) {{.*}} with the addressing mode none
  twins.add("sample-outside", [](int fault) {
    Image image;
    image.upload();
    sample(image.sampled, {fault ? 0.75F : 0.5F, 0});
  });

  // CHECK-LABEL: twins uninitialised
  // CHECK: sycl-emu: error: uninitialised: a branch
  // CHECK: origin: never-written image of 128 bytes
  twins.add("uninitialised", [](int fault) {
    const Image image;
    write(image.plain);
    sample(image.sampled, {0, fault ? -0.25F : 0});
  });

  // CHECK-LABEL: twins race-in-kernel
  // CHECK: sycl-emu: error: data-race: nothing orders two work-items
  // CHECK: allocation: 128 bytes of image memory at {{.*}}, offset 96
  twins.add("race-in-kernel", [](int fault) { write(Image().plain, 0, 1 - fault); });

  // CHECK-LABEL: twins race-between-commands
  // CHECK: sycl-emu: error: data-race: two commands touch the same bytes
  // CHECK: of the destination of an image copy
  twins.add("race-between-commands", [](int fault) {
    sycl::queue other(suite::queue().get_context(), suite::queue().get_device());
    Image image;
    sycl::event uploaded = image.upload();
    if (!fault)
      uploaded.wait();
    write(image.plain, 0, 1, other);
    uploaded.wait();
  });

  // CHECK-LABEL: twins destroyed-handle
  // CHECK: sycl-emu: error: use-after-free: 8-byte read of image handle that was freed
  twins.add("destroyed-handle", [](int fault) {
    const Image image;
    auto handle = ex::create_image(image.memory.get_handle(), image.descriptor, image.queue);
    const auto stale = handle;
    ex::destroy_image_handle(handle, image.queue);
    write(fault ? stale : image.plain);
  });

  // CHECK-LABEL: twins freed-memory
  // CHECK: sycl-emu: error: use-after-free: 4-byte write of image memory that was freed
  twins.add("freed-memory", [](int fault) {
    const Image image;
    auto handle = ex::create_image(ex::image_mem(image.descriptor, image.queue).get_handle(),
                                   image.descriptor, image.queue);
    write(fault ? handle : image.plain);
    ex::destroy_image_handle(handle, image.queue);
  });

  // CHECK-LABEL: twins null-handle
  // CHECK: sycl-emu: error: out-of-bounds: 8-byte read through a null pointer
  twins.add("null-handle",
            [](int fault) { write(fault ? ex::unsampled_image_handle() : Image().plain); });

  // CHECK-LABEL: twins other-context
  // CHECK: sycl-emu: error: address-space: 8-byte read of image handle that belongs to another
  twins.add("other-context", [](int fault) {
    const sycl::device device = suite::queue().get_device();
    sycl::queue other(sycl::context(device), device);
    write(Image(other).plain, 0, 1, fault ? suite::queue() : other);
  });

  // CHECK-LABEL: twins media-blocks
  // CHECK: sycl-emu: error: data-race: nothing orders two
  // CHECK: access: 16-byte write
  twins.add("media-blocks", [](int fault) {
    sycl::image<2> image(sycl::image_channel_order::rgba, sycl::image_channel_type::unsigned_int8,
                         sycl::range<2>(4 * width, height));
    suite::queue().submit([&](sycl::handler &h) {
      const auto bytes = image.get_access<sycl::uint4, sycl::access::mode::write>(h);
      h.parallel_for(sycl::nd_range<1>(2, 2), [=](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
        const int thread = int(item.get_local_id(0));
        esimd::media_block_store<int, 1, 4>(bytes, thread * (16 - 4 * fault), 0, thread);
      });
    });
  });
}
