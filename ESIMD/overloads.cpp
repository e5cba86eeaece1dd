// Calls that the comments of the ESIMD headers describe can be compiled (sycl/ext/intel/esimd, and
// sycl/ext/intel/experimental/esimd/math.hpp). Each has a compilation of its own.
//
// REQUIRES: full
// DEFINE: %{check} = %clangxx -fsycl -fsycl-device-only -fsyntax-only -Wfatal-errors %{suite-include} %s
// RUN: %{check} -DOFFSET_VIEW_ON_ACCESSOR
// RUN: %{check} -DEXCHANGE
// RUN: %{check} -DREPLICATE_VIEW
// RUN: %{check} -DRGBA_OFFSET_VIEW
// RUN: %{check} -DADD_NESTED_VIEW
// RUN: %{check} -DSTRIDED_TILE
// RUN: %{check} -DBIT_FIELD
// RUN: %{check} -DCALLED_LAMBDA

#include <suite/esimd.hpp>

#include <cstdint>

using esimd::atomic_op;
using esimd::simd;
using Words = simd<std::uint32_t, 8>;

void submit(sycl::handler &handler, const sycl::accessor<std::uint32_t> &accessor,
            std::uint32_t *pointer) {
  [[maybe_unused]] const auto helper = [](int value) { return value + 1; };
  handler.single_task([=]() SYCL_ESIMD_KERNEL {
    simd<std::uint32_t, 16> offsets(0, 16);
    Words values(pointer);
    const esimd::simd_mask<8> mask = values > accessor[0];
#if defined(OFFSET_VIEW_ON_ACCESSOR)
    esimd::atomic_update<atomic_op::add>(accessor, offsets.select<8, 2>(0), values, mask);
#elif defined(EXCHANGE)
    esimd::atomic_update<atomic_op::xchg>(reinterpret_cast<std::uint16_t *>(pointer), values,
                                          simd<std::uint16_t, 8>(1), mask);
#elif defined(REPLICATE_VIEW)
    offsets.select<4, 2>(0).replicate<2>();
#elif defined(RGBA_OFFSET_VIEW)
    values =
        esimd::gather_rgba<esimd::rgba_channel_mask::R>(pointer, offsets.select<8, 2>(0), mask);
#elif defined(ADD_NESTED_VIEW)
    values += offsets.bit_cast_view<std::uint32_t>().select<8, 2>(0);
#elif defined(STRIDED_TILE)
    simd<std::uint32_t, 12> matrix = 0;
    matrix.bit_cast_view<std::uint32_t, 4, 3>().select<4, 1, 2, 2>(0, 0) = values;
#elif defined(BIT_FIELD)
    values = lsc::bf_extract<std::uint32_t>(4, 8, values);
#elif defined(CALLED_LAMBDA)
    values = helper(*pointer);
#endif
    esimd::scatter(pointer, Words(0, 4), values, mask);
  });
}
