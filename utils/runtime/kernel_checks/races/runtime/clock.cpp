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
  const auto rebuilt = [&](const Node &like, Clock::Times times, std::array<Tree, 2> children) {
    for (const Tree *old : {&b, &a})
      if ((*old)->bit == like.bit && (*old)->times == times && (*old)->children == children)
        return *old;
    return std::make_shared<const Node>(like.prefix, like.bit, times, std::move(children));
  };
  if (a->bit == b->bit && a->prefix == b->prefix)
    return rebuilt(*a, {std::max(a->times[0], b->times[0]), std::max(a->times[1], b->times[1])},
                   {merge(a->children[0], b->children[0]), merge(a->children[1], b->children[1])});
  if (const bool aIsOuter = covers(*a, *b); aIsOuter || covers(*b, *a)) {
    const Node &outer = aIsOuter ? *a : *b;
    const bool side = (aIsOuter ? b : a)->prefix & outer.bit;
    std::array<Tree, 2> children;
    children[side] = aIsOuter ? merge(outer.children[side], b) : merge(a, outer.children[side]);
    children[!side] = outer.children[!side];
    return rebuilt(outer, {}, std::move(children));
  }
  const std::uint64_t bit = std::bit_floor(a->prefix ^ b->prefix);
  const bool swapped = a->prefix & bit;
  return rebuilt({above(bit, a->prefix), bit, {}, {}}, {}, {swapped ? b : a, swapped ? a : b});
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
