// Tiny programs that are correct when given 0, and faulty when given 1. twins.sh runs them.
#pragma once

#include <suite/device.hpp>

#include <sycl/atomic_ref.hpp>
#include <sycl/group_barrier.hpp>

using Atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;

class Twins {
public:
  /// With no arguments, lists the names. With NAME and 0 or 1, runs that twin.
  Twins(int argc, char **argv)
      : wanted(argc == 3 ? argv[1] : ""), fault(argc == 3 && *argv[2] == '1') {}

  void add(const std::string &name, void (*body)(int fault)) const {
    if (wanted.empty())
      std::puts(name.c_str());
    if (name != wanted)
      return;
    body(fault);
    suite::queue().wait();
  }

private:
  std::string wanted;
  int fault;
};
