#include "support/subprocess.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace emu {
namespace {

std::vector<char *> nullTerminated(std::vector<std::string> &strings) {
  std::vector<char *> pointers;
  for (std::string &text : strings)
    pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// `transfer` is send or recv.
template <typename Transfer, typename Byte>
bool transferAll(Transfer transfer, int socket, Byte *bytes, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t step =
        TEMP_FAILURE_RETRY(transfer(socket, bytes + done, size - done, MSG_NOSIGNAL));
    if (step <= 0)
      return false;
    done += step;
  }
  return true;
}

} // namespace

MemoryFile::MemoryFile(std::string_view content)
    : descriptor(memfd_create("sycl-emu", MFD_CLOEXEC)) {
  if (pwrite(descriptor, content.data(), content.size(), 0) != std::ssize(content))
    throw std::system_error(errno, std::generic_category(), "cannot make a file in memory");
}

MemoryFile::~MemoryFile() { close(descriptor); }

std::string MemoryFile::content() const {
  std::string bytes(lseek(descriptor, 0, SEEK_END), '\0');
  bytes.resize(std::max<ssize_t>(pread(descriptor, bytes.data(), bytes.size(), 0), 0));
  return bytes;
}

Process::Process(std::vector<std::string> command, int input, int output) : program(command[0]) {
  // The rest, such as LD_PRELOAD, is meant for the user's program.
  std::vector<std::string> environment;
  if (const char *path = std::getenv("PATH"))
    environment.push_back(std::string("PATH=") + path);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor, STDERR_FILENO);
  const int error =
      posix_spawnp(&id, program.c_str(), &actions, nullptr, nullTerminated(command).data(),
                   nullTerminated(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error)
    throw std::system_error(error, std::generic_category(), "cannot run " + program);
}

void Process::limit(std::uint64_t cpuSeconds, std::uint64_t memoryBytes) const {
  const rlimit time{cpuSeconds, cpuSeconds + 1}, memory{memoryBytes, memoryBytes};
  prlimit(id, RLIMIT_CPU, &time, nullptr);
  prlimit(id, RLIMIT_AS, &memory, nullptr);
}

std::optional<std::string> Process::finish() {
  // If the user's program ignores SIGCHLD this still waits, but leaves the status as it is.
  int status = EXIT_FAILURE << 8;
  TEMP_FAILURE_RETRY(waitpid(id, &status, 0));
  if (WIFSIGNALED(status))
    return errors.content() + program + " was ended by a signal: " + strsignal(WTERMSIG(status));
  return status == 0 ? std::nullopt : std::optional(errors.content());
}

bool sendMessage(int socket, std::string_view message) {
  const std::uint64_t size = message.size();
  return transferAll(send, socket, reinterpret_cast<const char *>(&size), sizeof size) &&
         transferAll(send, socket, message.data(), size);
}

std::optional<std::string> receiveMessage(int socket) {
  std::uint64_t size = 0;
  if (!transferAll(recv, socket, reinterpret_cast<char *>(&size), sizeof size))
    return std::nullopt;
  std::string message(size, '\0');
  return transferAll(recv, socket, message.data(), size) ? std::optional(message) : std::nullopt;
}

} // namespace emu
