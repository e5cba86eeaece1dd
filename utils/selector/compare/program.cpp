#include "selector/compare/program.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <string_view>
#include <system_error>

namespace selector {
namespace {

constexpr std::string_view assignment = "ONEAPI_DEVICE_SELECTOR=";
/// A program that prints more is taken to be stuck in a loop.
constexpr std::size_t longestListing = 1 << 20;

std::vector<char *> pointersTo(const std::vector<std::string> &words) {
  std::vector<char *> pointers;
  for (const std::string &word : words)
    pointers.push_back(const_cast<char *>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environmentWith(const std::optional<std::string> &selector) {
  std::vector<std::string> variables;
  for (char **variable = environ; *variable; ++variable)
    if (!std::string_view(*variable).starts_with(assignment))
      variables.emplace_back(*variable);
  if (selector)
    variables.push_back(std::string(assignment) + *selector);
  return variables;
}

/// Returns an errno value.
int spawn(pid_t &child, const Command &command, const std::optional<std::string> &selector,
          int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (selector)
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  const int error =
      posix_spawnp(&child, command.at(0).c_str(), &actions, nullptr, pointersTo(command).data(),
                   pointersTo(environmentWith(selector)).data());
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

/// False if the writer falls silent, or never stops.
bool readToEnd(int input, int seconds, std::string &text) {
  pollfd ready{input, POLLIN, 0};
  char buffer[4096];
  while (text.size() < longestListing && poll(&ready, 1, 1000 * seconds) > 0) {
    const ssize_t size = read(input, buffer, sizeof buffer);
    if (size <= 0)
      return true;
    text.append(buffer, size);
  }
  return false;
}

} // namespace

Answer ask(const Command &command, const std::optional<std::string> &selector, int seconds) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  pid_t child = 0;
  const int error = spawn(child, command, selector, ends[1]);
  close(ends[1]);
  std::string listing;
  const bool finished = readToEnd(ends[0], seconds, listing);
  close(ends[0]);
  if (error)
    throw std::system_error(error, std::generic_category(), "cannot run '" + command[0] + "'");

  if (!finished)
    kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  using enum Answer::Kind;
  return {!finished ? Hangs : WIFSIGNALED(status) ? Crashes : status ? Refuses : Lists, listing};
}

} // namespace selector
