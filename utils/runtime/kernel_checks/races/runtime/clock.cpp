#include "kernel_checks/races/runtime/clock.h"

#include <algorithm>
#include <bit>

namespace emu::races {

struct Clock::Node {
  std::uint64_t prefix; ///< A leaf's key; otherwise the bits above `bit`, which its keys share.
  std::uint64_t bit;    ///< That which tells its children apart; zero for a leaf.
  Times times;
  std::array<std::shared_ptr<const Node>, 2> children;
};

namespace {

using Node = Clock::Node;
using Tree = std::shared_ptr<const Node>;

std::uint64_t above(std::uint64_t bit, std::uint64_t key) { return key & ~(bit | (bit - 1)); }

bool covers(const Node &node, const Node &other) {
  return node.bit > other.bit && above(node.bit, other.prefix) == node.prefix;
}

/// Returns one of the two wherever it can, `b` for choice, so that later joins find them the same.
Tree merge(const Tree &a, const Tree &b) {
  if (!a || !b || a == b)
    return b ? b : a;
  Node node = covers(*b, *a) ? *b : *a;
  if (a->bit == b->bit && a->prefix == b->prefix) {
    for (const int i : {0, 1}) {
      node.times[i] = std::max(a->times[i], b->times[i]);
      node.children[i] = merge(a->children[i], b->children[i]);
    }
  } else if (covers(*a, *b)) {
    Tree &child = node.children[(b->prefix & node.bit) != 0];
    child = merge(child, b);
  } else if (covers(*b, *a)) {
    Tree &child = node.children[(a->prefix & node.bit) != 0];
    child = merge(a, child);
  } else {
    const std::uint64_t bit = std::bit_floor(a->prefix ^ b->prefix);
    const bool swapped = a->prefix & bit;
    node = {above(bit, a->prefix), bit, {}, {swapped ? b : a, swapped ? a : b}};
  }
  for (const Tree *old : {&b, &a})
    if ((*old)->bit == node.bit && (*old)->times == node.times && (*old)->children == node.children)
      return *old;
  return std::make_shared<const Node>(std::move(node));
}

} // namespace

Clock::Clock(std::uint64_t key, Times times)
    : root(std::make_shared<const Node>(Node{key, 0, times, {}})) {}

Clock::Times Clock::at(std::uint64_t key) const {
  const Node *node = root.get();
  while (node && node->bit != 0)
    node = node->children[(key & node->bit) != 0].get();
  return node && node->prefix == key ? node->times : Times{};
}

void Clock::join(const Clock &other) { root = merge(root, other.root); }

} // namespace emu::races
