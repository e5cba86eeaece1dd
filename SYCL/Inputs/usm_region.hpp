// Memory of any kind, beside a host copy of what it should hold.
#pragma once

#include "usm_kinds.hpp"

#include <suite/random.hpp>

#include <optional>

using sycl::usm::alloc;
using Bytes = std::vector<unsigned char>;

/// Seeded bytes in USM or, for `alloc::unknown`, in plain memory; and what they should be by now.
class Region {
public:
  Region(std::size_t size, alloc kind) : expected(size) {
    static suite::Random random(suite::seed());
    for (unsigned char &byte : expected)
      byte = random.next();
    if (kind == alloc::unknown)
      plain = expected;
    else
      upload(expected, usm.emplace(size, kind));
  }

  unsigned char *data() { return usm ? usm->get() : plain.data(); }

  void compare(suite::Case &c, const std::string &what) const {
    suite::queue().wait_and_throw();
    c.sameBytes(what, (usm ? download(*usm) : plain).data(), expected.data(), expected.size());
  }

  Bytes expected;

private:
  Bytes plain;
  std::optional<suite::Usm<unsigned char>> usm;
};
