// The pre-commit sample of atomics covers the whole product pairwise: any two of function, memory,
// operation, element type and width that go together in the product do so in the sample too.
//
// RUN: %{build} -o %t.out
// RUN: %t.out

#include "Inputs/variants.hpp"

#include <array>
#include <set>

constexpr const char *factors[] = {"function", "memory", "operation", "type", "width"};
using Pairs = std::set<std::pair<int, int>>;

Pairs pairsOf(int first, int second, bool whole) {
  Pairs pairs;
  for (const Api api : {Api::Atomic, Api::LscAtomic})
    for (const Memory memory : {Memory::Usm, Memory::Accessor, Memory::Slm, Memory::LocalAccessor})
      for (const Hardware hardware : {Hardware::Any, Hardware::Lsc, Hardware::Pvc, Hardware::Rare})
        for (int element = 0; element < int(std::size(elements)); ++element) {
          const Variants variants = variantsOf(api, memory, hardware, element, whole);
          for (int i = 0; i < variants.count; ++i) {
            const Variant &v = variants.items[i];
            const int levels[] = {int(api), int(memory), v.operationIndex, element, v.width};
            pairs.emplace(levels[first], levels[second]);
          }
        }
  return pairs;
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  for (int a = 0; a < 5; ++a)
    for (int b = a + 1; b < 5; ++b)
      cases.run(std::string(factors[a]) + "-and-" + factors[b], [&](suite::Case &c) {
        const Pairs sample = pairsOf(a, b, false);
        for (const auto &[x, y] : pairsOf(a, b, true))
          c.check("sampled: " + suite::show(x) + " with " + suite::show(y), sample.count({x, y}));
      });
  return cases.finish();
}
