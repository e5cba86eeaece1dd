// Every way to launch a function object passes its members, runs each work-item once, and waits for
// the events that it is given (SYCL 2020, 4.6.5.3 "Shortcut member functions" and 4.9.4.2 "SYCL
// functions for invoking kernels"; sycl_ext_oneapi_enqueue_functions).
//
// REQUIRES: aspect-usm_shared_allocations, full
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/launches.hpp"

#include <sycl/ext/oneapi/experimental/work_group_memory.hpp>
#include <sycl/group_barrier.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/reduction.hpp>

struct Task {
  void operator()() const { *out += value.at(0); }
  Argument value;
  long *out;
};

template <int D> struct PerItem {
  void operator()(sycl::item<D> item) const {
    out[item.get_linear_id()] += value.at(item.get_linear_id());
  }
  Argument value;
  long *out;
};

/// The first result comes from a reduction, in which the work-items' ones and minus ones cancel.
template <int D> struct Reducing {
  template <typename Sum> void operator()(sycl::item<D> item, Sum &sum) const {
    const std::size_t index = item.get_linear_id();
    sum += index % 2 ? 1L : -1L;
    if (index == 0)
      sum += value.at(0);
    else
      out[index] += value.at(index);
  }
  Argument value;
  long *out;
};

struct InGroups {
  void operator()(sycl::nd_item<1> item) const {
    out[item.get_global_id(0)] += value.at(item.get_global_id(0));
  }
  Argument value;
  long *out;
};

template <int> struct PerGroup {
  void operator()(sycl::group<1> group) const {
    group.parallel_for_work_item(sycl::range<1>(8), [&](sycl::h_item<1> item) {
      const std::size_t index = 8 * group.get_group_id(0) + item.get_logical_local_id(0);
      out[index] += value.at(index);
    });
  }
  Argument value;
  long *out;
};

/// Each work-item takes its number from its neighbour (sycl_ext_oneapi_work_group_memory).
struct ThroughGroupMemory {
  void operator()(sycl::nd_item<1> item) const {
    const std::size_t local = item.get_local_id(0), global = item.get_global_id(0);
    x::work_group_memory<long[]> alias{x::indeterminate};
    alias = array;
    alias.get_multi_ptr()[local ^ 1] = (global ^ 1) * value.last;
    if (local == 7)
      scalar = value.at(0);
    sycl::group_barrier(item.get_group());
    out[global] += (local % 2 ? *&scalar : long(scalar)) + array[local];
  }
  Argument value;
  long *out;
  x::work_group_memory<long> scalar;
  x::work_group_memory<long[]> array;
};

struct Objects : Launches {
  using Launches::Launches;

  template <typename Range, typename Kernel>
  void shortcuts(const std::string &name, Range range, Kernel kernel) {
    add(items, "q.parallel_for(" + name + ")", [&] { q.parallel_for(range, kernel); });
    add(items, "q.parallel_for(" + name + ", event)",
        [&] { q.parallel_for(range, event, kernel); });
    add(items, "q.parallel_for(" + name + ", events)",
        [&] { q.parallel_for(range, std::as_const(events), kernel); });
  }

  void list() {
    add(1, CALL(q.single_task(task)));
    add(1, CALL(q.single_task(event, task)));
    add(1, CALL(q.single_task(events, task)));
    shortcuts("range1", range1, perItem1);
    shortcuts("range2", range2, perItem2);
    shortcuts("range3", range3, perItem3);
    shortcuts("groups", groups, inGroups);
    add(1, IN_GROUP(h.single_task(task)));
    add(1, IN_GROUP(h.single_task(kernelOf<Task>(), task)));
    add(items, IN_GROUP(h.parallel_for(range1, perItem1)));
    add(items, IN_GROUP(h.parallel_for(range2, perItem2)));
    add(items, IN_GROUP(h.parallel_for(range3, perItem3)));
    add(items, IN_GROUP(h.parallel_for(groups, inGroups)));
    const auto sum = [&] { return sycl::reduction(out, sycl::plus<long>()); };
    add(items, IN_GROUP(h.parallel_for(range1, sum(), Reducing<1>{argument, out})));
    add(items, IN_GROUP(h.parallel_for(range2, sum(), Reducing<2>{argument, out})));
    add(items, IN_GROUP(h.parallel_for(range3, sum(), Reducing<3>{argument, out})));
    add(items, IN_GROUP(h.parallel_for_work_group(three, PerGroup<0>{argument, out})));
    add(items, IN_GROUP(h.parallel_for_work_group(three, {4}, PerGroup<1>{argument, out})));
    add(items, IN_GROUP(h.parallel_for(groups, ThroughGroupMemory{argument, out, {h}, {8, h}})));
    add(1, CALL(x::single_task(q, task)));
    add(1, IN_GROUP(x::single_task(h, task)));
    add(items, CALL(x::parallel_for(q, range2, perItem2)));
    add(items, CALL(x::parallel_for(q, x::launch_config(range3), perItem3)));
    add(items, IN_GROUP(x::parallel_for(h, range1, perItem1)));
    add(items, IN_GROUP(x::parallel_for(h, x::launch_config(range2), perItem2)));
    add(items, CALL(x::nd_launch(q, groups, inGroups)));
    add(items, CALL(x::nd_launch(q, x::launch_config(groups), inGroups)));
    add(items, IN_GROUP(x::nd_launch(h, groups, inGroups)));
    add(items, IN_GROUP(x::nd_launch(h, x::launch_config(groups), inGroups)));
  }

  template <typename Name> sycl::kernel kernelOf() const {
    const sycl::kernel_id id = sycl::get_kernel_id<Name>();
    return sycl::get_kernel_bundle<sycl::bundle_state::executable>(q.get_context(), {id})
        .get_kernel(id);
  }

  const sycl::range<1> three{3};
  const Task task{argument, out};
  const PerItem<1> perItem1{argument, out};
  const PerItem<2> perItem2{argument, out};
  const PerItem<3> perItem3{argument, out};
  const InGroups inGroups{argument, out};
};

int main(int argc, char **argv) {
  Objects all(argc, argv);
  all.list();
  return all.cases.finish();
}
