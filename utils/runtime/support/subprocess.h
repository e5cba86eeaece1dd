// Child processes, made without disturbing the user's program that this code may be part of.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <sys/types.h>
#include <vector>

namespace emu {

/// Unlike a pipe, it never fills up and raises no SIGPIPE.
class MemoryFile {
public:
  explicit MemoryFile(std::string_view content = {});
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile();

  std::string content() const;

  const int descriptor;
};

class Process {
public:
  /// Takes the descriptors for its standard input and output. Throws std::system_error.
  Process(std::vector<std::string> command, int input, int output);

  void limit(std::uint64_t cpuSeconds, std::uint64_t memoryBytes) const;
  /// Waits for its end. Returns nothing if it succeeded, and else what went wrong.
  std::optional<std::string> finish();

private:
  const std::string program;
  const MemoryFile errors;
  pid_t id = 0;
};

/// Messages over a stream socket. Both fail once the other side is gone.
bool sendMessage(int socket, std::string_view message);
std::optional<std::string> receiveMessage(int socket);

} // namespace emu
