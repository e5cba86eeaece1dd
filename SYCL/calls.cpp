// A kernel calls the function that a pointer or an object's type names, to any depth, wherever that
// pointer or object was made (sycl_ext_oneapi_virtual_functions, SPV_INTEL_function_pointers). A
// private array may take its length from a specialization constant
// (sycl_ext_oneapi_private_alloca).
//
// REQUIRES: aspect-usm_shared_allocations && aspect-ext_oneapi_virtual_functions
// RUN: %{build} -Xclang -fsycl-allow-func-ptr -O2 -o %t.O2.out
// RUN: %{run} %t.O2.out
// RUN: %if full %{ %{build} -Xclang -fsycl-allow-func-ptr -O0 -g -fsycl-device-code-split=per_kernel -o %t.O0.out %}
// RUN: %if full %{ %{run} %t.O0.out %}

#include <suite/device.hpp>

#include <sycl/ext/oneapi/experimental/alloca.hpp>
#include <sycl/ext/oneapi/experimental/virtual_functions.hpp>
#include <sycl/group_barrier.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/specialization_id.hpp>

#include <cstdint>

namespace oneapi = sycl::ext::oneapi::experimental;

#define CALLABLE [[intel::device_indirectly_callable]] SYCL_EXTERNAL
#define VIRTUAL SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(oneapi::indirectly_callable)

constexpr int items = 48;
using Item = sycl::nd_item<1>;

template <typename Body> struct CallsVirtually {
  void operator()(Item item) const { out[item.get_local_id(0)] = body(item); }
  [[nodiscard]] auto get(oneapi::properties_tag) const {
    return oneapi::properties{oneapi::assume_indirect_calls};
  }

  Body body;
  int *out;
};

/// Runs one work-group, and compares what each work-item returns.
template <typename Body, typename Expected>
void compare(suite::Case &c, Body body, Expected expected) {
  const suite::Usm<int> out(items);
  suite::queue()
      .parallel_for(sycl::nd_range<1>(items, items), CallsVirtually<Body>{body, out.get()})
      .wait_and_throw();
  c.each("result", out.get(), items, expected, "work-item");
}

/// For a function that gives the same on the host.
template <typename Body> auto asOnHost(Body body) {
  return [=](suite::Case &c) {
    compare(c, [=](Item item) { return body(int(item.get_local_id(0))); }, body);
  };
}

CALLABLE int twice(int x) { return 2 * x; }
CALLABLE int square(int x) { return x * x; }
CALLABLE int negate(int x) { return -x; }
using Unary = int (*)(int);
constexpr Unary table[] = {twice, square, negate};

struct Wide {
  long numbers[9];
};
CALLABLE Wide reversed(Wide w) {
  for (int i = 0; i < 4; ++i)
    std::swap(w.numbers[i], w.numbers[8 - i]);
  return w;
}
CALLABLE Wide unchanged(Wide w) { return w; }

/// SYCL refuses recursion that it can see.
template <typename Function> Function *hidden(Function *function) {
  Function *volatile copy = function;
  return copy;
}

CALLABLE int fibonacci(int n) {
  return n < 2 ? n : hidden(fibonacci)(n - 1) + hidden(fibonacci)(n - 2);
}

/// Each level has an array of its own, which the next one reads and writes.
CALLABLE void nest(int depth, int *outer) {
  int own[5] = {depth, outer[depth % 5], 3, 4, 5};
  for (int i = 0; i < depth % 3; ++i)
    hidden(nest)(depth - 1, own);
  outer[(depth + 1) % 5] += own[0] + own[1] + own[depth % 5];
}

/// A tree reduction, with a barrier at each level.
CALLABLE int sumAcross(const Item &item, int *values, int count) {
  sycl::group_barrier(item.get_group());
  if (count == 1)
    return values[0];
  const int id = int(item.get_local_id(0)), kept = (count + 1) / 2;
  if (id + kept < count)
    values[id] += values[id + kept];
  return hidden(sumAcross)(item, values, kept);
}

struct Node {
  [[intel::device_indirectly_callable]] VIRTUAL virtual int value(int x) const = 0;
};
struct Weighted {
  VIRTUAL virtual int weight() const { return 1; }
};
struct Leaf : Node {
  VIRTUAL int value(int x) const override { return x + 1; }
};
struct Sum : Weighted, Node {
  Sum(const Node *left, const Node *right) : left(left), right(right) {}
  VIRTUAL int weight() const override { return 3; }
  VIRTUAL int value(int x) const override { return left->value(x) + right->value(weight() * x); }

  const Node *left, *right;
};

/// Its base lies at a distance that only its table of virtual functions gives.
struct Left : virtual Weighted {
  VIRTUAL int weight() const override { return 5; }
};
struct Right : virtual Leaf, virtual Weighted {};
struct Diamond : Right, Left {};

struct Tree {
  Leaf leaf;
  Sum inner{&leaf, &leaf}, root{&inner, &inner};
};

/// Each level multiplies its inlined size, but few of the calls are made.
template <int Depth> __attribute__((noinline)) unsigned branch(unsigned x) {
  if constexpr (Depth == 0)
    return x * 2654435761U >> 7;
  else if (x % 4 != 0)
    return branch<Depth - 1>(x / 3 + Depth) + 1;
  else
    return Depth % 4 == 0 ? branch<Depth - 1>(branch<Depth - 1>(x + 1)) : branch<Depth - 1>(x ^ 5);
}

constexpr sycl::specialization_id<int> length(1);

void privateAlloca(suite::Case &c) {
  for (const int count : {3, 200}) {
    const suite::Usm<int> out(count);
    suite::queue()
        .submit([&](sycl::handler &handler) {
          handler.set_specialization_constant<length>(count);
          handler.single_task([count, to = out.get()](sycl::kernel_handler kernel) {
            const auto array =
                oneapi::aligned_private_alloca<int, 256, length, sycl::access::decorated::no>(
                    kernel);
            for (int i = 0; i < count; ++i)
              array[i] = i * i + int(reinterpret_cast<std::uintptr_t>(array.get()) % 256);
            for (int i = 0; i < count; ++i)
              to[i] = array[count - 1 - i];
          });
        })
        .wait_and_throw();
    c.each("element", out.get(), count, [&](int i) { return (count - 1 - i) * (count - 1 - i); });
  }
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("pointer/table", asOnHost([](int id) { return table[id % 3](id); }));
  cases.run("pointer/structure", asOnHost([](int id) {
              const Wide before{{id, 1, 2, 3, 4, 5, 6, 7, 8}};
              const Wide after = hidden(id % 2 ? reversed : unchanged)(before);
              return int(after.numbers[8] * 100 + after.numbers[2] * 10 + before.numbers[0]);
            }));
  cases.run("pointer/from-another-kernel", [](suite::Case &c) {
    const suite::Usm<Unary> stored(2);
    suite::queue().single_task([to = stored.get()] {
      to[0] = square;
      to[1] = negate;
    });
    compare(
        c, [from = stored.get()](Item item) { return from[item.get_local_id(0) % 2](7); },
        [](int id) { return id % 2 ? -7 : 49; });
  });

  cases.run("recursion/two-calls", asOnHost([](int id) { return fibonacci(id % 12); }));
  cases.run("recursion/arrays", asOnHost([](int id) {
              int top[5] = {id, 1, 2, 3, 4};
              nest(id, top);
              return top[0] + top[1] + top[2] + top[3] + top[4];
            }));
  cases.run("recursion/barriers", [](suite::Case &c) {
    const suite::Usm<int> values(items);
    compare(
        c,
        [at = values.get()](Item item) {
          at[item.get_local_id(0)] = int(item.get_local_id(0));
          return sumAcross(item, at, items);
        },
        [](int) { return items * (items - 1) / 2; });
  });

  cases.run("virtual/from-another-kernel", [](suite::Case &c) {
    const suite::Usm<Tree> built(1);
    suite::queue().single_task([at = built.get()] { new (at) Tree; });
    const auto evaluate = [](const Tree *tree, int id) {
      const Node *const nodes[] = {&tree->leaf, &tree->inner, &tree->root};
      return nodes[id % 3]->value(id);
    };
    const Tree onHost;
    compare(
        c, [=, at = built.get()](Item item) { return evaluate(at, int(item.get_local_id(0))); },
        [&](int id) { return evaluate(&onHost, id); });
  });
  cases.run("virtual/bases", asOnHost([](int id) {
              const Diamond diamond;
              const Right *volatile right = &diamond;
              const Left *volatile left = &diamond;
              return right->value(id) * right->weight() +
                     static_cast<const Weighted *>(left)->weight();
            }));
  cases.run("virtual/member-pointer", asOnHost([](int id) {
              const Tree tree;
              int (Node::*volatile method)(int) const = &Node::value;
              return (static_cast<const Node &>(tree.inner).*method)(id);
            }));

  cases.run("too-large-to-inline", asOnHost([](int id) { return int(branch<24>(id)); }));
  if (suite::queue().get_device().has(sycl::aspect::ext_oneapi_private_alloca))
    cases.run("private-alloca", privateAlloca);
  return cases.finish();
}
