// The rules of the other overloads_*.cpp, for calls that the headers declare and DPC++ 2025.3
// cannot compile. Each group is a build of its own, so that one error hides no other.
//
// REQUIRES: esimd-pvc, full
// RUN: %{build} -DGROUP=1 -o %t.1.out && %{run} %t.1.out
// RUN: %{build} -DGROUP=2 -o %t.2.out && %{run} %t.2.out
// RUN: %{build} -DGROUP=3 -o %t.3.out && %{run} %t.3.out

#include "Inputs/overloads.hpp"

constexpr unsigned Some = Offsets | Masked;
constexpr auto nativeInc = native::lsc::atomic_op::inc, nativeSum = native::lsc::atomic_op::add;

struct Refused : Table {
  template <Memory M, typename Base> ESIMD_INLINE void list(Base p) {
    if constexpr (GROUP == 1 && (M == Memory::Usm || M == Memory::Accessor)) {
      add(Increment, Some, CALL(atomic_update<nativeInc, T, N>(p, offsetView, mask)));
      add(Add, Some, CALL(atomic_update<nativeSum, T, N>(p, offsetView, x, mask)));
      add(Add, At | Masked, CALL(atomic_update<nativeSum, T, N>(p, at, x, mask)));
    } else if constexpr (GROUP == 2 && M == Memory::LocalAccessor) {
      add(Load, Block | At | Masked | PassThrough, CALL(lsc_block_load<T, N>(p, at, on, x)));
    } else if constexpr (GROUP == 3 && M == Memory::Usm) {
      add(Load, Block, CALL(firstRow(p)));
    }
  }

#ifdef __SYCL_DEVICE_ONLY__
  /// A block that is smaller than a register.
  template <typename Element> ESIMD_INLINE simd<T, N> firstRow(Element *p) {
    config_2d_mem_access<Element, N, 1, 1> where(p, 63, 15, 63, 0, 0);
    return lsc_load_2d<Element, N>(where);
  }
#endif
};

int main(int argc, char **argv) { return runInEachMemory<Refused>(argc, argv); }
