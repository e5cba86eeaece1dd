// Every overload of gather and scatter does what the plain one does: a view stands for its
// elements, and no mask for a full one. With several elements a lane, all the first ones come first
// (sycl_ext_intel_esimd, "gather" and "scatter").
//
// REQUIRES: esimd-lsc, full
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/overloads.hpp"

constexpr unsigned All = Offsets, Some = Offsets | Masked, Merged = Some | PassThrough;
constexpr auto rgba = rgba_channel_mask::ABGR;

struct Gathers : Table {
  template <Memory M, typename Base> ESIMD_INLINE void list(Base p) {
    if constexpr (M == Memory::Slm) {
      gatherFromSlm();
      scatterToSlm();
    } else {
      gathers(p);
      scatters(p);
    }
    if constexpr (M == Memory::Usm)
      onlyForPointers(p);
    if constexpr (M == Memory::Accessor || M == Memory::LocalAccessor)
      withCommonOffset(p);
    if constexpr (M == Memory::Accessor)
      onlyForBuffers(p);
  }

  template <typename Base> ESIMD_INLINE void gathers(Base p) {
    add(Load, All, CALL(gather<T, N>(p, offsets)));
    add(Load, Some, CALL(gather<T, N>(p, offsets, mask)));
    add(Load, Merged, CALL(gather<T, N>(p, offsets, mask, x)));
    add(Load, All | Pairs, CALL(gather<T, 2 * N, 2>(p, offsets)));
    add(Load, Some | Pairs, CALL(gather<T, 2 * N, 2>(p, offsets, mask)));
    add(Load, Merged | Pairs, CALL(gather<T, 2 * N, 2>(p, offsets, mask, pairs)));
    add(Load, All | Pairs, CALL(gather<T, 2 * N, 2>(p, offsetView)));
    add(Load, Some | Pairs, CALL(gather<T, 2 * N, 2>(p, offsetView, mask)));
    add(Load, Merged | Pairs, CALL(gather<T, 2 * N, 2>(p, offsetView, mask, pairs)));
    add(Load, Merged | Pairs, CALL(gather<2>(p, offsetView, mask, pairs)));
    add(Load, Merged | Pairs, CALL(gather<2>(p, offsets, mask, pairsView)));
    add(Load, Merged | Pairs, CALL(gather<2>(p, offsetView, mask, pairsView)));
    add(Load, Some | Pairs, CALL(lsc_gather<T, 2>(p, offsets, mask)));
    add(Load, Merged | Pairs, CALL(lsc_gather<T, 2>(p, offsets, mask, pairs)));
  }

  template <typename Base> ESIMD_INLINE void scatters(Base p) {
    add(Store, All | Pairs, CALL(scatter<T, 2 * N, 2>(p, offsets, pairs)));
    add(Store, Some | Pairs, CALL(scatter<T, 2 * N, 2>(p, offsets, pairs, mask)));
    add(Store, All | Pairs, CALL(scatter<T, 2 * N, 2>(p, offsetView, pairs)));
    add(Store, Some | Pairs, CALL(scatter<T, 2 * N, 2>(p, offsetView, pairs, mask)));
    add(Store, All | Pairs, CALL(scatter<2>(p, offsetView, pairs)));
    add(Store, Some | Pairs, CALL(scatter<2>(p, offsetView, pairs, mask)));
    add(Store, All | Pairs, CALL(scatter<2>(p, offsets, pairsView)));
    add(Store, Some | Pairs, CALL(scatter<2>(p, offsets, pairsView, mask)));
    add(Store, All | Pairs, CALL(scatter<2>(p, offsetView, pairsView)));
    add(Store, Some | Pairs, CALL(scatter<2>(p, offsetView, pairsView, mask)));
    add(Store, Some | Pairs, CALL(lsc_scatter<T, 2>(p, offsets, pairs, mask)));
  }

  template <typename Base> ESIMD_INLINE void onlyForPointers(Base p) {
    constexpr unsigned one = At | OneLane | Masked;
    add(Load, All | Pairs, CALL(gather<2>(p, offsetView)));
    add(Load, Some | Pairs, CALL(gather<2>(p, offsetView, mask)));
    add(Load, At | Masked, CALL(gather<T, N>(p, at, mask)));
    add(Store, one, CALL(scatter<T, 1>(p, at, x1, on)));
    add(Load, Some, CALL(lsc_gather<T>(p, offsetView, mask)));
    add(Load, Merged, CALL(lsc_gather<T>(p, offsetView, mask, x)));
    add(Load, At | Masked, CALL(lsc_gather<T>(p, at, mask)));
    add(Load, At | Masked | PassThrough, CALL(lsc_gather<T>(p, at, mask, x)));
    add(Store, Some, CALL(lsc_scatter<T>(p, offsetView, x, mask)));
    add(Store, one, CALL(lsc_scatter<T>(p, at, x1, on)));
    add(Load, Some | Pixels, CALL(gather_rgba<rgba>(p, offsets, mask)));
    add(Load, At | Masked | Pixels, CALL(gather_rgba<rgba>(p, at, mask)));
    add(Store, Some | Pixels, CALL(scatter_rgba<rgba>(p, offsets, pixels, mask)));
    add(Load, Packed | Masked, CALL(mask_expand_load(p, mask)));
    add(Store, Packed | Masked, CALL(mask_compress_store(p, x, mask)));
    add(Store, At | Packed | Masked, CALL(compressInRegisters(p)));
  }

  template <typename Base> ESIMD_INLINE void withCommonOffset(Base p) {
    add(Load, At | Some, CALL(gather<T, N>(p, offsets, at, mask)));
    add(Store, At | Some, CALL(scatter<T, N>(p, offsets, x, at, mask)));
    add(Load, At | Some | Pixels, CALL(gather_rgba<rgba>(p, offsets, at, mask)));
    add(Store, At | Some | Pixels, CALL(scatter_rgba<rgba>(p, offsets, pixels, at, mask)));
  }

  template <typename Base> ESIMD_INLINE void onlyForBuffers(Base p) {
    add(Load, At | OneLane, CALL(scalar_load<T>(p, at)));
    add(Store, At | OneLane, CALL(scalar_store<T>(p, at, x[0])));
    add(Load, At | Packed | Masked, CALL(mask_expand_load<T, N>(p, at, mask)));
    add(Store, At | Packed | Masked, CALL(mask_compress_store(p, at, x, mask)));
    add(Load, At, CALL(gather<T, N>(p, at)));
    add(Store, At | OneLane | Masked, CALL(scatter<T, 1>(p, at, x1, on)));
    add(Load, At | Some, CALL(gather<T, N>(p, wideOffsets, at, mask)));
    add(Store, At | Some, CALL(scatter<T, N>(p, wideOffsets, x, at, mask)));
    add(Load, At | Some | Pixels, CALL(gather_rgba<rgba>(p, wideOffsets, at, mask)));
    add(Store, At | Some | Pixels, CALL(scatter_rgba<rgba>(p, wideOffsets, pixels, at, mask)));
    add(Load, Some, CALL(lsc_gather<T>(p, wideOffsets, mask)));
    add(Load, Merged, CALL(lsc_gather<T>(p, wideOffsets, mask, x)));
    add(Store, Some, CALL(lsc_scatter<T>(p, wideOffsets, x, mask)));
  }

  ESIMD_INLINE void gatherFromSlm() {
    add(Load, All, CALL(slm_gather<T, N>(offsets)));
    add(Load, Some, CALL(slm_gather<T, N>(offsets, mask)));
    add(Load, Merged, CALL(slm_gather<T, N>(offsets, mask, x)));
    add(Load, All | Pairs, CALL(slm_gather<T, 2 * N, 2>(offsets)));
    add(Load, Some | Pairs, CALL(slm_gather<T, 2 * N, 2>(offsets, mask)));
    add(Load, Merged | Pairs, CALL(slm_gather<T, 2 * N, 2>(offsets, mask, pairs)));
    add(Load, All | Pairs, CALL(slm_gather<T, 2 * N, 2>(offsetView)));
    add(Load, Some | Pairs, CALL(slm_gather<T, 2 * N, 2>(offsetView, mask)));
    add(Load, Merged | Pairs, CALL(slm_gather<T, 2 * N, 2>(offsetView, mask, pairs)));
    add(Load, Merged | Pairs, CALL(slm_gather<2>(offsetView, mask, pairs)));
    add(Load, Merged | Pairs, CALL(slm_gather<2>(offsets, mask, pairsView)));
    add(Load, Merged | Pairs, CALL(slm_gather<2>(offsetView, mask, pairsView)));
    add(Load, Some | Pairs, CALL(lsc_slm_gather<T, 2>(offsets, mask)));
    add(Load, Merged | Pairs, CALL(lsc_slm_gather<T, 2>(offsets, mask, pairs)));
    add(Load, Some | Pixels, CALL(slm_gather_rgba<T, N, rgba>(offsets, mask)));
    add(Load, At | OneLane, CALL(slm_scalar_load<T>(at)));
  }

  ESIMD_INLINE void scatterToSlm() {
    add(Store, All | Pairs, CALL(slm_scatter<T, 2 * N, 2>(offsets, pairs)));
    add(Store, Some | Pairs, CALL(slm_scatter<T, 2 * N, 2>(offsets, pairs, mask)));
    add(Store, All | Pairs, CALL(slm_scatter<T, 2 * N, 2>(offsetView, pairs)));
    add(Store, Some | Pairs, CALL(slm_scatter<T, 2 * N, 2>(offsetView, pairs, mask)));
    add(Store, All | Pairs, CALL(slm_scatter<2>(offsetView, pairs)));
    add(Store, Some | Pairs, CALL(slm_scatter<2>(offsetView, pairs, mask)));
    add(Store, All | Pairs, CALL(slm_scatter<2>(offsets, pairsView)));
    add(Store, Some | Pairs, CALL(slm_scatter<2>(offsets, pairsView, mask)));
    add(Store, All | Pairs, CALL(slm_scatter<2>(offsetView, pairsView)));
    add(Store, Some | Pairs, CALL(slm_scatter<2>(offsetView, pairsView, mask)));
    add(Store, Some | Pairs, CALL(lsc_slm_scatter<T, 2>(offsets, pairs, mask)));
    add(Store, Some | Pixels, CALL(slm_scatter_rgba<T, N, rgba>(offsets, pixels, mask)));
    add(Store, At | OneLane, CALL(slm_scalar_store<T>(at, x[0])));
  }

#ifdef __SYCL_DEVICE_ONLY__
  /// Here the offset counts elements.
  ESIMD_INLINE void compressInRegisters(T *p) {
    simd<T, 64> cells(p);
    mask_compress_store(cells, at / 4, x, mask);
    cells.copy_to(p);
  }
#endif
};

int main(int argc, char **argv) { return runInEachMemory<Gathers>(argc, argv); }
