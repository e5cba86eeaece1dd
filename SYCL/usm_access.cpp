// A kernel reaches each kind of USM, directly or through a pointer that is stored in USM; the host
// reaches host and shared USM (SYCL 2020, 4.8.2 "Kinds of unified shared memory").
//
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/usm_kinds.hpp"

#include <list>
#include <numeric>

using sycl::usm::alloc;

// No multiple of a likely work-group size.
constexpr std::size_t count = 1031;

template <typename T> void update(suite::Case &c, alloc kind) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), T(1));
  const suite::Usm<T> memory(count, kind);
  upload(values, memory);
  // An inner pointer; and every other element, so that a store too wide shows.
  suite::queue().parallel_for(count / 2,
                              [p = memory.get() + 1](std::size_t i) { p[2 * i] = ~p[2 * i]; });
  c.each("memory", download(memory).data(), count,
         [&](std::size_t i) { return i % 2 ? T(~values[i]) : values[i]; });
}

void takeTurns(suite::Case &c, alloc kind) {
  const suite::Usm<int> memory(count, kind);
  std::iota(memory.begin(), memory.end(), 0);
  for (int turn = 0; turn < 3; ++turn) {
    suite::queue()
        .parallel_for(count, [p = memory.get()](std::size_t i) { p[i] *= 2; })
        .wait_and_throw();
    for (int &value : memory)
      ++value;
  }
  c.each("memory", memory.get(), count, [](std::size_t i) { return 8 * i + 7; });
}

struct Node {
  Node *next;
  int value;
};

// The kernel's parameters name only the first allocation. The runtime must provide the others too.
void followList(suite::Case &c, alloc headKind) {
  std::list<suite::Usm<Node>> nodes;
  Node *head = nullptr;
  const auto prepend = [&](alloc kind) {
    const Node node{head, int(nodes.size()) + 1};
    upload<Node>({node}, nodes.emplace_back(1, kind));
    head = nodes.back().get();
  };
  for (const Kind &kind : kinds)
    if (suite::queue().get_device().has(kind.aspect))
      prepend(kind.alloc);
  prepend(headKind);

  suite::queue().single_task([head] {
    for (Node *node = head; node; node = node->next)
      node->value *= 100;
  });
  int position = 0;
  for (const auto &node : nodes)
    c.equal("node", download(node)[0].value, 100 * ++position);
}

void storePointer(suite::Case &c, alloc kind) {
  const suite::Usm<int> target(8, kind);
  const suite::Usm<int *> slot(1, kind);
  suite::queue().single_task([p = target.get(), out = slot.get()] { *out = p + 5; });
  suite::queue().single_task([in = slot.get()] { **in = 77; });
  c.equal("the pointer, on the host", download(slot)[0], target.get() + 5);
  c.equal("its target", download(target)[5], 77);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  forEachKind(cases, "8-bit", update<std::uint8_t>);
  forEachKind(cases, "16-bit", update<std::uint16_t>);
  forEachKind(cases, "32-bit", update<std::uint32_t>);
  forEachKind(cases, "64-bit", update<std::uint64_t>);
  for (const Kind &kind : kinds)
    if (kind.alloc != alloc::device)
      cases.run("host-and-device-in-turn/" + kind.name, [&](suite::Case &c) {
        if (kind.available(c))
          takeTurns(c, kind.alloc);
      });
  forEachKind(cases, "linked-list", followList);
  forEachKind(cases, "pointer-stored-by-kernel", storePointer);
  return cases.finish();
}
