// The less common ways to move a joint matrix give what plain arrays would (sycl_ext_oneapi_matrix,
// sycl_ext_intel_matrix, and the offsets of SPV_INTEL_joint_matrix).
//
// REQUIRES: aspect-ext_intel_matrix && gpu && full
// UNSUPPORTED: gpu-intel-dg2
// RUN: %{build} -fsycl-device-code-split=per_kernel -O0 -o %t.O0.out
// RUN: %{run} %t.O0.out
// RUN: %{build} -fsycl-device-code-split=per_kernel -O2 -o %t.O2.out
// RUN: %{run} %t.O2.out

#include "Inputs/matrices.hpp"

#include <sycl/ext/oneapi/experimental/annotated_ptr/annotated_ptr.hpp>
#include <sycl/group_barrier.hpp>

namespace ex = sycl::ext::oneapi::experimental;
namespace intel = sycl::ext::intel::experimental;
using sycl::ext::oneapi::bfloat16;

constexpr auto byRows = layout::row_major, packed = layout::ext_intel_packed;
using Bfloat16 = Shape<bfloat16, bfloat16, float, 8, 16, 16>;
using Bytes = Shape<std::int8_t, std::int8_t, int, 8, 16, 32>;

/// A prefetch changes nothing, even where there is no memory.
void annotatedAndPrefetched(suite::Case &c) {
  const Matrix<float> in(8, 16, byRows), out(8, 16, layout::col_major);
  inSubGroups<Bfloat16>(1, [in = in.view(), out = out.view()](sycl::sub_group sg) {
    constexpr auto streaming =
        intel::read_hint<intel::cache_control<intel::cache_mode::streaming, ex::cache_level::L1>>;
    Bfloat16::Accumulator tile;
    joint_matrix_prefetch<8, 16>(sg, in.first, in.stride, byRows,
                                 ex::properties{ex::prefetch_hint_L1});
    joint_matrix_prefetch<32, 16>(sg, in.first, in.stride, byRows,
                                  ex::properties{ex::prefetch_hint_L2});
    joint_matrix_load(sg, tile, ex::annotated_ptr(in.first, ex::properties{streaming}), in.stride,
                      byRows);
    joint_matrix_store(sg, tile, ex::annotated_ptr<float>(out.first), out.stride, out.order);
  });
  out.expect(c, std::cref(in));
}

/// Each of two sub-groups hands a packed tile to the other.
void throughLocalMemory(suite::Case &c) {
  const Matrix<bfloat16> in(32, 16, packed), out(32, 16, packed);
  suite::queue().submit([&](sycl::handler &h) {
    const sycl::local_accessor<bfloat16> tiles(std::size_t{32} * 16, h);
    h.parallel_for(sycl::nd_range<1>(32, 32),
                   [=, in = in.view(), out = out.view()](sycl::nd_item<1> item)
                       [[sycl::reqd_sub_group_size(16)]] {
                         const sycl::sub_group sg = item.get_sub_group();
                         const int mine = 16 * int(sg.get_group_linear_id());
                         const auto local = tiles.get_multi_ptr<sycl::access::decorated::no>();
                         Bfloat16::Right<packed> tile;
                         joint_matrix_load(sg, tile, in.at(mine, 0), in.stride);
                         intel::matrix::joint_matrix_store(sg, tile, local + in.indexOf(mine, 0),
                                                           in.stride);
                         sycl::group_barrier(item.get_group());
                         joint_matrix_load(sg, tile, local + in.indexOf(16 - mine, 0), in.stride);
                         intel::matrix::joint_matrix_store(sg, tile, out.at(mine, 0), out.stride);
                       });
  });
  suite::queue().wait_and_throw();
  out.expect(c, [&](int row, int column) { return in((row + 16) % 32, column); });
}

/// Coordinates are those of the matrix, but the bounds of a checked load are those of its memory.
void packedAtEdge(suite::Case &c) {
  constexpr int rows = 40, columns = 24;
  const Matrix<std::int8_t> in(rows, columns, packed), out(32, 16, packed);
  inSubGroups<Bytes>(1, [in = in.view(), out = out.view()](sycl::sub_group sg) {
    Bytes::Right<packed> tile;
    intel::matrix::joint_matrix_load_checked(sg, tile, in.at(0, 0), in.stride, rows / 4,
                                             4 * columns, 32 / 4, 4 * 16);
    intel::matrix::joint_matrix_apply(
        sg, tile,
        [](auto &value, std::size_t row, std::size_t column) { value += 2 * row - column; });
    intel::matrix::joint_matrix_store_checked(sg, tile, out.at(0, 0), out.stride, 32 / 4, 4 * 16, 0,
                                              0);
  });
  out.expect(c, [&](int row, int column) {
    const bool inside = 32 + row < rows && 16 + column < columns;
    return (inside ? in(32 + row, 16 + column) : 0) + 2 * row - column;
  });
}

template <typename Narrow> void betweenTypes(suite::Case &c) {
  const Matrix<float> wide(8, 16, byRows);
  const Matrix<Narrow> narrow(8, 16, layout::col_major);
  const std::vector<int> wideBefore = wide.values(), narrowBefore = narrow.values();
  inSubGroups<Bfloat16>(1, [wide = wide.view(), narrow = narrow.view()](sycl::sub_group sg) {
    Bfloat16::Accumulator first, copied;
    joint_matrix<sycl::sub_group, Narrow, use::accumulator, 8, 16> second, filled;
    joint_matrix_load(sg, first, wide.at(0, 0), wide.stride, wide.order);
    joint_matrix_load(sg, second, narrow.at(0, 0), narrow.stride, narrow.order);
    joint_matrix_fill(sg, filled, 3);
    joint_matrix_copy(sg, second, copied);
    joint_matrix_apply(sg, first, filled, [](float &from, Narrow &to) { to = float(to) * from; });
    joint_matrix_store(sg, copied, wide.at(0, 0), wide.stride, wide.order);
    joint_matrix_store(sg, filled, narrow.at(0, 0), narrow.stride, narrow.order);
  });
  c.check("the copy holds the narrow elements", wide.values() == narrowBefore);
  narrow.expect(c, [&](int row, int column) { return 3 * wideBefore[16 * row + column]; });
}

#ifdef __SYCL_DEVICE_ONLY__
// DPC++ has no functions for these yet.
// them
using Tile = decltype(Bfloat16::Accumulator::spvm);
using Global = __attribute__((opencl_global)) float;
SYCL_EXTERNAL Tile __spirv_CooperativeMatrixLoadOffsetINTEL(Global *, int row, int column,
                                                            int layout, std::size_t stride, int);
SYCL_EXTERNAL void __spirv_CooperativeMatrixStoreOffsetINTEL(Global *, int row, int column, Tile,
                                                             int layout, std::size_t stride, int);
#endif

void atOffsets(suite::Case &c) {
  const Matrix<float> in(12, 32, byRows), out(16, 24, byRows);
  const std::vector<int> before = out.values();
  inSubGroups<Bfloat16>(1, [in = in.view(), out = out.view()](sycl::sub_group) {
    static_cast<void>(in), static_cast<void>(out);
#ifdef __SYCL_DEVICE_ONLY__
    const Tile tile = __spirv_CooperativeMatrixLoadOffsetINTEL(in.at(0, 0).get_decorated(), 3, 8, 0,
                                                               in.stride, 0);
    __spirv_CooperativeMatrixStoreOffsetINTEL(out.at(0, 0).get_decorated(), 8, 4, tile, 0,
                                              out.stride, 0);
#endif
  });
  out.expect(c, [&](int row, int column) {
    return row >= 8 && column >= 4 && column < 20 ? in(row - 5, column + 4)
                                                  : before[24 * row + column];
  });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  const auto add = [&](const char *name, void (*body)(suite::Case &)) {
    cases.run(name, [&](suite::Case &c) {
      if (Bfloat16::isOffered(c))
        body(c);
    });
  };
  add("annotated-and-prefetched", annotatedAndPrefetched);
  add("local-memory", throughLocalMemory);
  add("packed-at-edge", packedAtEdge);
  add("between-types/bfloat16", betweenTypes<bfloat16>);
  add("between-types/half", betweenTypes<sycl::half>);
  add("offsets", atOffsets);
  return cases.finish();
}
