// A USM pointer works in a kernel wherever it lies in a parameter. Any other pointer may be passed
// too, as long as the kernel does not follow it (SYCL 2020, 4.12.4 "Rules for parameter passing to
// kernels").
//
// REQUIRES: aspect-usm_shared_allocations
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/results.hpp"

#include <numeric>

// clang-format off
struct Row { char before; const int *row[3]; short after; };
struct Grid { char before; const int *grid[2][3]; short after; };
struct FromRow : Row { int own; };
struct FromGrid : Grid { int own; };
struct Cell { char tag; const int *pointer; };
struct Cells { Cell cells[2]; };
union PointerOrNumber { long number; const int *pointer; };
// clang-format on

template <typename Holder> void readRow(const Holder &s, std::int64_t *out) {
  *out++ = s.before;
  for (const int *pointer : s.row)
    *out++ = *pointer;
  *out = s.after;
}

void readGrid(const int *const (&grid)[2][3], std::int64_t *out) {
  for (const auto &row : grid)
    for (const int *pointer : row)
      *out++ = *pointer;
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  const suite::Usm<int> numbers(6);
  std::iota(numbers.begin(), numbers.end(), 10);
  const int *p = numbers.get();
  const Row row{'r', {p + 2, p, p + 1}, -5};
  const Grid grid{'g', {{p + 5, p + 4, p + 3}, {p + 2, p + 1, p}}, -6};

  cases.run("1d-array/capture", [&](suite::Case &c) {
    const int *array[] = {p + 1, p + 3};
    expect(c, {11, 13}, [array](auto *out) { out[0] = *array[0], out[1] = *array[1]; });
  });
  cases.run("1d-array/member", [&](suite::Case &c) {
    expect(c, {'r', 12, 10, 11, -5}, [row](auto *out) { readRow(row, out); });
  });
  cases.run("1d-array/base", [&](suite::Case &c) {
    expect(c, {7, 'r', 12, 10, 11, -5},
           [s = FromRow{row, 7}](auto *out) { out[0] = s.own, readRow(s, out + 1); });
  });

  cases.run("2d-array/capture", [&](suite::Case &c) {
    const int *array[2][3] = {{p, p + 2, p + 4}, {p + 1, p + 3, p + 5}};
    expect(c, {10, 12, 14, 11, 13, 15}, [array](auto *out) { readGrid(array, out); });
  });
  cases.run("2d-array/member", [&](suite::Case &c) {
    expect(c, {'g', -6, 15, 14, 13, 12, 11, 10}, [grid](auto *out) {
      out[0] = grid.before, out[1] = grid.after, readGrid(grid.grid, out + 2);
    });
  });
  cases.run("2d-array/base", [&](suite::Case &c) {
    expect(c, {8, -6, 15, 14, 13, 12, 11, 10}, [s = FromGrid{grid, 8}](auto *out) {
      out[0] = s.own, out[1] = s.after, readGrid(s.grid, out + 2);
    });
  });

  cases.run("array-of-structs", [&](suite::Case &c) {
    expect(c, {'a', 14, 'b', 11}, [s = Cells{{{'a', p + 4}, {'b', p + 1}}}](auto *out) {
      for (const Cell &cell : s.cells)
        *out++ = cell.tag, *out++ = *cell.pointer;
    });
  });
  cases.run("union-member", [&](suite::Case &c) {
    PointerOrNumber u;
    u.pointer = p + 3;
    expect(c, {13}, [u](auto *out) { *out = *u.pointer; });
  });

  const int onStack = 0;
  for (const int *unused : {static_cast<const int *>(nullptr), &onStack}) {
    const std::string name = unused ? "host-pointer" : "null-pointer";
    const auto address = reinterpret_cast<std::intptr_t>(unused);
    cases.run(name + "/member", [&](suite::Case &c) {
      expect(c, {'x', address}, [s = Cell{'x', unused}](auto *out) {
        out[0] = s.tag, out[1] = reinterpret_cast<std::intptr_t>(s.pointer);
      });
    });
    cases.run(name + "/capture", [&](suite::Case &c) {
      expect(c, {address}, [unused](auto *out) { *out = reinterpret_cast<std::intptr_t>(unused); });
    });
  }
  return cases.finish();
}
