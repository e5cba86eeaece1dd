// The runtime half of a check of kernels. compiler/cpu/check_pass.h has the other.
#pragma once

#include "compiler/protocol.h"
#include "settings/checks.h"

#include <memory>
#include <span>
#include <string_view>

namespace emu {

struct Grid;
class Group;

/// Watches one Group, which runs one work-group after another, on one host thread at a time.
class GroupMonitor {
public:
  virtual ~GroupMonitor() = default;
  /// For compiled code, which gets it from checkState(). It is asked for once.
  virtual void *state() { return nullptr; }
  /// A work-group begins.
  virtual void start() {}
  /// Memory has been freed, so what was looked up before may no longer hold.
  virtual void forgetObjects() {}
  /// The work-items that waited at a work-group barrier are about to go on.
  virtual void passBarrier() {}
  /// The work-group has ended.
  virtual void finish() {}
  /// The Group will run no more. After a failure its last work-group may not have ended.
  virtual void retire() {}
};

/// Watches one launch, which may go from quick to optimised code, with a Grid for each. Both number
/// the sites of their accesses alike.
class LaunchMonitor {
public:
  virtual ~LaunchMonitor() = default;
  /// Called by one thread at a time.
  virtual std::unique_ptr<GroupMonitor> watch(Group &group) = 0;
  /// Every Group has retired and is gone.
  virtual void finish() {}
};

/// A function that compiled code may call. Its first parameter is the Group.
struct Hook {
  template <typename Function>
  Hook(std::string_view name, Function *function)
      : name(name), address(reinterpret_cast<void *>(function)) {}

  std::string_view name;
  void *address;
};

struct KernelCheck {
  CheckId id;
  bool Checks::*family; ///< The part of --checks that turns it on.
  /// Gets the launch's first Grid, which may not outlast the monitor.
  std::unique_ptr<LaunchMonitor> (*watch)(const Grid &grid);
  std::vector<Hook> hooks;

  // Each of these may be null.

  /// Notes in an optimised variant what the launch lets the check leave out.
  void (*specialise)(Variant &, const Launch &) = nullptr;
  void (*allocated)(const MemoryObject &) = nullptr;
  /// After a copy, or a fill, which comes from nowhere.
  void (*written)(std::uint64_t to, std::optional<std::uint64_t> from,
                  std::uint64_t bytes) = nullptr;
  /// A piece of virtual memory has been mapped, or is no longer.
  void (*mapped)(const MemoryObject &piece, bool isMapped) = nullptr;
};

/// Every check. kernel_checks/monitors.cpp lists them.
std::span<const KernelCheck *const> kernelChecks();

/// For a check that has nothing to remember from one Group to the next.
template <typename Monitor> std::unique_ptr<LaunchMonitor> watchEachGroup(const Grid &) {
  struct Launch final : LaunchMonitor {
    std::unique_ptr<GroupMonitor> watch(Group &group) override {
      return std::make_unique<Monitor>(group);
    }
  };
  return std::make_unique<Launch>();
}

/// By CheckId; null for a check that is off.
using LaunchMonitors = std::array<std::unique_ptr<LaunchMonitor>, checkCount>;

} // namespace emu
