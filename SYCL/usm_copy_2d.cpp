// A 2-D copy or fill writes `width` elements of each of `height` rows, and leaves the rest of each
// pitch alone, in any kind of memory and after the events that it is given. A width beyond a pitch
// is an error (sycl_ext_oneapi_memcpy2d).
//
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/usm_region.hpp"

#include <suite/late.hpp>

#include <sycl/ext/oneapi/memcpy2d.hpp>

/// In elements. The last row ends at the end of its allocation, and the first starts inside.
struct Shape {
  std::size_t width, height, sourcePitch, targetPitch;
};
constexpr Shape shapes[] = {{5, 8, 8, 11},    {7, 3, 7, 7}, {1, 70, 3, 2},
                            {64, 1, 64, 100}, {4, 5, 9, 4}, {300, 2, 301, 512}};
constexpr Shape empty = {0, 3, 4, 4};
constexpr std::size_t lead = 3;

enum Operation { Memcpy, Copy, Memset, Fill };
enum Route { Plain, AfterEvent, AfterEvents, InGroup };
constexpr std::uint32_t pattern = 0x44332211;

template <typename On, typename... Events>
void submit(On &on, Operation operation, void *to, const void *from, Shape s, Events... events) {
  if (operation == Memcpy)
    on.ext_oneapi_memcpy2d(to, s.targetPitch, from, s.sourcePitch, s.width, s.height, events...);
  else if (operation == Copy)
    on.ext_oneapi_copy2d(static_cast<const std::uint32_t *>(from), s.sourcePitch,
                         static_cast<std::uint32_t *>(to), s.targetPitch, s.width, s.height,
                         events...);
  else if (operation == Memset)
    on.ext_oneapi_memset2d(to, s.targetPitch, pattern, s.width, s.height, events...);
  else
    on.ext_oneapi_fill2d(to, s.targetPitch, pattern, s.width, s.height, events...);
}

void check(suite::Case &c, Operation operation, alloc from, alloc to, Route route, Shape s) {
  const std::size_t unit = operation == Copy || operation == Fill ? 4 : 1, start = lead * unit;
  const auto extent = [&](std::size_t pitch) {
    return start + ((s.height - 1) * pitch + s.width) * unit;
  };
  Region source(extent(s.sourcePitch), from), target(extent(s.targetPitch), to);
  sycl::queue &q = suite::unorderedQueue();
  const Bytes first(target.expected.size(), 0xee);
  sycl::event event;
  if (route != Plain) {
    target.expected = first;
    event = suite::copyLate(target.data(), first.data(), first.size());
  }
  void *write = target.data() + start, *read = source.data() + start;
  if (route == Plain)
    submit(q, operation, write, read, s);
  else if (route == AfterEvent)
    submit(q, operation, write, read, s, event);
  else if (route == AfterEvents)
    submit(q, operation, write, read, s, std::vector{event});
  else
    q.submit([&](sycl::handler &h) { h.depends_on(event), submit(h, operation, write, read, s); });
  q.wait_and_throw();

  for (std::size_t row = 0; row < s.height; ++row)
    for (std::size_t i = 0; i < s.width * unit; ++i)
      target.expected[start + row * s.targetPitch * unit + i] =
          operation <= Copy ? source.expected[start + row * s.sourcePitch * unit + i]
                            : pattern >> 8 * (i % unit);
  target.compare(c, std::to_string(s.height) + " rows of " + std::to_string(s.width));
}

void tooWide(suite::Case &c, Operation operation) {
  Region source(256, alloc::device), target(256, alloc::device);
  try {
    submit(suite::queue(), operation, target.data(), source.data(), {5, 2, 8, 4});
    c.fail("a width of 5 was taken with a pitch of 4");
  } catch (const sycl::exception &error) {
    c.check("errc::invalid", error.code() == sycl::errc::invalid);
  }
  target.compare(c, "after the error");
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  const std::string names[] = {"memcpy2d/", "copy2d/", "memset2d/", "fill2d/"};
  for (const Operation operation : {Memcpy, Copy, Memset, Fill}) {
    const auto allShapes = [&](suite::Case &c, alloc from, alloc to) {
      for (const Shape &shape : shapes)
        check(c, operation, from, to, Plain, shape);
    };
    const std::string &name = names[operation];
    forEachKind(cases, name + "within", [&](auto &c, alloc kind) { allShapes(c, kind, kind); });
    if (operation <= Copy) {
      forEachKind(cases, name + "from-plain",
                  [&](auto &c, alloc to) { allShapes(c, alloc::unknown, to); });
      forEachKind(cases, name + "to-plain",
                  [&](auto &c, alloc from) { allShapes(c, from, alloc::unknown); });
    }
    forEachKind(cases, name + "after-events", [&](suite::Case &c, alloc kind) {
      for (const Route route : {AfterEvent, AfterEvents, InGroup})
        check(c, operation, kind, kind, route, shapes[0]);
    });
    if (operation == Memcpy)
      forEachKind(cases, name + "empty-from-plain", [&](suite::Case &c, alloc to) {
        check(c, operation, alloc::unknown, to, Plain, empty);
      });
    if (suite::full())
      cases.run(name + "empty", [&](suite::Case &c) {
        check(c, operation, alloc::device, alloc::device, Plain, empty);
      });
    cases.run(name + "too-wide", [&](suite::Case &c) { tooWide(c, operation); });
  }
  return cases.finish();
}
