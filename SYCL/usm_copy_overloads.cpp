// Every form of memcpy, copy, memset and fill writes the bytes that it names and no others, after
// the events that it is given; a prefetch or an advice writes none (SYCL 2020, 4.6.5.3 "Shortcut
// member functions" and 4.9.4.3 "SYCL functions for explicit memory operations"; also
// sycl_ext_oneapi_enqueue_functions, sycl_ext_oneapi_device_global and
// sycl_ext_oneapi_copy_optimize).
//
// REQUIRES: aspect-usm_shared_allocations, full
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/late.hpp>

#include <sycl/ext/oneapi/device_global/device_global.hpp>
#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <numeric>

namespace x = sycl::ext::oneapi::experimental;

/// A command reads `count` elements at `source`, or takes `value`, and writes them at `target`.
constexpr int size = 32, source = 3, target = 20, count = 5, value = 0x5a5a5a5a;
constexpr std::size_t bytes = count * sizeof(int);
enum Effect { Copies, Fills, Nothing };

x::device_global<int[size]> global;

#define CALL(...) #__VA_ARGS__, [&] { __VA_ARGS__; }
#define IN_GROUP(...) #__VA_ARGS__, [&] { q.submit([&](sycl::handler &h) { __VA_ARGS__; }); }

struct Commands {
  /// `event` and `events` stand for the copy that brings the first contents.
  void add(Effect effect, const std::string &text, const std::function<void()> &submit) {
    cases.run(text, [&](suite::Case &c) {
      int expected[size];
      std::iota(expected, expected + size, 100);
      std::fill(memory.begin(), memory.end(), -1);
      event = suite::copyLate(memory.get(), expected, sizeof expected);
      events = {sycl::event(), event};
      if (text.find("event") == std::string::npos)
        event.wait_and_throw();
      submit();
      q.wait_and_throw();
      for (int i = 0; i < count && effect != Nothing; ++i)
        expected[target + i] = effect == Copies ? expected[source + i] : value;
      c.each("element", memory.get(), size, [&](int i) { return expected[i]; });
    });
  }

  void shortcuts() {
    add(Copies, CALL(q.memcpy(to, from, bytes)));
    add(Copies, CALL(q.memcpy(to, from, bytes, event)));
    add(Copies, CALL(q.memcpy(to, from, bytes, events)));
    add(Copies, CALL(q.copy(from, to, count)));
    add(Copies, CALL(q.copy(from, to, count, event)));
    add(Copies, CALL(q.copy(from, to, count, events)));
    add(Fills, CALL(q.memset(to, value, bytes)));
    add(Fills, CALL(q.memset(to, value, bytes, event)));
    add(Fills, CALL(q.memset(to, value, bytes, events)));
    add(Fills, CALL(q.fill(to, value, count)));
    add(Fills, CALL(q.fill(to, value, count, event)));
    add(Fills, CALL(q.fill(to, value, count, events)));
    // The copy behind a hint is ordered only through it.
    add(Copies, CALL(q.copy(from, to, count, q.prefetch(from, bytes))));
    add(Copies, CALL(q.copy(from, to, count, q.prefetch(from, bytes, event))));
    add(Copies, CALL(q.copy(from, to, count, q.prefetch(from, bytes, events))));
    add(Copies, CALL(q.copy(from, to, count, q.mem_advise(from, bytes, 0))));
    add(Copies, CALL(q.copy(from, to, count, q.mem_advise(from, bytes, 0, event))));
    add(Copies, CALL(q.copy(from, to, count, q.mem_advise(from, bytes, 0, events))));
  }

  void commandGroups() {
    add(Copies, IN_GROUP(h.depends_on(event); h.memcpy(to, from, bytes)));
    add(Copies, IN_GROUP(h.depends_on(events); h.copy(from, to, count)));
    add(Fills, IN_GROUP(h.memset(to, value, bytes)));
    add(Fills, IN_GROUP(h.fill(to, value, count)));
    add(Nothing, IN_GROUP(h.prefetch(to, bytes)));
    add(Nothing, IN_GROUP(h.mem_advise(to, bytes, 0)));
  }

  void freeFunctions() {
    add(Copies, CALL(x::memcpy(q, to, from, bytes)));
    add(Copies, CALL(x::copy(q, from, to, count)));
    add(Fills, CALL(x::memset(q, to, value, bytes)));
    add(Fills, CALL(x::fill(q, to, value, count)));
    add(Nothing, CALL(x::prefetch(q, to, bytes)));
    add(Nothing, CALL(x::mem_advise(q, to, bytes, 0)));
    add(Copies, IN_GROUP(x::memcpy(h, to, from, bytes)));
    add(Copies, IN_GROUP(x::copy(h, from, to, count)));
    add(Fills, IN_GROUP(x::memset(h, to, value, bytes)));
    add(Fills, IN_GROUP(x::fill(h, to, value, count)));
    add(Nothing, IN_GROUP(x::prefetch(h, to, bytes)));
    add(Nothing, IN_GROUP(x::mem_advise(h, to, bytes, 0)));
  }

  template <typename Owner> void throughPreparedMemory(const Owner &owner) {
    std::vector<int> plain(1 << 12);
    x::prepare_for_device_copy(plain.data(), plain.size() * sizeof(int), owner);
    q.copy(&plain[7], to, count, q.copy(from, &plain[7], count)).wait_and_throw();
    x::release_from_device_copy(plain.data(), owner);
  }

  /// The data goes in at element 2, in bytes for memcpy; a kernel moves it on to element 9.
  sycl::event moved(const sycl::event &written) {
    return q.single_task(written, [] {
      for (int i = 0; i < count; ++i)
        global[9 + i] = std::exchange(global[2 + i], 0);
    });
  }

  void deviceGlobals() {
    using List = std::vector<sycl::event>;
    add(Copies,
        CALL(moved(q.memcpy(global, from, bytes, 8)).wait(), q.memcpy(to, global, bytes, 36)));
    add(Copies,
        CALL(q.memcpy(to, global, bytes, 36, moved(q.memcpy(global, from, bytes, 8, event)))));
    add(Copies, CALL(q.memcpy(to, global, bytes, 36,
                              List{moved(q.memcpy(global, from, bytes, 8, events))})));
    add(Copies, CALL(moved(q.copy(from, global, count, 2)).wait(), q.copy(global, to, count, 9)));
    add(Copies, CALL(q.copy(global, to, count, 9, moved(q.copy(from, global, count, 2, event)))));
    add(Copies,
        CALL(q.copy(global, to, count, 9, List{moved(q.copy(from, global, count, 2, events))})));
    add(Copies, "h.memcpy(global)", [&] {
      moved(q.submit([&](sycl::handler &h) { h.memcpy(global, from, bytes, 8); })).wait();
      q.submit([&](sycl::handler &h) { h.memcpy(to, global, bytes, 36); });
    });
    add(Copies, "h.copy(global)", [&] {
      moved(q.submit([&](sycl::handler &h) { h.copy(from, global, count, 2); })).wait();
      q.submit([&](sycl::handler &h) { h.copy(global, to, count, 9); });
    });
  }

  /// `submit(command)` calls `command` with a queue or a handler, and placeholders bound to it.
  template <typename Submit> void throughBuffers(const std::string &name, Submit submit) {
    const auto shared = [](int *p) { return std::shared_ptr<int>(p, [](int *) {}); };
    const auto path = [&](auto first, auto last) {
      sycl::buffer<int> a(size), b(size);
      const sycl::accessor<int> in(a, sycl::range<1>(count), sycl::id<1>(2));
      const sycl::accessor<int> out(b, sycl::range<1>(count), sycl::id<1>(9));
      submit([&](auto &on) { first(on, in); }, in);
      submit([&](auto &on) { on.copy(in, out); }, in, out);
      submit([&](auto &on) { on.copy(out, last); }, out);
    };
    add(Copies, name + ".copy(pointer, accessor)",
        [&] { path([&](auto &on, auto in) { on.copy(from, in); }, to); });
    add(Copies, name + ".copy(shared_ptr, accessor)",
        [&] { path([&](auto &on, auto in) { on.copy(shared(from), in); }, shared(to)); });
    add(Fills, name + ".fill(accessor)",
        [&] { path([](auto &on, auto in) { on.fill(in, value); }, to); });
  }

  suite::Cases cases;
  sycl::queue &q = suite::unorderedQueue();
  const suite::Usm<int> memory{size};
  int *const from = &memory[source], *const to = &memory[target];
  sycl::event event = {};
  std::vector<sycl::event> events = {};
};

int main(int argc, char **argv) {
  Commands all{{argc, argv}};
  all.shortcuts();
  all.commandGroups();
  all.freeFunctions();
  all.deviceGlobals();
  all.add(Copies, "prepared/queue", [&] { all.throughPreparedMemory(all.q); });
  all.add(Copies, "prepared/context", [&] { all.throughPreparedMemory(all.q.get_context()); });
  all.throughBuffers("q", [&](auto command, auto...) { command(all.q); });
  all.throughBuffers("h", [&](auto command, auto... accessors) {
    all.q.submit([&](sycl::handler &h) {
      (h.require(accessors), ...);
      command(h);
    });
  });
  return all.cases.finish();
}
