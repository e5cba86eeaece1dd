#include "compiler/subprocess.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace emu {
namespace {

/// Unlike a pipe, it never fills up and raises no SIGPIPE in the user's program.
class MemoryFile {
public:
  explicit MemoryFile(std::string_view content = {})
      : descriptor(memfd_create("sycl-emu", MFD_CLOEXEC)) {
    if (pwrite(descriptor, content.data(), content.size(), 0) != std::ssize(content))
      throw std::system_error(errno, std::generic_category(), "cannot make a file in memory");
  }
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile() { close(descriptor); }

  std::string content() const {
    std::string bytes(lseek(descriptor, 0, SEEK_END), '\0');
    bytes.resize(std::max<ssize_t>(pread(descriptor, bytes.data(), bytes.size(), 0), 0));
    return bytes;
  }

  const int descriptor;
};

std::vector<char *> nullTerminated(std::vector<std::string> &strings) {
  std::vector<char *> pointers;
  for (std::string &text : strings)
    pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

} // namespace

ProcessResult runProcess(std::vector<std::string> command, std::string_view input) {
  std::vector<std::string> environment;
  for (const std::string name : {"PATH", "CUDA_HOME"})
    if (const char *value = std::getenv(name.c_str()))
      environment.push_back(name + "=" + value);

  const MemoryFile in(input), out, err;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.descriptor, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.descriptor, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.descriptor, STDERR_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, command[0].c_str(), &actions, nullptr, nullTerminated(command).data(),
                   nullTerminated(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error)
    return {false, "", "cannot run " + command[0] + ": " + std::strerror(error)};

  // If the user's program ignores SIGCHLD this still waits, but leaves the status at zero.
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  ProcessResult result{status == 0, out.content(), err.content()};
  if (WIFSIGNALED(status))
    result.errors += command[0] + " was ended by a signal: " + strsignal(WTERMSIG(status));
  return result;
}

} // namespace emu
