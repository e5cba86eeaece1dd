// A kernel gets sub-groups of the size that it requires, and group functions and algorithms act on
// each sub-group alone, a short last one too (SYCL 2020, 4.9.1.8 "sub_group class", 4.17.2 "Group
// functions", 4.17.3 "Group algorithms library" and 5.8.1 "Kernel attributes").
//
// REQUIRES: aspect-usm_shared_allocations
// RUN: %{build} -fsycl-device-code-split=per_kernel -o %t.out
// RUN: %{run} %t.out

#include "Inputs/collectives.hpp"

#include <sycl/sub_group.hpp>

template <typename T, int Size> void check(suite::Case &c, std::size_t workGroupSize) {
  const auto sizes = suite::queue().get_device().get_info<sycl::info::device::sub_group_sizes>();
  if (std::find(sizes.begin(), sizes.end(), Size) == sizes.end())
    return c.skip("the device has no sub-groups of " + std::to_string(Size));
  const Members<T> members(workGroupSize);
  const suite::Usm<int> largest(1);
  suite::queue().parallel_for(sycl::nd_range<1>(3 * workGroupSize, workGroupSize),
                              [all = members.get(), table = members.table(), out = largest.get()](
                                  sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(Size)]] {
                                const sycl::sub_group group = item.get_sub_group();
                                Member<T> &self = all[item.get_global_id(0)];
                                self.group = item.get_group(0) * group.get_group_linear_range() +
                                             group.get_group_id()[0];
                                takePart(group, self, table);
                                if (item.get_global_id(0) == 0)
                                  *out = group.get_max_local_range()[0];
                              });
  members.verify(c, Size, Collectives);
  c.equal("get_max_local_range", largest[0], Size);
}

template <typename T, int Size> void run(suite::Cases &cases, const std::string &type) {
  const std::string name = std::to_string(Size) + "/" + type;
  cases.run(name + "/whole", [](suite::Case &c) { check<T, Size>(c, 2 * Size); });
  cases.run(name + "/short-last", [](suite::Case &c) { check<T, Size>(c, Size + 6); });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  run<int, 8>(cases, "int");
  run<float, 16>(cases, "float");
  run<std::uint16_t, 16>(cases, "uint16");
  run<int, 32>(cases, "int");
  run<std::int64_t, 32>(cases, "int64");
  return cases.finish();
}
