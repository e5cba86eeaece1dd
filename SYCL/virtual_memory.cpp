// Reserved addresses show the physical memory that is mapped to them, through every mapping and
// across adjacent ones (sycl_ext_oneapi_virtual_mem).
//
// REQUIRES: aspect-ext_oneapi_virtual_mem, full
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out
// RUN: %{build} -O0 -o %t.O0.out
// RUN: %{run} %t.O0.out

#include <suite/pages.hpp>

#include <numeric>
#include <optional>
#include <vector>

using namespace suite;

void number(int *first, std::size_t count, int start) {
  queue()
      .parallel_for(count, [=](sycl::id<1> i) { first[i] = start + static_cast<int>(i); })
      .wait_and_throw();
}

/// Reads by a kernel and by a copy.
void expectNumbers(Case &c, const int *first, std::size_t count, int start) {
  const Usm<int> read(count);
  std::vector<int> copied(count);
  queue().parallel_for(count, [=, out = read.get()](sycl::id<1> i) { out[i] = first[i]; });
  queue().copy(first, copied.data(), count).wait_and_throw();
  c.each("read", read.get(), count, [&](int i) { return start + i; });
  c.each("copied", copied.data(), count, [&](int i) { return start + i; });
}

void adjacentMappings(Case &c) {
  const Reservation range(3);
  const auto low = physicalPages(1), high = physicalPages(2);
  const Mapping first(low, range.page(0), 1), second(high, range.page(1), 2);
  number(range.page(0), 3 * pageInts(), 5);
  expectNumbers(c, range.page(0), 3 * pageInts(), 5);

  int *border = range.page(1) - 2;
  std::vector<int> around(6);
  queue().fill(border, -7, 4);
  queue().copy(border - 1, around.data(), 6).wait_and_throw();
  c.each("filled", around.data(), 6,
         [](int i) { return i % 5 == 0 ? static_cast<int>(pageInts()) + 2 + i : -7; });
}

void accessAcrossBorder(Case &c) {
  struct Wide {
    int values[64];
  };
  const Reservation range(2);
  const auto low = physicalPages(1), high = physicalPages(1);
  const Mapping first(low, range.page(0), 1), second(high, range.page(1), 1);
  const Usm<Wide> source(1);
  std::iota(source[0].values, source[0].values + 64, 9);
  int *target = range.page(1) - 3;
  queue().single_task([=, from = source.get()] { *reinterpret_cast<Wide *>(target) = *from; });
  expectNumbers(c, target, 64, 9);
}

void growing(Case &c) {
  const Reservation range(1), more(1, range.page(1));
  if (more.page(0) != range.page(1))
    return c.skip("the reservation could not be extended");
  const auto memory = physicalPages(2);
  const Mapping both(memory, range.page(0), 2);
  number(range.page(0), 2 * pageInts(), 1);
  expectNumbers(c, range.page(0), 2 * pageInts(), 1);
}

void remapping(Case &c) {
  const Reservation here(1), there(1);
  const auto first = physicalPages(1), second = physicalPages(1);
  number(Mapping(first, here.page(0), 1).get(), pageInts(), 100);
  number(Mapping(second, here.page(0), 1).get(), pageInts(), 200);
  expectNumbers(c, Mapping(first, there.page(0), 1).get(), pageInts(), 100);
  expectNumbers(c, Mapping(second, there.page(0), 1).get(), pageInts(), 200);
}

void offset(Case &c) {
  const Reservation range(2);
  const auto memory = physicalPages(2);
  number(Mapping(memory, range.page(0), 2).get(), 2 * pageInts(), 0);
  expectNumbers(c, Mapping(memory, range.page(0), 1, Access::read, 1).get(), pageInts(),
                static_cast<int>(pageInts()));
}

void aliases(Case &c) {
  const Reservation range(2);
  const auto memory = physicalPages(1);
  const Mapping first(memory, range.page(0), 1);
  std::optional<Mapping> second;
  try {
    second.emplace(memory, range.page(1), 1, Access::read);
  } catch (const sycl::exception &) {
    return c.skip("the driver maps physical memory only once");
  }
  number(range.page(0), pageInts(), 8);
  expectNumbers(c, range.page(1), pageInts(), 8);
}

void accessModes(Case &c) {
  const Reservation range(2);
  const auto memory = physicalPages(1);
  const Mapping mapping(memory, range.page(0), 1, Access::none);
  const auto modeOf = [&] {
    return static_cast<int>(experimental::get_access_mode(range.page(0), pageBytes(), context()));
  };
  const auto change = [&](Access mode) {
    experimental::set_access_mode(range.page(0), pageBytes(), mode, context());
    c.equal("mode", modeOf(), static_cast<int>(mode));
  };
  c.equal("mode", modeOf(), static_cast<int>(Access::none));
  change(Access::read_write);
  number(range.page(0), pageInts(), 3);
  change(Access::none);
  change(Access::read);
  expectNumbers(c, range.page(0), pageInts(), 3);
}

int main(int argc, char **argv) {
  Cases cases(argc, argv);
  cases.run("adjacent-mappings", adjacentMappings);
  cases.run("access-across-border", accessAcrossBorder);
  cases.run("growing", growing);
  cases.run("remapping", remapping);
  cases.run("offset", offset);
  cases.run("aliases", aliases);
  cases.run("access-modes", accessModes);
  return cases.finish();
}
