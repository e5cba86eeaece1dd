// Every overload of block_load, block_store, copy_from and copy_to moves the same run of elements,
// unless its predicate is false; a prefetch changes nothing (sycl_ext_intel_esimd, "block_load",
// "block_store" and "prefetch").
//
// REQUIRES: esimd-lsc, full
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/overloads.hpp"

constexpr unsigned Moved = Block | At, If = Masked, IfElse = Masked | PassThrough;
constexpr auto aligned = overaligned<16>;
constexpr properties alignedTo16{alignment<16>};
constexpr auto cached = cache_hint::cached;
constexpr properties hints{cache_hint_L1<cached>, cache_hint_L2<cached>};
constexpr auto dwords = lsc_data_size::default_size;

struct Blocks : Table {
  template <Memory M, typename Base> ESIMD_INLINE void list(Base p) {
    if constexpr (M == Memory::Slm) {
      inSlm();
    } else {
      loads(p);
      stores(p);
    }
    if constexpr (M == Memory::Usm || M == Memory::Accessor)
      prefetches(p);
    if constexpr (M == Memory::Usm)
      onlyForPointers(p);
    if constexpr (M == Memory::Accessor || M == Memory::LocalAccessor)
      onlyForAccessors(p);
    if constexpr (M == Memory::Accessor) {
      add(Load, Moved | IfElse, CALL(lsc_block_load<T, N>(p, at, on, x)));
      add(Store, Moved | If, CALL(lsc_block_store<T, N>(p, at, x, on)));
      add(Prefetch, Plain, CALL(lsc_prefetch<T, 1, dwords, cached, cached>(p, wideOffsets, mask)));
      add(Prefetch, Plain, CALL(lsc_prefetch<T, N, dwords, cached, cached>(p, at)));
    }
    if constexpr (M == Memory::LocalAccessor)
      add(Store, Moved, CALL(block_store<T, N>(p, at, x, aligned)));
  }

  template <typename Base> ESIMD_INLINE void loads(Base p) {
    add(Load, Block, CALL(block_load<T, N>(p)));
    add(Load, Block | If, CALL(block_load<T, N>(p, on)));
    add(Load, Block | IfElse, CALL(block_load<T, N>(p, on, x)));
    add(Load, Block | IfElse, CALL(block_load(p, on, xView)));
    add(Load, Moved, CALL(block_load<T, N>(p, at)));
    add(Load, Moved | If, CALL(block_load<T, N>(p, at, on)));
    add(Load, Moved | IfElse, CALL(block_load<T, N>(p, at, on, x)));
    add(Load, Moved | IfElse, CALL(block_load(p, at, on, xView)));
  }

  template <typename Base> ESIMD_INLINE void stores(Base p) {
    add(Store, Block, CALL(block_store(p, x)));
    add(Store, Block, CALL(block_store(p, xView)));
    add(Store, Block | If, CALL(block_store(p, x, on)));
    add(Store, Block | If, CALL(block_store(p, xView, on)));
    add(Store, Moved, CALL(block_store(p, at, x)));
    add(Store, Moved, CALL(block_store(p, at, xView)));
    add(Store, Moved | If, CALL(block_store(p, at, x, on)));
    add(Store, Moved | If, CALL(block_store(p, at, xView, on)));
  }

  template <typename Base> ESIMD_INLINE void prefetches(Base p) {
    add(Prefetch, Plain, CALL(prefetch<T, N>(p, offsets, hints)));
    add(Prefetch, Plain, CALL(prefetch<T, N>(p, offsets, mask, hints)));
    add(Prefetch, Plain, CALL(prefetch<T, 2 * N, 2>(p, offsets, hints)));
    add(Prefetch, Plain, CALL(prefetch<T, 2 * N, 2>(p, offsets, mask, hints)));
    add(Prefetch, Plain, CALL(prefetch<T, N>(p, offsetView, hints)));
    add(Prefetch, Plain, CALL(prefetch<T, N>(p, offsetView, mask, hints)));
    add(Prefetch, Plain, CALL(prefetch<T, N>(p, hints)));
    add(Prefetch, Plain, CALL(prefetch<T, N>(p, on, hints)));
    add(Prefetch, Plain, CALL(prefetch<T, N>(p, at, hints)));
    add(Prefetch, Plain, CALL(prefetch<T, N>(p, at, on, hints)));
    add(Prefetch, Plain, CALL(lsc_prefetch<T, 1, dwords, cached, cached>(p, offsets, mask)));
  }

  template <typename Base> ESIMD_INLINE void onlyForPointers(Base p) {
    add(Load, Block, CALL(block_load<T, N>(p, aligned)));
    add(Store, Block, CALL(block_store<T, N>(p, x, aligned)));
    add(Load, Block, CALL(loaded.copy_from(p, aligned), loaded));
    add(Load, Block, CALL(loaded.copy_from(p, alignedTo16), loaded));
    add(Store, Block, CALL(x.copy_to(p, aligned)));
    add(Store, Block, CALL(x.copy_to(p, alignedTo16)));
    add(Load, Block, CALL(lsc_block_load<T, N>(p, aligned)));
    add(Load, Block | If, CALL(lsc_block_load<T, N>(p, on)));
    add(Load, Block | IfElse, CALL(lsc_block_load<T, N>(p, on, x)));
    add(Store, Block, CALL(lsc_block_store<T, N>(p, x, aligned)));
    add(Store, Block | If, CALL(lsc_block_store<T, N>(p, x, on)));
    add(Prefetch, Plain, CALL(prefetch<2>(p, offsetView, hints)));
    add(Prefetch, Plain, CALL(prefetch<2>(p, offsetView, mask, hints)));
    add(Prefetch, Plain, CALL(lsc_prefetch<T, 1, dwords, cached, cached>(p, offsetView, mask)));
    add(Prefetch, Plain, CALL(lsc_prefetch<T, 1, dwords, cached, cached>(p, at, mask)));
    add(Prefetch, Plain, CALL(lsc_prefetch<T, N, dwords, cached, cached>(p)));
  }

  template <typename Base> ESIMD_INLINE void onlyForAccessors(Base p) {
    add(Load, Moved, CALL(block_load<T, N>(p, at, aligned)));
    add(Load, Moved, CALL(loaded.copy_from(p, at, aligned), loaded));
    add(Load, Moved, CALL(loaded.copy_from(p, at, alignedTo16), loaded));
    add(Store, Moved, CALL(x.copy_to(p, at, aligned)));
    add(Store, Moved, CALL(x.copy_to(p, at, alignedTo16)));
    add(Load, Moved, CALL(lsc_block_load<T, N>(p, at, aligned)));
    add(Load, Moved | If, CALL(lsc_block_load<T, N>(p, at, on)));
    add(Store, Moved, CALL(lsc_block_store<T, N>(p, at, x, aligned)));
  }

  ESIMD_INLINE void inSlm() {
    add(Load, Moved, CALL(slm_block_load<T, N>(at)));
    add(Load, Moved, CALL(slm_block_load<T, N>(at, aligned)));
    add(Load, Moved | If, CALL(slm_block_load<T, N>(at, on)));
    add(Load, Moved | IfElse, CALL(slm_block_load<T, N>(at, on, x)));
    add(Load, Moved | IfElse, CALL(slm_block_load(at, on, xView)));
    add(Store, Moved, CALL(slm_block_store(at, x)));
    add(Store, Moved, CALL(slm_block_store(at, x, aligned)));
    add(Store, Moved, CALL(slm_block_store(at, xView)));
    add(Store, Moved | If, CALL(slm_block_store(at, x, on)));
    add(Store, Moved | If, CALL(slm_block_store(at, xView, on)));
    add(Load, Moved | If, CALL(lsc_slm_block_load<T, N>(at, on)));
    add(Load, Moved | IfElse, CALL(lsc_slm_block_load<T, N>(at, on, x)));
    add(Store, Moved, CALL(lsc_slm_block_store<T, N>(at, x)));
  }
};

int main(int argc, char **argv) { return runInEachMemory<Blocks>(argc, argv); }
