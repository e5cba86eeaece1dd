// A sub-group calls an ESIMD function once, with a vector of each argument that is not uniform, and
// each work-item gets its lane of the result (sycl_ext_oneapi_invoke_simd).
//
// REQUIRES: esimd && aspect-usm_shared_allocations
// DEFINE: %{flags} = -fno-sycl-device-code-split-esimd -Xclang -fsycl-allow-func-ptr
// RUN: %{build} %{flags} -O2 -o %t.O2.out
// RUN: %{run} env IGC_VCSaveStackCallLinkage=1 IGC_VCDirectCallsOnly=1 %t.O2.out
// RUN: %if full %{ %{build} %{flags} -O0 -g -o %t.O0.out %}
// RUN: %if full %{ %{run} env IGC_VCSaveStackCallLinkage=1 IGC_VCDirectCallsOnly=1 %t.O0.out %}

#define __INVOKE_SIMD_ENABLE_ALL_CALLABLES

#include <suite/esimd.hpp>

#include <sycl/ext/oneapi/experimental/invoke_simd.hpp>
#include <sycl/group_barrier.hpp>

#include <numeric>

namespace oneapi = sycl::ext::oneapi::experimental;
using oneapi::invoke_simd;
using oneapi::uniform;

#define CALLEE(...) [[intel::device_indirectly_callable]] SYCL_EXTERNAL __VA_ARGS__ __regcall

constexpr int lanes = 16, groupSize = 64, items = 2 * groupSize;
using Ints = oneapi::simd<int, lanes>;
using Mask = oneapi::simd_mask<unsigned char, lanes>;
using Vector = esimd::simd<int, lanes>;
using Slm = sycl::local_accessor<int>;

/// `body` gets the work-item, its id and local memory of one int for each.
template <int Size = lanes, typename Body, typename Expected>
void compare(suite::Case &c, Body body, Expected expected) {
  const suite::Usm<int> out(items);
  suite::queue()
      .submit([&](sycl::handler &handler) {
        const Slm slm(groupSize, handler);
        handler.parallel_for(sycl::nd_range<1>(items, groupSize),
                             [=, to = out.get()](sycl::nd_item<1> item)
                                 [[sycl::reqd_sub_group_size(Size)]] {
                                   const int id = int(item.get_global_id(0));
                                   to[id] = body(item.get_sub_group(), id, slm);
                                 });
      })
      .wait_and_throw();
  c.each("result", out.get(), items, expected, "work-item");
}

template <int Size>
CALLEE(oneapi::simd<int, Size>)
mirror(oneapi::simd<double, Size> x, oneapi::simd<char, Size> y, int factor) SYCL_ESIMD_FUNCTION {
  esimd::simd<int, Size> sums = esimd::simd<double, Size>(x) * factor + esimd::simd<char, Size>(y);
  return esimd::simd<int, Size>(sums.iselect(esimd::simd<std::uint16_t, Size>(Size - 1, -1)));
}

template <int Size> void mirrored(suite::Case &c) {
  if (!suite::needs(c, sycl::aspect::fp64, "fp64"))
    return;
  compare<Size>(
      c,
      [](sycl::sub_group group, int id, const Slm &) {
        return invoke_simd(group, mirror<Size>, id * 0.5, char(-id), uniform{6});
      },
      [](int id) { return 2 * (id ^ (Size - 1)); });
}

CALLEE(Mask) exceeds(Ints x, Mask wanted) SYCL_ESIMD_FUNCTION {
  Mask result;
  for (int i = 0; i < lanes; ++i)
    result[i] = wanted[i] && x[i] > x[5];
  return result;
}

struct Summary {
  int sum;
  long first[12];
};
CALLEE(uniform<Summary>) summarise(Ints x, Summary start) SYCL_ESIMD_FUNCTION {
  start.sum += esimd::reduce<int>(Vector(x), std::plus<>());
  start.first[11] += x[0];
  return uniform<Summary>(start);
}

CALLEE(void) addTo(int *memory, Ints x) SYCL_ESIMD_FUNCTION {
  (Vector(memory) + Vector(x)).copy_to(memory);
}

/// Takes what the next sub-group has put in local memory.
CALLEE(Ints) passAround(const Slm *slm, int first, Ints x) SYCL_ESIMD_FUNCTION {
  const Vector before = esimd::block_load<int, lanes>(*slm, first * sizeof(int));
  esimd::block_store(*slm, first * sizeof(int), Vector(before + Vector(x)));
  esimd::barrier();
  const esimd::simd<unsigned, lanes> offsets((first + lanes) % groupSize * sizeof(int),
                                             sizeof(int));
  return esimd::gather<int, lanes>(*slm, offsets);
}

CALLEE(Ints) fromSlm(unsigned offset) SYCL_ESIMD_FUNCTION {
  return esimd::slm_block_load<int, lanes>(offset);
}

CALLEE(Ints) doubled(Ints x) SYCL_ESIMD_FUNCTION { return Vector(Vector(x) * 2); }
CALLEE(Ints) quadrupled(Ints x) SYCL_ESIMD_FUNCTION { return doubled(doubled(x)); }

/// Adds the lanes from `lane` on to all, with a call for each.
CALLEE(Ints) addLanes(Ints x, int lane) SYCL_ESIMD_FUNCTION {
  const volatile auto self = addLanes;
  Vector own = x;
  if (lane == lanes)
    return own;
  own[lane] += 1;
  return Vector(Vector(self(x, lane + 1)) + int(own[lane]));
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("width/8", mirrored<8>);
  cases.run("width/16", mirrored<16>);
  cases.run("width/32", mirrored<32>);
  cases.run("width/from-the-callee", [](suite::Case &c) {
    if (!suite::needs(c, sycl::aspect::fp64, "fp64"))
      return;
    const suite::Usm<int> out(items);
    suite::queue()
        .parallel_for(sycl::nd_range<1>(items, groupSize),
                      [to = out.get()](sycl::nd_item<1> item) {
                        const int id = int(item.get_global_id(0));
                        to[id] = invoke_simd(item.get_sub_group(), mirror<32>, double(id), char(0),
                                             uniform{1});
                      })
        .wait_and_throw();
    c.each("result", out.get(), items, [](int id) { return id ^ 31; }, "work-item");
  });
  cases.run("masks", [](suite::Case &c) {
    compare(
        c,
        [](sycl::sub_group group, int id, const Slm &) {
          return invoke_simd(group, exceeds, id, id % 3 == 0);
        },
        [](int id) { return id % 3 == 0 && id % lanes > 5; });
  });
  cases.run("uniform-structures", [](suite::Case &c) {
    compare(
        c,
        [](sycl::sub_group group, int id, const Slm &) {
          const Summary all = invoke_simd(group, summarise, id, uniform{Summary{1000, {7}}});
          return all.sum + int(all.first[0] + all.first[11]);
        },
        [](int id) { return 1007 + (lanes + 1) * (id / lanes * lanes) + lanes * (lanes - 1) / 2; });
  });
  cases.run("pointer-and-no-result", [](suite::Case &c) {
    const suite::Usm<int> memory(items);
    compare(
        c,
        [at = memory.get()](sycl::sub_group group, int id, const Slm &) {
          at[id] = 5;
          for (int turn = 0; turn < 3; ++turn)
            invoke_simd(group, addTo, uniform{at + id / lanes * lanes}, id);
          return at[id ^ 1];
        },
        [](int id) { return 5 + 3 * (id ^ 1); });
  });
  cases.run("slm-and-barrier", [](suite::Case &c) {
    compare(
        c,
        [](sycl::sub_group group, int id, const Slm &slm) {
          const int own = id % groupSize;
          slm[own] = 1000;
          const int next =
              invoke_simd(group, passAround, uniform{&slm}, uniform{own / lanes * lanes}, id);
          return next + slm[(own + 2 * lanes) % groupSize];
        },
        [](int id) {
          const auto ahead = [&](int by) {
            return id / groupSize * groupSize + (id + by) % groupSize;
          };
          return 2000 + ahead(lanes) + ahead(2 * lanes);
        });
  });
  cases.run("slm-by-offset", [](suite::Case &c) {
    compare(
        c,
        [](sycl::sub_group group, int id, const Slm &slm) {
          slm[id % groupSize ^ 1] = id;
          const int *first = &slm[id % groupSize / lanes * lanes];
          return invoke_simd(group, fromSlm,
                             uniform{unsigned(reinterpret_cast<std::uintptr_t>(first))});
        },
        [](int id) { return id ^ 1; });
  });
  cases.run("nested-and-by-pointer", [](suite::Case &c) {
    compare(
        c,
        [](sycl::sub_group group, int id, const Slm &) {
          auto callee = id / lanes % 2 ? doubled : quadrupled;
          return invoke_simd(group, callee, invoke_simd(group, quadrupled, id));
        },
        [](int id) { return id * (id / lanes % 2 ? 8 : 16); });
  });
  cases.run("recursion", [](suite::Case &c) {
    compare(
        c,
        [](sycl::sub_group group, int id, const Slm &) {
          return invoke_simd(group, addLanes, id % lanes, uniform{0});
        },
        [](int id) { return id % lanes + lanes * (lanes + 1) / 2; });
  });
  cases.run("lambda", [](suite::Case &c) {
    compare(
        c,
        [](sycl::sub_group group, int id, const Slm &) {
          const int step = id / lanes;
          return invoke_simd(
              group,
              [step](Ints x) SYCL_ESIMD_FUNCTION -> Ints { return Vector(Vector(x) + step); }, id);
        },
        [](int id) { return id + id / lanes; });
  });
  return cases.finish();
}
