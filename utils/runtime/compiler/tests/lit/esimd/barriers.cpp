// What a thread wrote before it signalled a barrier, the threads that waited at it can read, phase
// after phase and under any schedule (vISA specification, SBARRIER and NBARRIER).
//
// REQUIRES: reference-runtime
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out
// RUN: env SYCL_EMU_OPTIMISE=1 %{run} %t.out
// RUN: %if emulator %{ %{run} env SYCL_EMU_SEED=1 %t.out %}
// RUN: %if emulator %{ %{run} env SYCL_EMU_SEED=2 %t.out %}

#include "Inputs/properties.hpp"

constexpr int threads = 8, groups = 3, rounds = 20;

enum Role { Both, Producer, Consumer };

void put(int slot, int value) { esimd::slm_scalar_store(4 * slot, value); }
int get(int slot) { return esimd::slm_scalar_load<int>(4 * slot); }

/// Runs `step(thread, round)` for each round, and compares what it returns with `expected`.
template <typename Step, typename Expected>
void check(suite::Case &c, Step step, Expected expected) {
  const suite::Usm<int> seen(groups * threads * rounds);
  const auto kernel = [=, out = seen.get()](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
    esimd::slm_init<4 * threads>();
    esimd::named_barrier_init<5>();
    for (int round = 0; round < rounds; ++round)
      out[item.get_global_id(0) * rounds + round] = std::invoke(step, item.get_local_id(0), round);
  };
  suite::queue()
      .parallel_for(sycl::nd_range<1>(groups * threads, threads), kernel)
      .wait_and_throw();
  c.each("value", seen.get(), seen.size(),
         [&](int i) { return expected(i / rounds % threads, i % rounds); });
}

int token(int thread, int round) { return 100 * round + thread % threads; }

/// Odd threads use the whole barrier where even ones use its halves.
void split(suite::Case &c) {
  const auto step = [](int t, int round) {
    const auto meet = [&] {
      if (t % 2)
        return esimd::barrier();
      lsc::split_barrier<lsc::split_barrier_action::signal>();
      lsc::split_barrier<lsc::split_barrier_action::wait>();
    };
    put(t, token(t, round));
    meet();
    const int value = get((t + 1) % threads);
    meet();
    return value;
  };
  check(c, step, [](int t, int round) { return token(t + 1, round); });
}

/// Each pair of threads has a barrier of its own.
void pairs(suite::Case &c) {
  const auto step = [](int t, int round) {
    const auto meet = [id = 1 + t / 2] {
      esimd::named_barrier_signal(id, Both, 2, 2);
      esimd::named_barrier_wait(id);
    };
    put(t, token(t, round));
    meet();
    const int value = get(t ^ 1);
    meet();
    return value;
  };
  check(c, step, [](int t, int round) { return token(t ^ 1, round); });
}

/// The last two threads fill slots for the others, who say when the slots are free again.
void pipeline(suite::Case &c) {
  constexpr int consumers = threads - 2, filled = 1, drained = 2;
  const auto step = [](int t, int round) {
    if (t >= consumers) {
      put(t, token(t, round));
      esimd::named_barrier_signal(filled, Producer, 2, consumers);
      esimd::named_barrier_signal(drained, Consumer, consumers, 2);
      esimd::named_barrier_wait(drained);
      return 0;
    }
    esimd::named_barrier_signal(filled, Consumer, 2, consumers);
    esimd::named_barrier_wait(filled);
    const int value = get(consumers + t % 2);
    esimd::named_barrier_signal(drained, Producer, consumers, 2);
    return value;
  };
  check(c, step,
        [](int t, int round) { return t >= consumers ? 0 : token(consumers + t % 2, round); });
}

/// A lock of compare-exchange and fences, which the threads of a group wait for in turn.
void lock(suite::Case &c) {
  const suite::Usm<u32> words(2);
  words[0] = words[1] = 0;
  const auto kernel = [p = words.get()](sycl::nd_item<1>) SYCL_ESIMD_KERNEL {
    using Op = esimd::atomic_op;
    const simd<u32, 1> zero = 0, one = 1;
    while (esimd::atomic_update<Op::cmpxchg>(p, zero, one, zero)[0] != 0) {
    }
    esimd::fence<esimd::memory_kind::global, esimd::fence_flush_op::none,
                 esimd::fence_scope::gpu>();
    ++p[1];
    esimd::fence<esimd::fence_mask::global_coherent_fence>();
    esimd::atomic_update<Op::store>(p, zero, zero);
  };
  suite::queue().parallel_for(sycl::nd_range<1>(64 * threads, threads), kernel).wait_and_throw();
  c.equal("count", words[1], 64 * threads);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("split", split);
  cases.run("named, in pairs", pairs);
  cases.run("named, producers and consumers", pipeline);
  cases.run("lock", lock);
  return cases.finish();
}
