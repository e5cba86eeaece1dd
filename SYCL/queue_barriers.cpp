// Work that was submitted without an event is still part of its queue: a wait for the queue, for a
// barrier on it, or for a later command of an in-order queue covers it
// (sycl_ext_oneapi_enqueue_functions, sycl_ext_oneapi_enqueue_barrier, sycl_ext_oneapi_queue_empty
// and sycl_ext_oneapi_in_order_queue_events).
//
// REQUIRES: aspect-usm_host_allocations
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>

#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>

#include <chrono>
#include <stdexcept>
#include <thread>

namespace x = sycl::ext::oneapi::experimental;
using sycl::event;
using sycl::handler;
using sycl::queue;

/// Long enough for a host that does not wait to get ahead of it.
struct Churn {
  static unsigned of(unsigned value) {
    for (int i = 0; i < 200'000; ++i)
      value = value * 1664525 + (value >> 7);
    return value;
  }
  void operator()() const { *to = of(*from); }
  const unsigned *from;
  unsigned *to;
};

queue newQueue(bool inOrder) {
  const queue &like = suite::queue();
  return {like.get_context(), like.get_device(),
          inOrder ? sycl::property_list{sycl::property::queue::in_order()} : sycl::property_list{}};
}

using Wait = void (*)(queue &);
const std::pair<const char *, Wait> waits[] = {
    {"queue", [](queue &q) { q.wait(); }},
    {"barrier", [](queue &q) { q.ext_oneapi_submit_barrier().wait(); }},
    {"barrier-in-group",
     [](queue &q) { q.submit([](handler &h) { h.ext_oneapi_barrier(); }).wait_and_throw(); }},
    {"barrier-with-event",
     [](queue &q) { event::wait({x::submit_with_event(q, [](handler &h) { x::barrier(h); })}); }},
    {"two-barriers",
     [](queue &q) { x::barrier(q), event::wait_and_throw({q.ext_oneapi_submit_barrier()}); }},
    {"barrier-on-other-queue",
     [](queue &q) {
       newQueue(true).ext_oneapi_submit_barrier({q.ext_oneapi_submit_barrier()}).wait();
     }},
};
const std::pair<const char *, Wait> inOrderWaits[] = {
    {"later-command", [](queue &q) { q.submit([](handler &h) { h.host_task([] {}); }).wait(); }},
    {"last-event", [](queue &q) { q.ext_oneapi_get_last_event().value().wait(); }},
};

void pollUntilEmpty(queue &q) {
  for (int tries = 0; !q.ext_oneapi_empty(); ++tries) {
    if (tries == 300) {
      q.wait();
      throw std::runtime_error("the queue never became empty");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

/// A command with an event goes first, which the queue must not take for its last.
void eventless(suite::Case &c, bool inOrder, Wait wait) {
  const suite::Usm<unsigned> cells(4, sycl::usm::alloc::host);
  queue q = newQueue(inOrder);
  for (const std::string work : {"kernel", "group", "copy", "fill"}) {
    q.fill(cells.get(), 7U, 4).wait();
    if (work == "kernel")
      x::single_task(q, Churn{&cells[0], &cells[1]});
    else if (work == "group")
      x::submit(q, [&](handler &h) { h.single_task(Churn{&cells[0], &cells[1]}); });
    else if (work == "copy")
      cells[2] = Churn::of(7), x::copy(q, &cells[2], &cells[1], 1);
    else
      x::fill(q, &cells[1], Churn::of(7), 1);
    wait(q);
    const unsigned seen = cells[1];
    q.wait_and_throw();
    c.equal("the result of the " + work, seen, Churn::of(7));
    c.check("empty after a wait", q.ext_oneapi_empty());
  }
}

using Join = void (*)(queue &, const event &);
const std::pair<const char *, Join> joins[] = {
    {"barrier", [](queue &q, const event &e) { q.ext_oneapi_submit_barrier({event(), e}); }},
    {"barrier-in-group",
     [](queue &q, const event &e) { q.submit([&](handler &h) { h.ext_oneapi_barrier({e}); }); }},
    {"partial-barrier", [](queue &q, const event &e) { x::partial_barrier(q, {e}); }},
    {"partial-barrier-in-group",
     [](queue &q, const event &e) {
       x::submit(q, [&](handler &h) { x::partial_barrier(h, {e}); });
     }},
    {"external-event", [](queue &q, const event &e) { q.ext_oneapi_set_external_event(e); }},
};

/// Work without an event also waits for what its queue was told to wait for.
void acrossQueues(suite::Case &c, Join join) {
  const suite::Usm<unsigned> cells(3, sycl::usm::alloc::host);
  cells[0] = cells[1] = cells[2] = 7;
  queue first = newQueue(true), second = newQueue(true);
  join(second, first.single_task(Churn{&cells[0], &cells[1]}));
  x::single_task(second, Churn{&cells[1], &cells[2]});
  second.wait_and_throw();
  const unsigned seen = cells[2];
  first.wait_and_throw();
  c.equal("the second result", seen, Churn::of(Churn::of(7)));
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  for (const auto &[name, wait] : waits)
    for (const bool inOrder : {true, false})
      cases.run((inOrder ? "in-order/" : "out-of-order/") + std::string(name),
                [&, wait = wait](suite::Case &c) { eventless(c, inOrder, wait); });
  for (const auto &[name, wait] : inOrderWaits)
    cases.run("in-order/" + std::string(name),
              [wait = wait](auto &c) { eventless(c, true, wait); });
  if (suite::full())
    cases.run("in-order/until-empty", [](suite::Case &c) { eventless(c, true, pollUntilEmpty); });
  for (const auto &[name, join] : joins)
    cases.run("across/" + std::string(name), [join = join](auto &c) { acrossQueues(c, join); });
  return cases.finish();
}
