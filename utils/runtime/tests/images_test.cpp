// The calls of images and samplers. What kernels do with them is tested by SYCL programs.
#include "tests/session.h"

#include <numeric>

namespace emu::test {
namespace {

/// Of 8 x 4 texels, with a byte each.
ze_image_desc_t planeDesc(const void *next = nullptr) {
  return {ZE_STRUCTURE_TYPE_IMAGE_DESC,
          next,
          0,
          ZE_IMAGE_TYPE_2D,
          {ZE_IMAGE_FORMAT_LAYOUT_8, ZE_IMAGE_FORMAT_TYPE_UINT, ZE_IMAGE_FORMAT_SWIZZLE_R,
           ZE_IMAGE_FORMAT_SWIZZLE_0, ZE_IMAGE_FORMAT_SWIZZLE_0, ZE_IMAGE_FORMAT_SWIZZLE_1},
          8,
          4};
}

struct OwnedImage {
  explicit OwnedImage(Session &s, const ze_image_desc_t &desc = planeDesc()) {
    ze().Image.pfnCreate(s.context, s.device, &desc, &handle);
  }
  OwnedImage(const OwnedImage &) = delete;
  OwnedImage &operator=(const OwnedImage &) = delete;
  ~OwnedImage() {
    if (handle)
      ze().Image.pfnDestroy(handle);
  }

  ze_image_handle_t handle = nullptr;
};

ze_result_t upload(ze_command_list_handle_t list, ze_image_handle_t image,
                   const ze_image_region_t *region = nullptr) {
  static const char bytes[32] = {};
  return ze().CommandList.pfnAppendImageCopyFromMemory(list, image, bytes, region, nullptr, 0,
                                                       nullptr);
}

TEST(Images, CopiesGoThroughViewsAndPitches) {
  expectClean([](Session &s) {
    const OwnedImage first(s), second(s);
    const ze_image_desc_t desc = planeDesc();
    ze_image_handle_t view = nullptr;
    ok(ze().Image.pfnViewCreateExt(s.context, s.device, &desc, second.handle, &view));
    std::array<char, 32> numbers = {};
    std::iota(numbers.begin(), numbers.end(), 0);
    std::array<char, 6> box = {};
    const ze_image_region_t region = {3, 1, 0, 2, 2, 1};
    const auto list = s.immediateList();
    const auto &calls = ze().CommandList;
    ok(calls.pfnAppendImageCopyFromMemory(list, first.handle, numbers.data(), nullptr, nullptr, 0,
                                          nullptr));
    ok(calls.pfnAppendImageCopy(list, second.handle, first.handle, nullptr, 0, nullptr));
    ok(calls.pfnAppendImageCopyToMemoryExt(list, box.data(), view, &region, 3, 0, nullptr, 0,
                                           nullptr));
    ok(finish(list));
    EXPECT_EQ(box, (std::array<char, 6>{11, 12, 0, 19, 20, 0}));
    ok(ze().Image.pfnDestroy(view));
  });
}

TEST(Images, ABufferIsSizedInBytes) {
  expectClean([](Session &s) {
    ze_image_desc_t desc = planeDesc();
    desc.type = ZE_IMAGE_TYPE_BUFFER;
    desc.format.layout = ZE_IMAGE_FORMAT_LAYOUT_16;
    ze_image_memory_properties_exp_t memory = {ZE_STRUCTURE_TYPE_IMAGE_MEMORY_EXP_PROPERTIES};
    ok(ze().ImageExp.pfnGetMemoryPropertiesExp(OwnedImage(s, desc).handle, &memory));
    EXPECT_EQ(memory.size, desc.width);
  });
}

TEST(Images, RegionsLieInside) {
  expectFinding("out-of-bounds: .*a region of 4 x 1 x 1 at \\(5, 0, 0\\) leaves image 1",
                [](Session &s, bool faulty) {
                  const ze_image_region_t region = {faulty ? 5U : 4U, 0, 0, 4, 1, 1};
                  upload(s.regularList(), OwnedImage(s).handle, &region);
                });
}

TEST(Images, Lifetimes) {
  expectFinding("handle-lifetime: .*image 1 was already destroyed", [](Session &s, bool faulty) {
    const ze_image_handle_t stale = OwnedImage(s).handle;
    upload(s.regularList(), faulty ? stale : OwnedImage(s).handle);
  });
  expectFinding("(data-race: memory is freed|use-after-free: the destination of an image copy)",
                [](Session &s, bool faulty) {
                  const OwnedImage image(s);
                  const auto list = s.immediateList();
                  upload(list, faulty ? OwnedImage(s).handle : image.handle);
                  finish(list);
                });
  expectExit(0, "^sycl-emu: warning: handle-lifetime: leaked at exit: 1 context, 1 image\n", [] {
    static auto *const kept = new Session;
    OwnedImage image(*kept);
    image.handle = nullptr;
  });
}

TEST(Images, StayInTheirContext) {
  expectFinding("invalid-call: .*image 1 belongs to another context", [](Session &s, bool faulty) {
    Session other;
    upload(s.regularList(), OwnedImage(faulty ? other : s).handle);
  });
}

TEST(Images, FitTheirMemory) {
  expectFinding("out-of-bounds: .*the memory of an image", [](Session &s, bool faulty) {
    const ze_image_pitched_exp_desc_t usm = {ZE_STRUCTURE_TYPE_PITCHED_IMAGE_EXP_DESC, nullptr,
                                             s.onDevice(faulty ? 31 : 32)};
    const OwnedImage image(s, planeDesc(&usm));
  });
  expectFinding("invalid-call: .*the view is larger", [](Session &s, bool faulty) {
    const OwnedImage image(s);
    ze_image_desc_t desc = planeDesc();
    desc.height += faulty;
    if (ze_image_handle_t view = nullptr;
        !ze().Image.pfnViewCreateExt(s.context, s.device, &desc, image.handle, &view))
      ze().Image.pfnDestroy(view);
  });
}

TEST(Images, AreDescribedSoundly) {
  using Change = void (*)(ze_image_desc_t &);
  for (const auto &[finding, change] : std::initializer_list<std::pair<const char *, Change>>{
           {"descriptor: .*stype", [](auto &desc) { desc.stype = ZE_STRUCTURE_TYPE_SAMPLER_DESC; }},
           {"invalid-call: .*no texels", [](auto &desc) { desc.height = 0; }},
           {"unsupported: .*mipmaps", [](auto &desc) { desc.miplevels = 2; }},
           {"unsupported: .*format",
            [](auto &desc) { desc.format.layout = ZE_IMAGE_FORMAT_LAYOUT_NV12; }}})
    expectFinding(finding, [&](Session &s, bool faulty) {
      ze_image_desc_t desc = planeDesc();
      if (faulty)
        change(desc);
      const OwnedImage image(s, desc);
    });
}

TEST(Images, PonteVecchioHasNone) {
  expectExit(1, "device-limit: zeImageCreate: this device has no images",
             [] {
               Session s;
               const OwnedImage image(s);
             },
             {{"SYCL_EMU_TOPOLOGY", "gpu=pvc"}});
}

} // namespace
} // namespace emu::test
