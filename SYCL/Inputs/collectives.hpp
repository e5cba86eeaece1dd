// The group functions and algorithms, for work-groups and sub-groups alike, with scalar models.
#pragma once

#include <suite/device.hpp>
#include <suite/random.hpp>

#include <sycl/group_algorithm.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

// clang-format off
enum Collective {
  Sum, Minimum, Maximum, SumFrom, InclusiveSum, ExclusiveSum, ExclusiveSumFrom, InclusiveMaximum,
  Broadcast, Leader, Any, All, None, JointSum, Select, ShiftLeft, ShiftRight, Permute, Collectives
};
constexpr const char *collectiveNames[] = {
  "reduce plus", "reduce minimum", "reduce maximum", "reduce with init", "inclusive_scan",
  "exclusive_scan", "exclusive_scan with init", "inclusive_scan maximum", "broadcast",
  "broadcast from the leader", "any_of", "all_of", "none_of", "joint_reduce", "select_from_group",
  "shift_group_left", "shift_group_right", "permute_group_by_xor"};
// clang-format on

/// One work-item's input, where it says that it lies, and what each collective gave it.
template <typename T> struct Member {
  T value;
  std::size_t group, lane, size;
  T results[Collectives];
};

constexpr int jointCount = 77, init = 5, threshold = 40;
constexpr int jointSum = jointCount * (jointCount - 1) / 2;

/// `table` has jointCount numbers.
template <typename T, typename Group> void takePart(Group group, Member<T> &self, const T *table) {
  const T x = self.value;
  T *out = self.results;
  self.lane = group.get_local_linear_id();
  self.size = group.get_local_linear_range();
  out[Sum] = sycl::reduce_over_group(group, x, sycl::plus<T>());
  out[Minimum] = sycl::reduce_over_group(group, x, sycl::minimum<T>());
  out[Maximum] = sycl::reduce_over_group(group, x, sycl::maximum<T>());
  out[SumFrom] = sycl::reduce_over_group(group, x, T(init), sycl::plus<T>());
  out[InclusiveSum] = sycl::inclusive_scan_over_group(group, x, sycl::plus<T>());
  out[ExclusiveSum] = sycl::exclusive_scan_over_group(group, x, sycl::plus<T>());
  out[ExclusiveSumFrom] = sycl::exclusive_scan_over_group(group, x, T(init), sycl::plus<T>());
  out[InclusiveMaximum] = sycl::inclusive_scan_over_group(group, x, sycl::maximum<T>());
  out[Broadcast] = sycl::group_broadcast(group, x, self.size - 2);
  out[Leader] = sycl::group_broadcast(group, x);
  out[Any] = sycl::any_of_group(group, x > threshold);
  out[All] = sycl::all_of_group(group, x > threshold);
  out[None] = sycl::none_of_group(group, x > threshold);
  out[JointSum] = sycl::joint_reduce(group, table, table + jointCount, sycl::plus<T>());
  if constexpr (std::is_same_v<Group, sycl::sub_group>) {
    out[Select] = sycl::select_from_group(group, x, (self.lane * 3 + 1) % self.size);
    out[ShiftLeft] = sycl::shift_group_left(group, x, 3);
    out[ShiftRight] = sycl::shift_group_right(group, x, 2);
    out[Permute] = sycl::permute_group_by_xor(group, x, 5);
  }
}

/// What lane `lane` of a group with the values `x` must get. A lane that does not exist gives an
/// unspecified value, so then `actual` is as good as any.
template <typename T>
T model(Collective which, const std::vector<T> &x, std::size_t lane, T actual) {
  const auto sum = [&](std::size_t n) { return std::accumulate(x.begin(), x.begin() + n, T(0)); };
  const auto from = [&](std::size_t other) { return other < x.size() ? x[other] : actual; };
  const std::size_t above = std::count_if(x.begin(), x.end(), [](T v) { return v > threshold; });
  // clang-format off
  switch (which) {
  case Sum:              return sum(x.size());
  case Minimum:          return *std::min_element(x.begin(), x.end());
  case Maximum:          return *std::max_element(x.begin(), x.end());
  case SumFrom:          return init + sum(x.size());
  case InclusiveSum:     return sum(lane + 1);
  case ExclusiveSum:     return sum(lane);
  case ExclusiveSumFrom: return init + sum(lane);
  case InclusiveMaximum: return *std::max_element(x.begin(), x.begin() + lane + 1);
  case Broadcast:        return x[x.size() - 2];
  case Leader:           return x[0];
  case Any:              return above > 0;
  case All:              return above == x.size();
  case None:             return above == 0;
  case JointSum:         return jointSum; // NOLINT(*-integer-division)
  case Select:           return x[(lane * 3 + 1) % x.size()];
  case ShiftLeft:        return from(lane + 3);
  case ShiftRight:       return from(lane - 2);
  default:               return from(lane ^ 5);
  }
  // clang-format on
}

/// The inputs and results of three work-groups: one with values on both sides of the threshold, one
/// above, in the upper half of 64 bits too, and one on both sides of zero. No sum of them is
/// rounded, and only an unsigned one wraps.
template <typename T> class Members {
public:
  explicit Members(std::size_t workGroupSize) : members(3 * workGroupSize), numbers(jointCount) {
    std::iota(numbers.begin(), numbers.end(), T(0));
    suite::Random random(suite::seed());
    for (std::size_t i = 0; i < members.size(); ++i) {
      const int lowest[] = {threshold - 20, threshold + 1, -20};
      // NOLINTNEXTLINE(bugprone-integer-division): the quotient is an index.
      const int value = lowest[i / workGroupSize] + int(random.below(40));
      members[i] = {T(value + (sizeof(T) == 8 && i / workGroupSize == 1 ? 1LL << 40 : 0))};
    }
  }

  Member<T> *get() const { return members.get(); }
  const T *table() const { return numbers.get(); }

  /// Checks the collectives before `end`. Each group must have at most `largest` members.
  void verify(suite::Case &c, std::size_t largest, Collective end) const {
    suite::queue().wait_and_throw();
    std::map<std::size_t, std::map<std::size_t, const Member<T> *>> groups;
    for (const Member<T> &member : members)
      c.check("alone in its lane", groups[member.group].emplace(member.lane, &member).second);
    for (const auto &[id, lanes] : groups) {
      std::vector<T> values;
      for (const auto &[lane, member] : lanes)
        values.push_back(member->value);
      if (!c.equal("last lane", lanes.rbegin()->first, lanes.size() - 1) ||
          !c.check("a group of the size asked for", lanes.size() <= largest && lanes.size() > 1))
        return;
      for (const auto &[lane, member] : lanes) {
        c.equal("size", member->size, lanes.size());
        for (int i = 0; i < end; ++i)
          c.equal(std::string(collectiveNames[i]) + ", lane " + std::to_string(lane),
                  member->results[i], model(Collective(i), values, lane, member->results[i]));
      }
    }
  }

private:
  suite::Usm<Member<T>> members;
  suite::Usm<T> numbers;
};
