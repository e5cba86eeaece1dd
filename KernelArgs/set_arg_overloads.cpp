// Every way to launch a sycl::kernel or a free function passes each kind of argument to the
// parameter in its place (SYCL 2020, 4.9.4.2 "SYCL functions for invoking kernels";
// sycl_ext_oneapi_enqueue_functions, sycl_ext_oneapi_free_function_kernels,
// sycl_ext_oneapi_raw_kernel_arg and sycl_ext_oneapi_graph).
//
// REQUIRES: free-function-kernels, aspect-usm_shared_allocations, full
// RUN: %{build} -Wno-deprecated-declarations -o %t.out
// RUN: %{run} %t.out

#include "Inputs/launches.hpp"

#include <sycl/ext/oneapi/experimental/graph.hpp>
#include <sycl/ext/oneapi/experimental/raw_kernel_arg.hpp>
#include <sycl/ext/oneapi/experimental/work_group_memory.hpp>
#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/group_barrier.hpp>
#include <sycl/kernel_bundle.hpp>

using sycl::ext::oneapi::this_work_item::get_nd_item;

SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((x::single_task_kernel))
void task(Argument value, long *out) { *out += value.at(0); }

template <int D>
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((x::nd_range_kernel<D>))
void perItem(Argument value, long *out) {
  const std::size_t index = get_nd_item<D>().get_global_linear_id();
  out[index] += value.at(index);
}

/// Each work-item takes its number from its neighbour.
template <typename Local> void exchange(Argument value, long *out, Local &&local) {
  const sycl::nd_item<1> item = get_nd_item<1>();
  local[item.get_local_id(0) ^ 1] = value.at(item.get_global_id(0) ^ 1);
  sycl::group_barrier(item.get_group());
  out[item.get_global_id(0)] += local[item.get_local_id(0)];
}

SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((x::nd_range_kernel<1>))
void withGroupMemory(Argument value, long *out, x::work_group_memory<long[]> local) {
  exchange(value, out, local);
}

SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((x::nd_range_kernel<1>))
void withLocalAccessor(Argument value, long *out, sycl::local_accessor<long> local) {
  exchange(value, out, local);
}

SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((x::single_task_kernel))
void withAccessor(sycl::accessor<Argument> values, long *out) { *out += values[0].at(0); }

struct Kernels : Launches {
  using Launches::Launches;

  template <auto *Function> sycl::kernel kernel() const {
    return x::get_kernel_bundle<Function, sycl::bundle_state::executable>(q.get_context())
        .template ext_oneapi_get_kernel<Function>();
  }

  void launches() {
    const x::launch_config configured(groups);
    const sycl::kernel one = kernel<task>(), each = kernel<perItem<1>>();
    const auto set = [&](sycl::handler &h) -> sycl::handler & {
      return h.set_args(argument, out), h;
    };
    add(1, IN_GROUP(set(h).single_task(one)));
    add(items, IN_GROUP(set(h).parallel_for(range1, each)));
    add(items, IN_GROUP(set(h).parallel_for(range2, kernel<perItem<2>>())));
    add(items, IN_GROUP(set(h).parallel_for(range3, kernel<perItem<3>>())));
    add(items, IN_GROUP(set(h).parallel_for(groups, each)));
    add(1, CALL(x::single_task(q, one, argument, out)));
    add(1, IN_GROUP(x::single_task(h, one, argument, out)));
    add(1, CALL(x::single_task(q, x::kernel_function<task>, argument, out)));
    add(1, IN_GROUP(x::single_task(h, x::kernel_function<task>, argument, out)));
    add(items, CALL(x::parallel_for(q, range1, each, argument, out)));
    add(items, IN_GROUP(x::parallel_for(h, range1, each, argument, out)));
    add(items, CALL(x::parallel_for(q, x::launch_config(range1), each, argument, out)));
    add(items, IN_GROUP(x::parallel_for(h, x::launch_config(range1), each, argument, out)));
    add(items, CALL(x::nd_launch(q, groups, each, argument, out)));
    add(items, IN_GROUP(x::nd_launch(h, groups, each, argument, out)));
    add(items, CALL(x::nd_launch(q, configured, each, argument, out)));
    add(items, IN_GROUP(x::nd_launch(h, configured, each, argument, out)));
    constexpr auto function = x::kernel_function<perItem<1>>;
    add(items, CALL(x::nd_launch(q, groups, function, argument, out)));
    add(items, IN_GROUP(x::nd_launch(h, groups, function, argument, out)));
    add(items, CALL(x::nd_launch(q, configured, function, argument, out)));
    add(items, IN_GROUP(x::nd_launch(h, configured, function, argument, out)));
  }

  template <auto *Function, typename Local> void withLocal(sycl::handler &h, Local &&local) {
    h.set_arg(2, local);
    h.set_args(argument, out);
    h.parallel_for(groups, kernel<Function>());
  }

  void kindsOfArgument() {
    add(1, "raw_kernel_arg", [&] {
      q.submit([&](sycl::handler &h) {
        h.set_arg(1, out);
        h.set_arg(0, x::raw_kernel_arg(&argument, sizeof argument));
        h.single_task(kernel<task>());
      });
    });
    add(1, "accessor", [&] {
      Argument values[] = {{}, argument};
      sycl::buffer<Argument> buffer(values, 2);
      q.submit([&](sycl::handler &h) {
        h.set_arg(0, sycl::accessor<Argument>(buffer, h, 1, 1));
        h.set_arg(1, out);
        h.single_task(kernel<withAccessor>());
      });
    });
    add(items, IN_GROUP(withLocal<withLocalAccessor>(h, sycl::local_accessor<long>(8, h))));
    add(items, IN_GROUP(withLocal<withGroupMemory>(h, x::work_group_memory<long[]>(8, h))));
  }

  /// `group(handler, dynamic)` launches a kernel with a `Dynamic` that was made from `initial`.
  template <typename Dynamic, typename Initial, typename Group>
  void inGraph(const std::string &name, Initial initial, Group group) {
    if (!q.get_device().has(sycl::aspect::ext_oneapi_limited_graph))
      return cases.run(name, [](suite::Case &c) { c.skip("the device has no graphs"); });
    add(items, name, [&] {
      x::command_graph graph(q);
      Dynamic dynamic(graph, initial);
      graph.add([&](sycl::handler &h) { group(h, dynamic); });
      q.ext_oneapi_graph(graph.finalize()).wait_and_throw();
    });
  }

  void dynamicArguments() {
    inGraph<x::dynamic_parameter<Argument>>("dynamic_parameter", argument,
                                            [&](auto &h, auto &value) {
                                              h.set_arg(0, value);
                                              h.set_arg(1, out);
                                              h.parallel_for(groups, kernel<perItem<1>>());
                                            });
    inGraph<x::dynamic_work_group_memory<long[]>>(
        "dynamic_work_group_memory", 8,
        [&](auto &h, auto &local) { withLocal<withGroupMemory>(h, local); });
  }
};

int main(int argc, char **argv) {
  Kernels all(argc, argv);
  all.launches();
  all.kindsOfArgument();
  all.dynamicArguments();
  return all.cases.finish();
}
