// Group functions and algorithms act on a whole work-group, in the order of its linear ids (SYCL
// 2020, 4.17.2 "Group functions", 4.17.3 "Group algorithms library").
//
// REQUIRES: aspect-usm_shared_allocations
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/collectives.hpp"

template <typename T, int Dimensions> void check(suite::Case &c, sycl::range<Dimensions> local) {
  sycl::range<Dimensions> global = local;
  global[0] *= 3;
  const Members<T> members(local.size());
  suite::queue().parallel_for(
      sycl::nd_range(global, local),
      [all = members.get(), table = members.table()](sycl::nd_item<Dimensions> item) {
        Member<T> &self = all[item.get_global_linear_id()];
        self.group = item.get_group_linear_id();
        takePart(item.get_group(), self, table);
      });
  members.verify(c, local.size(), Select);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  for (const std::size_t size : {2, 40, 128})
    cases.run("int/" + std::to_string(size), [&](auto &c) { check<int, 1>(c, size); });
  cases.run("float/100", [](auto &c) { check<float, 1>(c, 100); });
  cases.run("uint64/5x7", [](auto &c) { check<std::uint64_t, 2>(c, {5, 7}); });
  cases.run("int16/2x3x8", [](auto &c) { check<std::int16_t, 3>(c, {2, 3, 8}); });
  return cases.finish();
}
