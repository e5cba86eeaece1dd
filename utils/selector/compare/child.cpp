#include "selector/compare/child.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <utility>

namespace selector {
namespace {

/// A program that prints more is taken to be stuck in a loop.
constexpr std::size_t longestListing = 1 << 20;

std::vector<char *> pointersTo(const std::vector<std::string> &words) {
  std::vector<char *> pointers;
  for (const std::string &word : words)
    pointers.push_back(const_cast<char *>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

} // namespace

Child::Child(const Command &command, std::vector<std::string> variables, Errors errors) {
  for (char **variable = environ; *variable; ++variable)
    if (!std::string_view(*variable).starts_with(selectorAssignment))
      variables.emplace_back(*variable);
  // Unlike a pipe, a socket can be written without the risk of SIGPIPE.
  int requests[2], ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, requests) != 0 ||
      pipe2(ends, O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, requests[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  if (errors == Errors::Dropped)
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  if (errors == Errors::InOutput)
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  const int error = posix_spawnp(&id, command.at(0).c_str(), &actions, nullptr,
                                 pointersTo(command).data(), pointersTo(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  close(requests[1]);
  input = requests[0];
  output = ends[0];
  if (error) {
    close(input);
    close(output);
    throw std::system_error(error, std::generic_category(), "cannot run '" + command[0] + "'");
  }
}

Child::~Child() {
  close(input);
  close(output);
  if (id > 0) {
    kill(id, SIGKILL);
    wait();
  }
}

Child::Stop Child::read(std::string &text, int seconds, std::string_view marker) const {
  pollfd ready{output, POLLIN, 0};
  char buffer[4096];
  while (text.size() < longestListing && poll(&ready, 1, 1000 * seconds) > 0) {
    const ssize_t size = ::read(output, buffer, sizeof buffer);
    if (size <= 0)
      return Stop::End;
    text.append(buffer, size);
    if (!marker.empty() && text.ends_with('\n') && text.find(marker) != std::string::npos)
      return Stop::Marker;
  }
  return Stop::Stuck;
}

void Child::write(std::string_view bytes) const {
  send(input, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

void Child::endInput() const { shutdown(input, SHUT_WR); }

int Child::wait() {
  int status = 0;
  waitpid(std::exchange(id, 0), &status, 0);
  return status;
}

} // namespace selector
