// Every overload of atomic_update does what the plain one does: a view stands for its elements, a
// scalar offset for that offset in each lane, and no mask for a full one (sycl_ext_intel_esimd,
// "atomic_update"). The lsc_ functions take the expected value first; the others the new one.
//
// REQUIRES: esimd-lsc
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/overloads.hpp"

constexpr auto inc = atomic_op::inc, sum = atomic_op::add, cas = atomic_op::cmpxchg;
constexpr auto nativeInc = native::lsc::atomic_op::inc, nativeSum = native::lsc::atomic_op::add,
               nativeCas = native::lsc::atomic_op::cmpxchg;
constexpr unsigned All = Offsets, Some = Offsets | Masked, One = At | OneLane | Masked;
constexpr Action Inc = Increment, Cas = CompareExchange;

struct Atomics : Table {
  template <Memory M, typename Base> ESIMD_INLINE void list(Base p) {
    if constexpr (M == Memory::Slm) {
      inSlm();
    } else {
      withMask(p);
      withoutMask(p);
      scalarOffset(p);
      experimental(p);
      nativeOperations<M>(p);
    }
    if constexpr (M == Memory::Usm || M == Memory::LocalAccessor)
      offsetViews(p);
    if constexpr (M == Memory::Accessor)
      offsetViews(p, properties{cache_hint_L1<cache_hint::uncached>,
                                cache_hint_L2<cache_hint::write_back>});
    if constexpr (M == Memory::Usm)
      onlyForPointers(p);
  }

  template <typename Base> ESIMD_INLINE void withMask(Base p) {
    add(Inc, Some, CALL(atomic_update<inc, T>(p, offsets, mask)));
    add(Add, Some, CALL(atomic_update<sum>(p, offsets, x, mask)));
    add(Add, Some, CALL(atomic_update<sum>(p, offsets, xView, mask)));
    add(Add, Some, CALL(atomic_update<sum>(p, offsetView, xView, mask)));
    add(Cas, Some, CALL(atomic_update<cas>(p, offsets, x, expected, mask)));
    add(Cas, Some, CALL(atomic_update<cas>(p, offsets, xView, expected, mask)));
    add(Cas, Some, CALL(atomic_update<cas>(p, offsets, x, expectedView, mask)));
    add(Cas, Some, CALL(atomic_update<cas>(p, offsets, xView, expectedView, mask)));
    add(Cas, Some, CALL(atomic_update<cas>(p, offsetView, xView, expected, mask)));
    add(Cas, Some, CALL(atomic_update<cas>(p, offsetView, x, expectedView, mask)));
    add(Cas, Some, CALL(atomic_update<cas>(p, offsetView, xView, expectedView, mask)));
  }

  /// With an accessor, DPC++ 2025.3 finds these ambiguous unless they have properties.
  template <typename Base, typename... Hints>
  ESIMD_INLINE void offsetViews(Base p, Hints... hints) {
    add(Inc, Some, CALL(atomic_update<inc, T, N>(p, offsetView, mask, hints...)));
    add(Add, Some, CALL(atomic_update<sum>(p, offsetView, x, mask, hints...)));
    add(Cas, Some, CALL(atomic_update<cas>(p, offsetView, x, expected, mask, hints...)));
  }

  template <typename Base> ESIMD_INLINE void withoutMask(Base p) {
    add(Inc, All, CALL(atomic_update<inc, T>(p, offsets)));
    add(Inc, All, CALL(atomic_update<inc, T, N>(p, offsetView)));
    add(Add, All, CALL(atomic_update<sum>(p, offsets, x)));
    add(Add, All, CALL(atomic_update<sum>(p, offsets, xView)));
    add(Add, All, CALL(atomic_update<sum>(p, offsetView, x)));
    add(Add, All, CALL(atomic_update<sum>(p, offsetView, xView)));
    add(Cas, All, CALL(atomic_update<cas>(p, offsets, x, expected)));
    add(Cas, All, CALL(atomic_update<cas>(p, offsets, xView, expected)));
    add(Cas, All, CALL(atomic_update<cas>(p, offsets, x, expectedView)));
    add(Cas, All, CALL(atomic_update<cas>(p, offsets, xView, expectedView)));
    add(Cas, All, CALL(atomic_update<cas>(p, offsetView, x, expected)));
    add(Cas, All, CALL(atomic_update<cas>(p, offsetView, xView, expected)));
    add(Cas, All, CALL(atomic_update<cas>(p, offsetView, x, expectedView)));
    add(Cas, All, CALL(atomic_update<cas>(p, offsetView, xView, expectedView)));
  }

  template <typename Base> ESIMD_INLINE void scalarOffset(Base p) {
    add(Inc, At | Masked, CALL(atomic_update<inc, T, N>(p, at, mask)));
    add(Add, At | Masked, CALL(atomic_update<sum, T, N>(p, at, x, mask)));
    add(Add, One, CALL(atomic_update<sum, T, 1>(p, at, x1, on)));
    add(Cas, One, CALL(atomic_update<cas, T, 1>(p, at, x1, expected1, on)));
  }

  template <typename Base> ESIMD_INLINE void experimental(Base p) {
    add(Inc, Some, CALL(lsc_atomic_update<inc, T, N>(p, offsets, mask)));
    add(Add, Some, CALL(lsc_atomic_update<sum, T, N>(p, offsets, x, mask)));
    add(Cas, Some, CALL(lsc_atomic_update<cas, T, N>(p, offsets, expected, x, mask)));
  }

  /// overloads_refused.cpp has those that are left out here.
  template <Memory M, typename Base> ESIMD_INLINE void nativeOperations(Base p) {
    add(Inc, Some, CALL(atomic_update<nativeInc, T, N>(p, offsets, mask)));
    add(Add, Some, CALL(atomic_update<nativeSum, T, N>(p, offsets, x, mask)));
    add(Cas, Some, CALL(atomic_update<nativeCas, T, N>(p, offsets, x, expected, mask)));
    if constexpr (M == Memory::LocalAccessor)
      add(Inc, Some, CALL(atomic_update<nativeInc, T, N>(p, offsetView, mask)));
    if constexpr (M != Memory::Accessor) {
      add(Add, Some, CALL(atomic_update<nativeSum, T, N>(p, offsetView, x, mask)));
      add(Cas, Some, CALL(atomic_update<nativeCas, T, N>(p, offsetView, x, expected, mask)));
      add(Inc, At | Masked, CALL(atomic_update<nativeInc, T, N>(p, at, mask)));
      add(Add, At | Masked, CALL(atomic_update<nativeSum, T, N>(p, at, x, mask)));
      add(Cas, One, CALL(atomic_update<nativeCas, T, 1>(p, at, x1, expected1, on)));
    }
  }

  template <typename Base> ESIMD_INLINE void onlyForPointers(Base p) {
    add(Inc, All, CALL(atomic_update<inc>(p, offsetView)));
    add(Inc, At | Masked, CALL(lsc_atomic_update<inc, T, N>(p, at, mask)));
    add(Add, Some, CALL(lsc_atomic_update<sum, T, N>(p, offsetView, x, mask)));
    add(Add, At | Masked, CALL(lsc_atomic_update<sum, T, N>(p, at, x, mask)));
    add(Cas, Some, CALL(lsc_atomic_update<cas, T, N>(p, offsetView, expected, x, mask)));
    add(Cas, One, CALL(lsc_atomic_update<cas, T, 1>(p, at, expected1, x1, on)));
  }

  ESIMD_INLINE void inSlm() {
    add(Inc, Some, CALL(slm_atomic_update<inc, T>(offsets, mask)));
    add(Add, Some, CALL(slm_atomic_update<sum>(offsets, x, mask)));
    add(Add, Some, CALL(slm_atomic_update<sum>(offsets, xView, mask)));
    add(Add, Some, CALL(slm_atomic_update<sum>(offsetView, x, mask)));
    add(Add, Some, CALL(slm_atomic_update<sum>(offsetView, xView, mask)));
    add(Cas, Some, CALL(slm_atomic_update<cas>(offsets, x, expected, mask)));
    add(Cas, Some, CALL(slm_atomic_update<cas>(offsets, xView, expected, mask)));
    add(Cas, Some, CALL(slm_atomic_update<cas>(offsets, x, expectedView, mask)));
    add(Cas, Some, CALL(slm_atomic_update<cas>(offsets, xView, expectedView, mask)));
    add(Cas, Some, CALL(slm_atomic_update<cas>(offsetView, x, expected, mask)));
    add(Cas, Some, CALL(slm_atomic_update<cas>(offsetView, xView, expected, mask)));
    add(Cas, Some, CALL(slm_atomic_update<cas>(offsetView, x, expectedView, mask)));
    add(Cas, Some, CALL(slm_atomic_update<cas>(offsetView, xView, expectedView, mask)));
    add(Inc, Some, CALL(lsc_slm_atomic_update<inc, T, N>(offsets, mask)));
    add(Add, Some, CALL(lsc_slm_atomic_update<sum, T, N>(offsets, x, mask)));
    add(Cas, Some, CALL(lsc_slm_atomic_update<cas, T, N>(offsets, expected, x, mask)));
  }
};

int main(int argc, char **argv) { return runInEachMemory<Atomics>(argc, argv); }
