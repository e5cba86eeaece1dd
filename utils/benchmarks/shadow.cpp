// Touches 1 GiB of device USM in the way that its argument names, for `sycl-suite bench shadow`.
#include <sycl/sycl.hpp>

#include "timing.hpp"

#include <map>

namespace {

using std::size_t;
using suite::queue;

constexpr size_t elements = (size_t{1} << 30) / sizeof(unsigned), half = elements / 2;
constexpr size_t side = 1 << 14, tile = 16;

/// A permutation, since the factor is odd.
constexpr size_t shuffled(size_t i, size_t count) { return i * 0x9e3779b1 % count; }

template <typename Body> void forEach(size_t count, Body body) {
  queue().parallel_for(count, [=](sycl::id<1> i) { body(size_t{i}); }).wait();
}

/// Each returns an index at which it has written 7.
const std::map<std::string, size_t (*)(unsigned *)> shapes = {
    {"write",
     [](unsigned *all) {
       forEach(elements, [=](size_t i) { all[i] = i; });
       return size_t{7};
     }},
    {"update",
     [](unsigned *all) {
       queue().memset(all, 0, elements * sizeof *all).wait();
       forEach(elements, [=](size_t i) { all[i] += i; });
       return size_t{7};
     }},
    {"tiles",
     [](unsigned *all) {
       queue().parallel_for(
           sycl::nd_range<2>({side, side}, {tile, tile}), [=](sycl::nd_item<2> at) {
             all[at.get_global_id(0) * side + at.get_global_id(1)] = at.get_global_id(1);
           });
       return size_t{7};
     }},
    {"gather",
     [](unsigned *all) {
       forEach(half, [=](size_t i) { all[i] = 7; });
       forEach(half, [=](size_t i) { all[half + i] = all[shuffled(i, half)]; });
       return half;
     }},
    {"scatter", [](unsigned *all) {
       forEach(elements, [=](size_t i) { all[shuffled(i, elements)] = i; });
       return shuffled(7, elements);
     }}};

} // namespace

/// With no argument it lists the shapes.
int main(int argc, char **argv) {
  if (argc == 1) {
    for (const auto &[name, run] : shapes)
      std::puts(name.c_str());
    return 0;
  }
  const suite::Usm<unsigned> all(elements, sycl::usm::alloc::device);
  const size_t index = shapes.at(argv[1])(all.get());
  queue().wait_and_throw();
  unsigned value = 0;
  queue().copy(all.get() + index, &value, 1).wait();
  return value != 7;
}
