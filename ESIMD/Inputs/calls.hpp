// How each form is spelled in device code.
#pragma once

#include "variants.hpp"

using esimd::simd;

/// `arguments` are the offsets, the operands and the mask.
template <Api A, atomic_op Op, typename T, int N, typename Base, typename... Arguments>
ESIMD_INLINE simd<T, N> callAtomic(Base base, Arguments... arguments) {
  constexpr bool slm = std::is_same_v<Base, Slm>;
  if constexpr (A == Api::LscAtomic && slm)
    return lsc::lsc_slm_atomic_update<Op, T, N>(arguments...);
  else if constexpr (A == Api::LscAtomic)
    return lsc::lsc_atomic_update<Op, T, N>(base, arguments...);
  else if constexpr (A == Api::NativeAtomic)
    return esimd::atomic_update<esimd::detail::to_lsc_atomic_op<Op>(), T, N>(base, arguments...);
  else if constexpr (A == Api::HintedAtomic)
    return esimd::atomic_update<Op, T, N>(
        base, arguments...,
        esimd::properties{esimd::cache_hint_L1<esimd::cache_hint::uncached>,
                          esimd::cache_hint_L2<esimd::cache_hint::write_back>});
  else if constexpr (slm)
    return esimd::slm_atomic_update<Op, T, N>(arguments...);
  else
    return esimd::atomic_update<Op, T, N>(base, arguments...);
}

template <Api A, typename T, int N, typename Base, typename... Arguments>
ESIMD_INLINE simd<T, N> callGather(Base base, Arguments... arguments) {
  constexpr bool slm = std::is_same_v<Base, Slm>;
  if constexpr (A == Api::LscGather && slm)
    return lsc::lsc_slm_gather<T>(arguments...);
  else if constexpr (A == Api::LscGather)
    return lsc::lsc_gather<T>(base, arguments...);
  else if constexpr (slm)
    return esimd::slm_gather<T, N>(arguments...);
  else
    return esimd::gather<T, N>(base, arguments...);
}

template <Api A, typename T, int N, typename Base, typename... Arguments>
ESIMD_INLINE void callScatter(Base base, Arguments... arguments) {
  constexpr bool slm = std::is_same_v<Base, Slm>;
  if constexpr (A == Api::LscGather && slm)
    lsc::lsc_slm_scatter<T>(arguments...);
  else if constexpr (A == Api::LscGather)
    lsc::lsc_scatter<T>(base, arguments...);
  else if constexpr (slm)
    esimd::slm_scatter<T, N>(arguments...);
  else
    esimd::scatter<T, N>(base, arguments...);
}

template <Api A, atomic_op Op, typename T, int N, typename Base>
ESIMD_INLINE simd<T, N> call(Base base, simd<std::uint32_t, N> offsets, simd<T, N> operand,
                             simd<T, N> expected, esimd::simd_mask<N> mask) {
  if constexpr (A == Api::PassThrough)
    return callGather<A, T, N>(base, offsets, mask, operand);
  else if constexpr (A >= Api::Gather && Op == atomic_op::load)
    return callGather<A, T, N>(base, offsets, mask);
  else if constexpr (A >= Api::Gather)
    return callScatter<A, T, N>(base, offsets, operand, mask), operand;
  else if constexpr (isOneOf(Op, atomic_op::load, atomic_op::inc, atomic_op::dec))
    return callAtomic<A, Op, T, N>(base, offsets, mask);
  else if constexpr (!isOneOf(Op, atomic_op::cmpxchg, atomic_op::fcmpxchg))
    return callAtomic<A, Op, T, N>(base, offsets, operand, mask);
  // The lsc_ functions take the expected value first; the others take the new one first.
  else if constexpr (A == Api::LscAtomic)
    return callAtomic<A, Op, T, N>(base, offsets, expected, operand, mask);
  else
    return callAtomic<A, Op, T, N>(base, offsets, operand, expected, mask);
}
