// A kernel computes the same whether its sub-groups run item by item or as vectors. The programs
// are generated from seeds: nested branches and loops on uniform and divergent conditions, left by
// break, continue and return. The host runs the same code for the expected values.
//
// UNSUPPORTED: emulator && level_zero_v2_adapter
// RUN: %{build} -O2 -o %t.out
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 %t.out

#include <suite/device.hpp>

#include <utility>
#include <vector>

#ifndef FIRST_SEED
#define FIRST_SEED 0
#endif
constexpr unsigned programs = 24, tableSize = 256, slots = 4;

constexpr unsigned mix(unsigned seed, unsigned salt) {
  const unsigned x = (seed + salt * 0x9e3779b9U + 1) * 0x85ebca6bU;
  return ((x ^ x >> 15) * 0xc2b2ae35U) >> 7;
}

enum class Flow { Next, Break, Continue, Return };

struct State {
  const unsigned *table;
  unsigned *own;
  unsigned id, varying, uniform, strided;
};

#define INLINE inline __attribute__((always_inline))

template <unsigned Seed> INLINE unsigned value(const State &s, unsigned turn) {
  switch (Seed % 8) {
  case 0:
    return s.varying >> 3;
  case 1:
    return s.uniform >> 2;
  case 2:
    return s.strided;
  case 3:
    return turn;
  case 4:
    return s.table[(s.strided + turn) % tableSize];
  case 5:
    return s.table[s.uniform % tableSize];
  case 6:
    return s.id / 16 + turn;
  default:
    return s.table[(turn + Seed) % tableSize];
  }
}

template <unsigned Seed, unsigned Depth> INLINE Flow statement(State &s, unsigned turn) {
  const unsigned operand = value<mix(Seed, 1)>(s, turn);
  constexpr unsigned kind = Depth == 0 ? Seed % 7 : 7 + Seed % 5;
  if constexpr (kind == 0) {
    s.varying = s.varying * 31 + operand;
  } else if constexpr (kind == 1) {
    s.uniform = s.uniform * 17 + turn + 5;
  } else if constexpr (kind == 2) {
    s.strided += turn + 1;
  } else if constexpr (kind == 3) {
    s.own[operand % slots] += s.varying + s.uniform;
  } else if constexpr (kind <= 6) {
    if (operand % (kind - 1) == 0)
      return kind == 4 ? Flow::Break : kind == 5 ? Flow::Continue : Flow::Return;
    s.varying ^= s.uniform;
  } else if constexpr (kind <= 8) {
    const Flow first = statement<mix(Seed, 2), Depth - 1>(s, turn);
    return first == Flow::Next ? statement<mix(Seed, 3), Depth - 1>(s, turn) : first;
  } else if constexpr (kind == 9) {
    return operand % 3 == 0 ? statement<mix(Seed, 2), Depth - 1>(s, turn)
                            : statement<mix(Seed, 3), Depth - 1>(s, turn);
  } else {
    for (unsigned i = 0; i < operand % 5; ++i) {
      Flow flow = statement<mix(Seed, 2), Depth - 1>(s, i);
      if (flow == Flow::Next)
        flow = statement<mix(Seed, 3), Depth / 2>(s, i);
      if (flow == Flow::Return)
        return flow;
      if (flow == Flow::Break)
        break;
    }
  }
  return Flow::Next;
}

template <unsigned Seed> INLINE void program(const unsigned *table, unsigned *out, unsigned id) {
  State s{table, out + id * slots, id, id * 2654435761U, table[0], id};
  statement<mix(Seed, 0), 4>(s, 0);
  s.own[0] += s.varying + 3 * s.uniform + 5 * s.strided;
}

template <unsigned Seed> void compare(suite::Case &c) {
  const suite::Usm<unsigned> table(tableSize);
  // Whole sub-groups, and a last one that is cut short.
  for (const unsigned groupSize : {32, 21})
    for (unsigned round = 0; round < 4; ++round) {
      for (unsigned i = 0; i < tableSize; ++i)
        table[i] = mix(round, i);
      const unsigned items = 3 * groupSize;
      const suite::Usm<unsigned> out(items * slots);
      std::vector<unsigned> expected(out.size());
      std::copy(expected.begin(), expected.end(), out.begin());
      for (unsigned id = 0; id < items; ++id)
        program<Seed>(table.get(), expected.data(), id);
      suite::queue()
          .parallel_for(sycl::nd_range<1>(items, groupSize),
                        [in = table.get(), to = out.get()](sycl::nd_item<1> item) {
                          program<Seed>(in, to, item.get_global_id(0));
                        })
          .wait_and_throw();
      c.each("result", out.get(), out.size(), [&](std::size_t i) { return expected[i]; });
    }
}

template <unsigned... Seeds>
void runAll(suite::Cases &cases, std::integer_sequence<unsigned, Seeds...>) {
  (cases.run("seed-" + std::to_string(FIRST_SEED + Seeds), compare<FIRST_SEED + Seeds>), ...);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  runAll(cases, std::make_integer_sequence<unsigned, programs>());
  return cases.finish();
}
