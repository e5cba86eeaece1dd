// Runs a table of calls, each as a case that is named after its text. One kernel holds all the
// calls on one kind of memory. `utils/sycl-suite coverage` shows which overloads the tables lack.
#pragma once

#include "overload_model.hpp"
#include "place.hpp"

#include <type_traits>

using namespace esimd;
using namespace lsc;

struct Call {
  const char *text;
  Model model;
};

#ifdef __SYCL_DEVICE_ONLY__
#define CALL(...) #__VA_ARGS__, [&]() __attribute__((always_inline)) { return __VA_ARGS__; }

/// The names that a table's calls can use. Each view has a stride, and an offset.
class Table {
  template <int Size> using View = simd_view<simd<T, 2 * Size>, region1d_t<T, Size, 2>>;
  simd<T, 2 * N> spreadOffsets = 0, spreadX = 0, spreadExpected = 0;
  simd<T, 4 * N> spreadPairs = 0;

public:
  ESIMD_INLINE void load(Inputs *from, int call) {
    in = from;
    remaining = call;
    offsetView = offsets = simd<T, N>(in->offsets);
    wideOffsets = offsets;
    xView = x = simd<T, N>(in->x);
    expectedView = expected = simd<T, N>(in->expected);
    pairsView = pairs = simd<T, 2 * N>(in->x);
    pixels = simd<T, 4 * N>(in->x);
    mask = simd<std::uint16_t, N>(in->mask) != 0;
    x1 = in->x[0];
    expected1 = in->expected[0];
    on = in->mask[0];
    at = in->at;
  }

protected:
  template <typename Make> ESIMD_INLINE void add(Action, unsigned, const char *, Make make) {
    if (remaining-- != 0)
      return;
    if constexpr (std::is_void_v<decltype(make())>)
      make();
    else if constexpr (std::is_same_v<decltype(make()), T>)
      in->returned[0] = make();
    else
      make().copy_to(in->returned);
  }

  simd<T, N> offsets, x, expected, loaded;
  simd<std::uint64_t, N> wideOffsets;
  simd<T, 2 * N> pairs;
  simd<T, 4 * N> pixels;
  simd<T, 1> x1, expected1;
  View<N> offsetView = spreadOffsets.select<N, 2>(1), xView = spreadX.select<N, 2>(1),
          expectedView = spreadExpected.select<N, 2>(1);
  View<2 * N> pairsView = spreadPairs.select<2 * N, 2>(1);
  simd_mask<N> mask;
  simd_mask<1> on;
  std::uint32_t at;

private:
  Inputs *in;
  int remaining;
};
#else
#define CALL(...) #__VA_ARGS__

/// The host needs only the texts and the models, and would spend as long on the calls as the
/// device.
class Table {
public:
  std::vector<Call> calls;

protected:
  void add(Action action, unsigned form, const char *text) {
    calls.push_back({text, {action, form}});
  }
};
#endif

/// `Calls` derives from Table, and has `template <Memory M> void list(auto p)`.
template <typename Calls, Memory M> struct TableKernel {
  Place<M> place;
  Inputs *inputs;
  int call;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
#ifdef __SYCL_DEVICE_ONLY__
    if constexpr (M == Memory::Slm)
      slm_init<4 * cellCount>();
    copyLocalMemory<cellCount>(place, item, /*inwards=*/true);
    Calls table;
    table.load(inputs, call);
    table.template list<M>(baseOf<T>(place));
    copyLocalMemory<cellCount>(place, item, /*inwards=*/false);
#endif
  }
};

template <typename Calls, Memory M> void checkCall(suite::Case &c, int call, const Model &model) {
  suite::Random random(suite::seed() + call);
  const suite::Usm<T> memory(cellCount);
  const suite::Usm<Inputs> inputs(1);
  for (const bool second : {false, true}) {
    for (T &cell : memory)
      cell = random.next();
    std::vector<T> cells(memory.begin(), memory.end());
    inputs[0] = model.inputs(cells, random, second);
    launchOn<M>(memory, cellCount, [&](sycl::handler &handler, Place<M> place) {
      handler.parallel_for(sycl::nd_range<1>(1, 1),
                           TableKernel<Calls, M>{place, inputs.get(), call});
    });
    model.apply(c, inputs[0], cells);
    c.each("memory", memory.get(), cellCount, [&](int i) { return cells[i]; });
  }
}

template <typename Calls, Memory M> void runCalls(suite::Cases &cases) {
  std::vector<Call> calls;
#ifndef __SYCL_DEVICE_ONLY__
  Calls table;
  table.template list<M>(nullptr);
  calls = table.calls;
#endif
  for (std::size_t i = 0; i < calls.size(); ++i)
    cases.run(std::string(memoryNames[int(M)]) + "/" + calls[i].text,
              [&](suite::Case &c) { checkCall<Calls, M>(c, i, calls[i].model); });
}

template <typename Calls> int runInEachMemory(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  runCalls<Calls, Memory::Usm>(cases);
  runCalls<Calls, Memory::Accessor>(cases);
  runCalls<Calls, Memory::Slm>(cases);
  runCalls<Calls, Memory::LocalAccessor>(cases);
  return cases.finish();
}
