// A call through a wild pointer and a stack overflow are findings, and every check works in a
// recursive function, in an array of variable size and in the callee of invoke_simd.
//
// REQUIRES: emulator && level_zero_dev_kit && !level_zero_v2_adapter
// DEFINE: %{twins} = sh %S/../../../kernel_checks/twins.sh
// DEFINE: %{flags} = %level_zero_options -g -fno-sycl-device-code-split-esimd -Xclang -fsycl-allow-func-ptr
// RUN: %{build} %{flags} -O0 -o %t.O0.out
// RUN: %{run} %{twins} %t.O0.out 2>&1 | FileCheck %s
// RUN: %if full %{ %{build} %{flags} -O2 -o %t.O2.out %}
// RUN: %if full %{ %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 %{twins} %t.O2.out 2>&1 | FileCheck %s %}

#include "../../../kernel_checks/twins.hpp"

#include <suite/esimd.hpp>

#include <level_zero/ze_api.h>
#include <sycl/backend.hpp>
#include <sycl/ext/oneapi/backend/level_zero.hpp>
#include <sycl/ext/oneapi/experimental/invoke_simd.hpp>

namespace oneapi = sycl::ext::oneapi::experimental;

#define CALLABLE [[intel::device_indirectly_callable]] SYCL_EXTERNAL

constexpr int items = 32, lanes = 16;
using Item = sycl::nd_item<1>;

/// `body` gets the work-item, its id, and a zero for each work-item.
template <typename Body> void forItems(Body body) {
  int *memory = sycl::malloc_shared<int>(items, suite::queue());
  std::fill_n(memory, items, 0);
  suite::queue().parallel_for(sycl::nd_range<1>(items, items),
                              [=](Item item) { body(item, int(item.get_global_id(0)), memory); });
}

/// Runs `body` at the bottom of a recursion, with the array of the level above.
template <typename Body> struct Recursion {
  [[intel::device_indirectly_callable]] static void descend(int depth, const Body &body,
                                                            int *outer) {
    int own[4];
    own[0] = own[1] = own[2] = depth;
    const volatile auto self = descend;
    if (depth == 0)
      body(outer);
    else
      self(depth - 1, body, own);
    outer[0] += own[0];
  }
};

template <typename Body> void deepDown(int depth, const Body &body) {
  int top[4] = {};
  Recursion<Body>::descend(depth, body, top);
}

CALLABLE int same(int x) { return x; }
CALLABLE float half(float x) { return x / 2; }

CALLABLE void __regcall storeAt(int *memory, oneapi::simd<int, lanes> at) SYCL_ESIMD_FUNCTION {
  const esimd::simd<int, lanes> indices = at;
  esimd::scatter(memory, esimd::simd<unsigned, lanes>(indices * 4), indices);
}

CALLABLE oneapi::simd<int, lanes> __regcall evenLanes(int *memory) SYCL_ESIMD_FUNCTION {
  const esimd::simd<unsigned, lanes> lane(0, 1);
  return esimd::gather<int, lanes>(memory, lane * 4, lane % 2 == 0);
}

void callAt(int fault, std::uintptr_t address) {
  forItems([=](Item, int id, int *memory) {
    int (*volatile function)(int) = same;
    if (fault && id == 5)
      function = address == 1
                     ? reinterpret_cast<int (*)(int)>(reinterpret_cast<std::uintptr_t>(half))
                     : reinterpret_cast<int (*)(int)>(address);
    memory[id] = function(id);
  });
}

int main(int argc, char **argv) {
  const Twins twins(argc, argv);

  // CHECK-LABEL: twins null
  // CHECK: error: undefined-behaviour: call through a null pointer
  // CHECK: work-item: (5, 0, 0)
  // CHECK: call_findings.cpp:[[@LINE-10]]
  twins.add("null", [](int fault) { callAt(fault, 0); });

  // CHECK-LABEL: twins host-function
  // CHECK: error: undefined-behaviour: call through the pointer 0x{{.*}}, which is no device function's
  twins.add("host-function",
            [](int fault) { callAt(fault, reinterpret_cast<std::uintptr_t>(same)); });

  // CHECK-LABEL: twins other-type
  // CHECK: error: undefined-behaviour: call through a pointer to a function that has another type
  twins.add("other-type", [](int fault) { callAt(fault, 1); });

  // CHECK-LABEL: twins from-level-zero
  // CHECK: error: undefined-behaviour: call through a null pointer
  twins.add("from-level-zero", [](int fault) {
    const auto bundle = sycl::get_kernel_bundle<sycl::bundle_state::executable>(
        suite::queue().get_context(), {sycl::get_kernel_id<class Named>()});
    std::uintptr_t address = 0;
    zeModuleGetFunctionPointer(sycl::get_native<sycl::backend::ext_oneapi_level_zero>(bundle)[0],
                               fault ? "absent" : "_Z4samei", reinterpret_cast<void **>(&address));
    int *result = sycl::malloc_shared<int>(1, suite::queue());
    suite::queue()
        .single_task<class Named>([=] { *result = reinterpret_cast<int (*)(int)>(address)(7); })
        .wait();
    if (*result != 7)
      std::exit(1);
  });

  // CHECK-LABEL: twins overflow
  // CHECK: error: device-limit: stack overflow
  twins.add("overflow", [](int fault) {
    forItems([=](Item, int id, int *memory) {
      deepDown(fault ? 1'000'000 : 1'000, [&](int *outer) { memory[id] = outer[0]; });
    });
  });

  // CHECK-LABEL: twins bounds
  // CHECK: error: out-of-bounds: 4-byte write at offset 16 of 16 bytes of private variable
  twins.add("bounds", [](int fault) {
    forItems([=](Item, int, int *) { deepDown(3, [&](int *outer) { outer[3 + fault] = 1; }); });
  });

  // CHECK-LABEL: twins uninitialised
  // CHECK: error: uninitialised: an address depends on an uninitialised value
  // CHECK: never-written private variable of 16 bytes
  twins.add("uninitialised", [](int fault) {
    forItems([=](Item, int id, int *memory) {
      deepDown(3,
               [&](int *outer) { memory[id] = memory[(id + 1 - outer[2 + fault]) % items & id]; });
    });
  });

  // CHECK-LABEL: twins division
  // CHECK: error: undefined-behaviour: integer division by zero
  twins.add("division", [](int fault) {
    forItems([=](Item, int id, int *memory) {
      deepDown(3, [&](int *outer) { memory[id] = id / (outer[0] - fault); });
    });
  });

  // CHECK-LABEL: twins race
  // CHECK: error: data-race
  twins.add("race", [](int fault) {
    forItems([=](Item item, int id, int *memory) {
      deepDown(3, [&](int *outer) {
        memory[id] = 1 + id;
        if (!fault)
          sycl::group_barrier(item.get_group());
        outer[1] = memory[items - 1 - id];
      });
    });
  });

  // CHECK-LABEL: twins deadlock
  // CHECK: error: deadlock
  twins.add("deadlock", [](int fault) {
    forItems([=](Item, int id, int *memory) {
      deepDown(2, [&](int *) {
        while (Atomic(*memory).load() != items - 1 - id + fault) {
        }
        ++Atomic(*memory);
      });
    });
  });

  // CHECK-LABEL: twins variable-array-bounds
  // CHECK: error: out-of-bounds: 4-byte write at offset 40 of 40 bytes of private variable
  twins.add("variable-array-bounds", [](int fault) {
    forItems([=](Item, int id, int *memory) {
      auto *array = static_cast<volatile int *>(__builtin_alloca((id + 10) * sizeof(int)));
      array[id + 9 + (id == 0) * fault] = 1;
      memory[id] = array[id + 9 - memory[id]];
    });
  });

  // CHECK-LABEL: twins variable-array-uninitialised
  // CHECK: error: uninitialised
  // CHECK: never-written private array of variable size
  twins.add("variable-array-uninitialised", [](int fault) {
    forItems([=](Item, int id, int *memory) {
      auto *array = static_cast<volatile int *>(__builtin_alloca((id + 2) * sizeof(int)));
      array[id] = 1;
      if (array[id + fault] == 1)
        memory[id] = 1;
    });
  });

  // CHECK-LABEL: twins simd-bounds
  // CHECK: error: out-of-bounds: 4-byte write at offset 128 of 128 bytes
  // CHECK: lane: 15
  twins.add("simd-bounds", [](int fault) {
    forItems([=](Item item, int id, int *memory) {
      oneapi::invoke_simd(item.get_sub_group(), storeAt, oneapi::uniform{memory}, id + fault);
    });
  });

  // CHECK-LABEL: twins simd-race
  // CHECK: error: data-race
  twins.add("simd-race", [](int fault) {
    forItems([=](Item item, int id, int *memory) {
      oneapi::invoke_simd(item.get_sub_group(), storeAt, oneapi::uniform{memory}, id);
      memory[id ^ (fault ? lanes : 1)] = -1;
    });
  });

  // CHECK-LABEL: twins simd-uninitialised
  // CHECK: error: uninitialised
  // CHECK: what a masked lane returned
  twins.add("simd-uninitialised", [](int fault) {
    forItems([=](Item item, int id, int *memory) {
      const int value =
          oneapi::invoke_simd(item.get_sub_group(), evenLanes, oneapi::uniform{memory});
      if (id % 2 == fault)
        Atomic(memory[lanes + value % lanes]) += 1;
    });
  });

  // CHECK-LABEL: twins simd-divergence
  // CHECK: error: barrier-divergence: only part of a sub-group
  twins.add("simd-divergence", [](int fault) {
    forItems([=](Item item, int id, int *memory) {
      if (id < lanes - fault)
        oneapi::invoke_simd(item.get_sub_group(), storeAt, oneapi::uniform{memory}, id);
    });
  });
}
