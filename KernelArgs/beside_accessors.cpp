// An accessor may be a member of a kernel parameter (SYCL 2020, 4.12.4 "Rules for parameter passing
// to kernels"). The compiler then passes the parameter piece by piece, and each piece must land in
// its place.
//
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/results.hpp"

using Reader = sycl::accessor<int, 1, sycl::access_mode::read>;

// clang-format off
struct Pair { char narrow; long wide; };
union Overlapping { Pair pair; int dense[4]; };
struct RawArray { short array[3]; Reader reader; char last; };
struct StructArray { Reader reader; Pair pairs[2]; short last; };
struct WithUnion { char first; Overlapping either; Reader reader; };
struct Tagged { char tag; Reader reader; };
struct Empty {};
struct Bases : Empty, Pair, Tagged { short last; };
struct Readers { Tagged items[2]; long last; };
// clang-format on

/// `make(Reader)` builds the parameter, which the kernel hands to `write` with its output.
template <typename Make, typename Write>
void expectBeside(suite::Case &c, const Numbers &expected, Make make, Write write) {
  const int data[] = {100, 101, 102, 103};
  sycl::buffer<int> buffer(data, sycl::range<1>(4));
  expectFromGroup(c, expected, [&](sycl::handler &handler, std::int64_t *out) {
    // With an offset, so that the accessor's own hidden parameters count too.
    const auto parameter = make(Reader(buffer, handler, sycl::range<1>(2), sycl::id<1>(1)));
    return [parameter, write, out] { write(parameter, out); };
  });
}

template <typename... Values> void put(std::int64_t *out, Values... values) {
  ((*out++ = values), ...);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("raw-array", [](suite::Case &c) {
    expectBeside(
        c, {-1, -2, -3, 102, 'z'}, [](Reader r) { return RawArray{{-1, -2, -3}, r, 'z'}; },
        [](auto &s, auto *out) {
          put(out, s.array[0], s.array[1], s.array[2], s.reader[1], s.last);
        });
  });
  cases.run("array-of-structs", [](suite::Case &c) {
    expectBeside(
        c, {101, 'a', -1, 'b', -2, -3},
        [](Reader r) { return StructArray{r, {{'a', -1}, {'b', -2}}, -3}; },
        [](auto &s, auto *out) {
          const Pair &a = s.pairs[0], &b = s.pairs[1];
          put(out, s.reader[0], a.narrow, a.wide, b.narrow, b.wide, s.last);
        });
  });
  cases.run("union", [](suite::Case &c) {
    Overlapping u;
    u.dense[0] = -1, u.dense[1] = -2, u.dense[2] = -3, u.dense[3] = -4;
    expectBeside(
        c, {'f', -1, -2, -3, -4, 101}, [&](Reader r) { return WithUnion{'f', u, r}; },
        [](auto &s, auto *out) {
          const int *dense = s.either.dense;
          put(out, s.first, dense[0], dense[1], dense[2], dense[3], s.reader[0]);
        });
  });
  cases.run("bases", [](suite::Case &c) {
    expectBeside(
        c, {'n', -1, 't', 102, -2}, [](Reader r) { return Bases{{}, {'n', -1}, {'t', r}, -2}; },
        [](auto &s, auto *out) { put(out, s.narrow, s.wide, s.tag, s.reader[1], s.last); });
  });
  cases.run("array-of-accessors", [](suite::Case &c) {
    expectBeside(
        c, {'a', 101, 'b', 102, 2, -1}, [](Reader r) { return Readers{{{'a', r}, {'b', r}}, -1}; },
        [](auto &s, auto *out) {
          const Tagged &a = s.items[0], &b = s.items[1];
          put(out, a.tag, a.reader[0], b.tag, b.reader[1], b.reader.size(), s.last);
        });
  });
  return cases.finish();
}
