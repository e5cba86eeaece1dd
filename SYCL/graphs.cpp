// A command graph does what its commands would, each time that it runs, and an update changes its
// later runs alone (sycl_ext_oneapi_graph).
//
// REQUIRES: aspect-ext_oneapi_graph, aspect-usm_shared_allocations
// UNSUPPORTED: dpcpp-2024, dpcpp-2025.1
// RUN: %{build} -Wno-deprecated-declarations -o %t.out
// RUN: %{run} %t.out
// RUN: %if full %{ %{build} -Wno-deprecated-declarations -O0 -o %t.O0.out %}
// RUN: %if full %{ %{run} %t.O0.out %}

#include <suite/device.hpp>

#include <sycl/ext/oneapi/experimental/async_alloc/async_alloc.hpp>
#include <sycl/ext/oneapi/experimental/graph.hpp>
#include <sycl/group_barrier.hpp>

#include <algorithm>
#include <vector>

namespace experimental = sycl::ext::oneapi::experimental;
using After = experimental::property::node::depends_on;
using Graph = experimental::command_graph<>;
using suite::Case, suite::queue;

constexpr std::size_t length = 16;
const sycl::property_list updatable = experimental::property::graph::updatable();

struct Numbers : suite::Usm<int> {
  Numbers() : Usm(length) { std::fill(begin(), end(), 0); }

  void expect(Case &c, int first, std::size_t prefix = length, int rest = 0) const {
    queue().wait_and_throw();
    c.each("number", get(), length, [&](std::size_t i) { return i < prefix ? first : rest; });
  }
};

struct AppendDigit {
  void operator()(sycl::item<1> i) const { numbers[i] = 10 * numbers[i] + digit; }
  int *numbers;
  int digit;
};

auto appendDigit(int *numbers, int digit, std::size_t prefix = length) {
  return
      [=](sycl::handler &h) { h.parallel_for(sycl::range(prefix), AppendDigit{numbers, digit}); };
}

/// Each work-item gets the number of work-items in its group, which they count in local memory.
struct CountGroup {
  void operator()(sycl::nd_item<1> item) const {
    ones[item.get_local_id()] = 1;
    sycl::group_barrier(item.get_group());
    for (std::size_t i = 0; i < item.get_local_range(0); ++i)
      numbers[item.get_global_id(0)] += ones[i];
  }
  int *numbers;
  sycl::local_accessor<int> ones;
};

auto countGroup(int *numbers, std::size_t prefix, std::size_t size, std::size_t room) {
  return [=](sycl::handler &h) {
    h.parallel_for(sycl::nd_range<1>(prefix, size), CountGroup{numbers, {room, h}});
  };
}

void diamond(Case &c) {
  const Numbers left, right, last;
  Graph graph(queue());
  const auto top = graph.add(appendDigit(left.get(), 1));
  const auto copied =
      graph.add([&](sycl::handler &h) { h.copy(left.get(), right.get(), length); }, After(top));
  const auto filled =
      graph.add([&](sycl::handler &h) { h.fill(last.get(), 7, length); }, After(top));
  const auto joined = graph.add(appendDigit(right.get(), 2), After(copied, filled));
  graph.add([&](sycl::handler &h) { h.copy(right.get(), last.get(), 4); }, After(joined));
  auto executable = graph.finalize();
  queue().ext_oneapi_graph(executable);
  queue().ext_oneapi_graph(executable);
  last.expect(c, 112, 4, 7);
}

void subGraphAndHostTask(Case &c) {
  const Numbers numbers;
  Graph inner(queue()), outer(queue());
  inner.add(appendDigit(numbers.get(), 2));
  auto part = inner.finalize();
  outer.begin_recording(queue());
  queue().submit(appendDigit(numbers.get(), 1));
  queue().ext_oneapi_graph(part);
  queue().submit([&](sycl::handler &h) {
    h.host_task([&] { std::for_each(numbers.begin(), numbers.end(), [](int &n) { n += 5; }); });
  });
  queue().ext_oneapi_graph(part);
  outer.end_recording();
  auto executable = outer.finalize();
  queue().ext_oneapi_graph(executable);
  queue().ext_oneapi_graph(executable);
  numbers.expect(c, 172172);
}

void dynamicParameters(Case &c) {
  const Numbers first, second;
  Graph graph(queue());
  experimental::dynamic_parameter target(graph, first.get());
  experimental::dynamic_parameter digit(graph, 1);
  const auto node = graph.add([&](sycl::handler &h) {
    h.set_args(target, digit);
    // The compiler passes the captures as the kernel's arguments, in this order.
    h.parallel_for(sycl::nd_range<1>(length, 4),
                   [numbers = first.get(), add = 1](sycl::nd_item<1> i) {
                     numbers[i.get_global_id(0)] += add;
                   });
  });
  auto executable = graph.finalize(updatable);
  queue().ext_oneapi_graph(executable);
  digit.update(20);
  executable.update(node);
  queue().ext_oneapi_graph(executable);
  target.update(second.get());
  executable.update(node);
  queue().ext_oneapi_graph(executable);
  first.expect(c, 21);
  second.expect(c, 20);
}

void ranges(Case &c) {
  const Numbers digits, sizes;
  Graph graph(queue());
  auto plain = graph.add(appendDigit(digits.get(), 1));
  auto grouped = graph.add(countGroup(sizes.get(), length, 2, 8));
  auto executable = graph.finalize(updatable);
  queue().ext_oneapi_graph(executable);
  plain.update_range(sycl::range(5));
  grouped.update_nd_range(sycl::nd_range<1>(8, 8));
  executable.update({plain, grouped});
  queue().ext_oneapi_graph(executable);
  digits.expect(c, 11, 5, 1);
  sizes.expect(c, 10, 8, 2);
}

void dynamicCommandGroup(Case &c) {
  const Numbers numbers;
  Graph graph(queue());
  experimental::dynamic_command_group choice(
      graph, {appendDigit(numbers.get(), 1), countGroup(numbers.get(), 12, 4, 4)});
  const auto node = graph.add(choice);
  auto executable = graph.finalize(updatable);
  for (const std::size_t index : {0, 1, 0}) {
    choice.set_active_index(index);
    executable.update(node);
    queue().ext_oneapi_graph(executable);
  }
  numbers.expect(c, 51, 12, 11);
}

/// So many launches that their updates are one long chain of descriptors.
void wholeGraph(Case &c) {
  constexpr int launches = 40;
  const Numbers first, second;
  const auto record = [](int *numbers, std::size_t size) {
    Graph graph(queue());
    graph.begin_recording(queue());
    for (int i = 0; i < launches; ++i)
      queue().submit(countGroup(numbers, length, size, size));
    graph.end_recording();
    return graph;
  };
  auto executable = record(first.get(), 2).finalize(updatable);
  queue().ext_oneapi_graph(executable);
  executable.update(record(second.get(), 8));
  queue().ext_oneapi_graph(executable);
  first.expect(c, launches * 2);
  second.expect(c, launches * 8);
}

void ownMemory(Case &c, bool afterOtherWork) {
  const Numbers results;
  sycl::queue recorded(queue().get_context(), queue().get_device(),
                       sycl::property::queue::in_order());
  if (afterOtherWork)
    recorded.fill(results.get(), 0, length).wait();
  Graph graph(recorded);
  graph.begin_recording(recorded);
  for (const int digit : {1, 2}) {
    auto *scratch = static_cast<int *>(
        experimental::async_malloc(recorded, sycl::usm::alloc::device, length * sizeof(int)));
    recorded.copy(results.get(), scratch, length);
    recorded.submit(appendDigit(scratch, digit));
    recorded.copy(scratch, results.get(), length);
    experimental::async_free(recorded, scratch);
  }
  graph.end_recording();
  auto executable = graph.finalize();
  recorded.ext_oneapi_graph(executable);
  recorded.ext_oneapi_graph(executable);
  recorded.wait_and_throw();
  results.expect(c, 1212);
}

void outlivingQueues(Case &c) {
  const Numbers numbers;
  Graph graph(queue());
  graph.add(appendDigit(numbers.get(), 1));
  auto executable = graph.finalize();
  for (int run = 0; run < 2; ++run)
    sycl::queue(queue().get_context(), queue().get_device()).ext_oneapi_graph(executable).wait();
  numbers.expect(c, 11);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("diamond", diamond);
  cases.run("sub-graph-and-host-task", subGraphAndHostTask);
  cases.run("update/dynamic-parameters", dynamicParameters);
  cases.run("update/ranges", ranges);
  cases.run("update/dynamic-command-group", dynamicCommandGroup);
  cases.run("update/whole-graph", wholeGraph);
  cases.run("outliving-queues", outlivingQueues);
  cases.run("own-memory/new-queue", [](Case &c) { ownMemory(c, false); });
  cases.run("own-memory/used-queue", [](Case &c) { ownMemory(c, true); });
  return cases.finish();
}
