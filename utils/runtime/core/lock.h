// One lock guards all of the driver's state. A Level Zero call holds it throughout, except while
// it waits, compiles or runs a command.
#pragma once

#include <mutex>

namespace emu {

inline constinit std::mutex driverLock;

/// Gives the lock up for a scope.
class Unlocked {
public:
  Unlocked() { driverLock.unlock(); }
  ~Unlocked() { driverLock.lock(); }
  Unlocked(const Unlocked &) = delete;
  Unlocked &operator=(const Unlocked &) = delete;
};

} // namespace emu
