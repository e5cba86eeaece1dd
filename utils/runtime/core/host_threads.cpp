#include "core/host_threads.h"

#include "core/threads.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <utility>

namespace emu {
namespace {

namespace fs = std::filesystem;

/// Threads are read one by one, so only two equal readings show that all slept at once.
constexpr std::chrono::milliseconds timeBetweenReadings(150);

const char *const threadsFolder = "/proc/self/task";

bool belongsToRuntime(const fs::path &thread) {
  std::string name;
  std::ifstream(thread / "comm") >> name;
  return name.starts_with(ownThreadPrefix) || name.starts_with("cuda");
}

/// Whether only another thread of this process can wake it.
bool sleepsWithoutTimeout(const fs::path &thread) {
  long call = -1;
  std::uint64_t address = 0, operation = 0, value = 0, timeout = 0;
  std::ifstream file(thread / "syscall");
  if (!(file >> call >> std::hex >> address >> operation >> value >> timeout) || call != SYS_futex)
    return false;
  const int command = int(operation) & FUTEX_CMD_MASK;
  // pthread_join uses a shared futex, whose value is the id of the thread that it waits for.
  const bool local = (operation & FUTEX_PRIVATE_FLAG) != 0 ||
                     fs::exists(fs::path(threadsFolder) / std::to_string(std::uint32_t(value)));
  return (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET) && timeout == 0 && local;
}

std::string contextSwitches(const fs::path &thread) {
  std::string counts;
  std::ifstream file(thread / "status");
  for (std::string line; std::getline(file, line);)
    if (line.find("ctxt_switches") != std::string::npos)
      counts += line;
  return counts;
}

} // namespace

std::optional<HostThreads::Sleepers>
HostThreads::findSleepers(std::span<const pid_t> waitingInDriver) {
  Sleepers found;
  std::error_code error;
  for (const fs::path &thread : fs::directory_iterator(threadsFolder, error)) {
    const pid_t id = std::stoi(thread.filename());
    if (std::ranges::count(waitingInDriver, id) > 0)
      found[id] = "in the driver";
    else if (belongsToRuntime(thread))
      continue;
    else if (sleepsWithoutTimeout(thread))
      found[id] = contextSwitches(thread);
    else
      return std::nullopt;
  }
  return error ? std::nullopt : std::optional(found);
}

bool HostThreads::readingIsDue() const { return Clock::now() - lookedAt >= timeBetweenReadings; }

bool HostThreads::areStuck(std::span<const pid_t> waitingInDriver, std::uint64_t changes) {
  const auto before = std::exchange(sleepers, findSleepers(waitingInDriver));
  lookedAt = Clock::now();
  return std::exchange(changesThen, changes) == changes && sleepers && sleepers == before;
}

} // namespace emu
