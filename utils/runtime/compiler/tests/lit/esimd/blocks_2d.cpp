// A 2-D load gives zeros, and a store writes nothing, where a block hangs over the surface's edge
// (vISA specification, LSC_UNTYPED, "2D block").
//
// REQUIRES: reference-runtime
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out
// RUN: env SYCL_EMU_OPTIMISE=1 %{run} %t.out

#include "Inputs/properties.hpp"

enum Layout { Plain, Transposed, Packed };
enum Form { Arguments, Descriptor };

constexpr int surfaceWidth = 64, surfaceHeight = 20, pitch = 80;
/// The last row has no padding, so that reading it would be a finding.
constexpr int surfaceSize = (surfaceHeight - 1) * pitch + surfaceWidth;

/// For each trial x and y, often beyond an edge. A row has to start at a whole dword.
struct Corners : suite::Usm<int> {
  explicit Corners(suite::Random &random) : Usm(2 * trials) {
    for (int t = 0; t < trials; ++t) {
      (*this)[2 * t] = 4 * (static_cast<int>(random.below(surfaceWidth / 4 + 6)) - 4);
      (*this)[2 * t + 1] = static_cast<int>(random.below(surfaceHeight + 12)) - 8;
    }
  }

  /// The index on the surface, or -1.
  int place(int t, int row, int column) const {
    const int x = (*this)[2 * t] + column, y = (*this)[2 * t + 1] + row;
    return x >= 0 && x < surfaceWidth && y >= 0 && y < surfaceHeight ? y * pitch + x : -1;
  }
};

template <typename T, int W, int H, int Blocks, Layout L, Form F> void load(suite::Case &c) {
  constexpr int n = W * H * Blocks;
  constexpr unsigned lastByte = surfaceWidth * sizeof(T) - 1, pitchLimit = pitch * sizeof(T) - 1;
  suite::Random random(suite::seed());
  const Values<T> surface(surfaceSize, random), loaded(trials * n, random);
  const Corners corners(random);
  forEachTrial([from = surface.get(), to = loaded.get(), xy = corners.get()](int t) {
    const int x = xy[2 * t], y = xy[2 * t + 1];
    if constexpr (F == Arguments) {
      esimd::load_2d<T, W, H, Blocks, L == Transposed, L == Packed>(
          from, lastByte, surfaceHeight - 1, pitchLimit, x, y)
          .copy_to(to + t * n);
    } else {
      lsc::config_2d_mem_access<T, W, H, Blocks> where(from, lastByte, surfaceHeight - 1,
                                                       pitchLimit, x, y);
      lsc::lsc_prefetch_2d<T, W, H, Blocks, false, false, lsc::cache_hint::cached,
                           lsc::cache_hint::cached>(where);
      lsc::lsc_load_2d<T, W, H, Blocks, L == Transposed, L == Packed>(where).copy_to(to + t * n);
    }
  });
  c.each("element", loaded.get(), loaded.size(), [&](int i) {
    constexpr int perDword = L == Packed ? 4 / sizeof(T) : 1;
    const int block = i % n / (W * H), j = i % (W * H);
    const int row = L == Transposed ? j % H : j / (W * perDword) * perDword + j % perDword;
    const int column = L == Transposed ? j / H : j / perDword % W;
    const int place = corners.place(i / n, row, block * W + column);
    return place < 0 ? T(0) : surface[place];
  });
}

template <typename T, int W, int H, Form F> void store(suite::Case &c) {
  constexpr int n = W * H;
  constexpr unsigned lastByte = surfaceWidth * sizeof(T) - 1, pitchLimit = pitch * sizeof(T) - 1;
  suite::Random random(suite::seed());
  const Values<T> surfaces(trials * surfaceSize, random), blocks(trials * n, random);
  const Corners corners(random);
  std::vector<T> expected = surfaces.copy();
  for (int i = 0; i < trials * n; ++i)
    if (const int place = corners.place(i / n, i % n / W, i % W); place >= 0)
      expected[i / n * surfaceSize + place] = blocks[i];
  forEachTrial([all = surfaces.get(), from = blocks.get(), xy = corners.get()](int t) {
    T *to = all + t * surfaceSize;
    const simd<T, n> block(from + t * n);
    const int x = xy[2 * t], y = xy[2 * t + 1];
    if constexpr (F == Arguments) {
      esimd::store_2d<T, W, H>(to, lastByte, surfaceHeight - 1, pitchLimit, x, y, block);
    } else {
      lsc::config_2d_mem_access<T, W, H, 1> where(to, lastByte, surfaceHeight - 1, pitchLimit, x,
                                                  y);
      lsc::lsc_store_2d<T, W, H, 1>(where, block);
    }
  });
  c.sameBytes("surfaces", surfaces.get(), expected.data(), expected.size() * sizeof(T));
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("load", load<int, 8, 4, 2, Plain, Arguments>);
  cases.run("load, padded rows and blocks", load<u8, 12, 3, 4, Plain, Arguments>);
  cases.run("load, transposed", load<u32, 5, 7, 1, Transposed, Arguments>);
  cases.run("load, transposed, 64 bits", load<u64, 4, 8, 1, Transposed, Arguments>);
  cases.run("load, packed bytes", load<u8, 16, 8, 2, Packed, Arguments>);
  cases.run("load, packed and padded", load<u16, 8, 6, 2, Packed, Arguments>);
  cases.run("descriptor", load<u16, 16, 4, 2, Plain, Descriptor>);
  cases.run("descriptor, transposed", load<int, 8, 8, 1, Transposed, Descriptor>);
  cases.run("descriptor, packed", load<u16, 16, 16, 1, Packed, Descriptor>);
  cases.run("store", store<u64, 4, 8, Arguments>);
  cases.run("store, padded rows", store<u16, 10, 3, Arguments>);
  cases.run("store, descriptor", store<u8, 32, 4, Descriptor>);
  return cases.finish();
}
