// The three kinds of USM, for tests that go through them all.
#pragma once

#include <suite/device.hpp>

#include <vector>

struct Kind {
  std::string name;
  sycl::usm::alloc alloc;
  sycl::aspect aspect;

  /// Skips the case, and returns false, on a device without this kind.
  bool available(suite::Case &c) const {
    return suite::needs(c, aspect, ("usm_" + name + "_allocations").c_str());
  }
};

inline const Kind kinds[] = {
    {"device", sycl::usm::alloc::device, sycl::aspect::usm_device_allocations},
    {"host", sycl::usm::alloc::host, sycl::aspect::usm_host_allocations},
    {"shared", sycl::usm::alloc::shared, sycl::aspect::usm_shared_allocations},
};

/// Runs `body(Case &, sycl::usm::alloc)` as one case for each kind.
template <typename Body> void forEachKind(suite::Cases &cases, const std::string &name, Body body) {
  for (const Kind &kind : kinds)
    cases.run(name + "/" + kind.name, [&](suite::Case &c) {
      if (kind.available(c))
        body(c, kind.alloc);
    });
}

template <typename T> void upload(const std::vector<T> &values, const suite::Usm<T> &memory) {
  suite::queue().copy(values.data(), memory.get(), values.size()).wait_and_throw();
}

template <typename T> std::vector<T> download(const suite::Usm<T> &memory) {
  std::vector<T> values(memory.size());
  suite::queue().copy(memory.get(), values.data(), values.size()).wait_and_throw();
  return values;
}
