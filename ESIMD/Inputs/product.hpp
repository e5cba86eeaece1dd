// Runs variants as cases. One kernel holds all the variants of a form and an element type, and
// takes masks and addresses at run time: a kernel for each would take many times as long to build.
#pragma once

#include "calls.hpp"
#include "verify.hpp"

#include <cstring>
#include <utility>

template <Api A, Memory M, Hardware H, int E> struct Kernel {
  static constexpr Variants variants = variantsOf(A, M, H, E);

  Place<M> place;
  Lanes *threads;
  int chosen;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    // The host compiler would spend as long on these templates as the device compiler does.
#ifdef __SYCL_DEVICE_ONLY__
    if constexpr (M == Memory::Slm)
      esimd::slm_init<cellsPerGroup * sizeof(T)>();
    copyLocalMemory<wordsPerThread>(place, item, /*inwards=*/true);
    run(threads[item.get_global_id(0)], std::make_index_sequence<variants.count>());
    copyLocalMemory<wordsPerThread>(place, item, /*inwards=*/false);
#endif
  }

private:
  using T = std::tuple_element_t<E, ElementTypes>;
  using Unsigned = esimd::detail::uint_type_t<sizeof(T)>;
  template <typename U> using Wide = simd<U, maxWidth>;
  static constexpr int wordsPerThread = cellsPerThread * sizeof(T) / 4;

  template <std::size_t... I> ESIMD_INLINE void run(Lanes &lanes, std::index_sequence<I...>) const {
    Wide<Unsigned> operand = Wide<Word>(lanes.operand), expected = Wide<Word>(lanes.expected);
    const Wide<std::uint32_t> offsets(lanes.offset);
    const Wide<std::uint16_t> active(lanes.active);
    Wide<T> returned = 0;
    const Wide<T> x = operand.template bit_cast_view<T>(), y = expected.template bit_cast_view<T>();
    ((chosen == I ? runOne<I>(offsets, x, y, active, returned) : void()), ...);
    Wide<Word> bits = returned.template bit_cast_view<Unsigned>().read();
    // What a masked lane returns is unspecified, so it must not count among a mutant's effects.
    if constexpr (A != Api::PassThrough)
      bits.merge(0, active == 0);
    bits.copy_to(lanes.returned);
  }

  template <int N, typename U> static ESIMD_INLINE simd<U, N> first(Wide<U> values) {
    return values.template select<N, 1>(0).read();
  }

  template <std::size_t I>
  ESIMD_INLINE void runOne(Wide<std::uint32_t> offsets, Wide<T> operand, Wide<T> expected,
                           Wide<std::uint16_t> active, Wide<T> &returned) const {
    constexpr int n = variants.items[I].width;
    returned.template select<n, 1>(0) = call<A, variants.items[I].op(), T, n>(
        baseOf<T>(place), first<n>(offsets), first<n>(operand), first<n>(expected),
        first<n>(active) != 0);
  }
};

/// The memory of one launch.
struct Launch {
  explicit Launch(const Plan &plan)
      : bytes(plan.variant.element().bytes), threads(plan.threads.size()),
        words(plan.cells.size() * bytes / 4) {
    std::copy(plan.threads.begin(), plan.threads.end(), threads.begin());
    for (std::size_t i = 0; i < plan.cells.size(); ++i)
      std::memcpy(cell(i), &plan.cells[i], bytes);
  }

  char *cell(std::size_t index) const {
    return reinterpret_cast<char *>(words.get()) + index * bytes;
  }

  std::vector<Word> cells() const {
    std::vector<Word> values(words.size() * 4 / bytes);
    for (std::size_t i = 0; i < values.size(); ++i)
      std::memcpy(&values[i], cell(i), bytes);
    return values;
  }

  std::size_t bytes;
  suite::Usm<Lanes> threads;
  suite::Usm<std::uint32_t> words;
};

template <Memory M>
using Submit = void (*)(sycl::handler &, sycl::nd_range<1>, const Place<M> &, Lanes *, int chosen);

template <Memory M>
[[gnu::noinline]] void runVariants(suite::Cases &cases, const Variants &variants,
                                   Submit<M> submit) {
  for (int i = 0; i < variants.count; ++i)
    cases.run(variants.items[i].name(), [&](suite::Case &c) {
      const Plan plan(variants.items[i]);
      const Launch data(plan);
      launchOn<M>(data.words, cellsPerGroup * data.bytes / 4, [&](auto &handler, auto place) {
        submit(handler, {data.threads.size(), groupSize}, place, data.threads.get(), i);
      });
      verify(c, plan, data.cells(), data.threads.get());
    });
}

template <Api A, Memory M, Hardware H, int E = 0> void runForm(suite::Cases &cases) {
  if constexpr (E < std::size(elements)) {
    using K = Kernel<A, M, H, E>;
    if constexpr (K::variants.count > 0)
      runVariants<M>(cases, K::variants, [](auto &handler, auto range, auto &place, auto... rest) {
        handler.parallel_for(range, K{place, rest...});
      });
    runForm<A, M, H, E + 1>(cases);
  }
}

template <Api A, Hardware H> void runInEachMemory(suite::Cases &cases) {
  runForm<A, Memory::Usm, H>(cases);
  runForm<A, Memory::Accessor, H>(cases);
  runForm<A, Memory::Slm, H>(cases);
  runForm<A, Memory::LocalAccessor, H>(cases);
}
