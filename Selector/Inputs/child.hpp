// A runtime reads ONEAPI_DEVICE_SELECTOR once, so each question needs a process of its own. The
// parent must never start the runtime.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

using Environment = std::vector<std::pair<std::string, std::string>>;

constexpr const char *selectorVariable = "ONEAPI_DEVICE_SELECTOR";

/// What `ask` returns under `environment`, or "error" if it throws, or "crash" if it never returns.
inline std::string askChild(const Environment &environment, std::string (*ask)()) {
  int ends[2];
  const pid_t child = pipe(ends) == 0 ? fork() : -1;
  if (child < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) {
    // A runtime's own remarks are no part of the answer.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    unsetenv(selectorVariable);
    for (const auto &[name, value] : environment)
      setenv(name.c_str(), value.c_str(), 1);
    std::string answer;
    try {
      answer = ask();
    } catch (const std::exception &) {
      answer = "error";
    }
    _exit(dprintf(ends[1], "%s", answer.c_str()) < 0);
  }

  close(ends[1]);
  std::string answer;
  char buffer[4096];
  for (ssize_t size; (size = read(ends[0], buffer, sizeof buffer)) > 0;)
    answer.append(buffer, size);
  close(ends[0]);
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0 ? answer : "crash";
}
