// Runs a table of launches, each as a case that is named after its text. Every work-item adds a
// number that it makes from all of the kernel's argument and from its own index.
#pragma once

#include <suite/late.hpp>

#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>

#include <algorithm>
#include <functional>
#include <vector>

namespace x = sycl::ext::oneapi::experimental;

struct Argument {
  long at(std::size_t index) const { return narrow + wide + last * long(index); }

  char narrow;
  long wide;
  short last;
};

constexpr Argument argument = {3, 0x0123456700000000, 1000};
constexpr int items = 24;
const sycl::range<1> range1(items);
const sycl::range<2> range2(4, 6);
const sycl::range<3> range3(2, 3, 4);
const sycl::nd_range<1> groups(items, 8);

#define CALL(...) #__VA_ARGS__, [&] { __VA_ARGS__; }
#define IN_GROUP(...) #__VA_ARGS__, [&] { q.submit([&](sycl::handler &h) { __VA_ARGS__; }); }

struct Launches {
  Launches(int argc, char **argv) : cases(argc, argv) {}

  /// `event` and `events` stand for the copy that brings the first contents of `out`.
  void add(int workItems, const std::string &text, const std::function<void()> &submit) {
    cases.run(text, [&](suite::Case &c) {
      constexpr long first = 70;
      const std::vector<long> contents(results.size(), first);
      std::fill(results.begin(), results.end(), -1);
      event = suite::copyLate(out, contents.data(), contents.size() * sizeof(long));
      events = {sycl::event(), event};
      if (text.find("event") == std::string::npos)
        event.wait_and_throw();
      submit();
      q.wait_and_throw();
      c.each("result", out, results.size(),
             [&](int i) { return first + (i < workItems ? argument.at(i) : 0); });
    });
  }

  suite::Cases cases;
  sycl::queue &q = suite::unorderedQueue();
  const suite::Usm<long> results{items + 8};
  long *const out = results.get();
  sycl::event event;
  std::vector<sycl::event> events;
};
