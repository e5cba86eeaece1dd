// Every overload of load_2d and store_2d moves the same rectangle of a surface, whose width, height
// and pitch it is given less one; a prefetch changes nothing (sycl_ext_intel_esimd, "load_2d",
// "store_2d" and "prefetch_2d").
//
// REQUIRES: esimd-pvc, full
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/overloads.hpp"

constexpr int W = tileWidth, H = 2 * N / W;
constexpr unsigned width = 4 * cellsPerRow - 1, height = cellCount / cellsPerRow - 1, pitch = width;
constexpr auto cached = cache_hint::cached;
constexpr properties hints{cache_hint_L1<cached>, cache_hint_L2<cached>};

struct Tiles : Table {
  template <Memory, typename Base> ESIMD_INLINE void list(Base p) {
#ifdef __SYCL_DEVICE_ONLY__
    const int left = at / 4 % cellsPerRow, top = at / 4 / cellsPerRow;
    config_2d_mem_access<T, W, H, 1> where(p, width, height, pitch, left, top);
#endif
    add(Load, Tile, CALL(load_2d<T, W, H>(p, width, height, pitch, left, top)));
    add(Load, Tile, CALL(lsc_load_2d<T, W, H>(p, width, height, pitch, left, top)));
    add(Load, Tile, CALL(lsc_load_2d<T, W, H>(where)));
    add(Store, Tile, CALL(store_2d<T, W, H>(p, width, height, pitch, left, top, pairs)));
    add(Store, Tile, CALL(lsc_store_2d<T, W, H>(p, width, height, pitch, left, top, pairs)));
    add(Store, Tile, CALL(lsc_store_2d<T, W, H>(where, pairs)));
    add(Prefetch, Tile, CALL(prefetch_2d<T, W, H>(p, width, height, pitch, left, top, hints)));
    add(Prefetch, Tile,
        CALL(lsc_prefetch_2d<T, W, H, 1, cached, cached>(p, width, height, pitch, left, top)));
    add(Prefetch, Tile, CALL(lsc_prefetch_2d<T, W, H, 1, false, false, cached, cached>(where)));
  }
};

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  runCalls<Tiles, Memory::Usm>(cases);
  return cases.finish();
}
