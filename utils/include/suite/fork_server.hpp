// Lets `sycl-selector compare` try many selectors on one start of a program: call serveSelectors()
// first in main. It returns in a new process for each selector, with the libraries that the program
// needs loaded, but never called.
#pragma once

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace suite {

/// Set where a server is wanted, to the libraries that it should load, each followed by a colon.
/// The selectors come on standard input, each followed by a zero byte.
constexpr const char *serverVariable = "SYCL_SELECTOR_SERVER";
/// Follows the output of each child, and is followed by its wait status and a newline. The server
/// also says it once, with status 0, when it is ready.
constexpr std::string_view endOfAnswer = "\x1e"
                                         "status ";

inline void serveSelectors() {
  const char *const libraries = std::getenv(serverVariable);
  if (!libraries)
    return;
  std::string names = libraries;
  for (std::size_t end = 0; (end = names.find(':')) != std::string::npos; names.erase(0, end + 1))
    dlopen(names.substr(0, end).c_str(), RTLD_NOW);
  char *selector = nullptr;
  std::size_t room = 0;
  for (int status = 0;;) {
    dprintf(STDOUT_FILENO, "%.*s%d\n", int(endOfAnswer.size()), endOfAnswer.data(), status);
    if (getdelim(&selector, &room, '\0', stdin) < 0)
      _exit(0);
    const pid_t child = fork();
    if (child == 0)
      break;
    if (child < 0 || waitpid(child, &status, 0) < 0)
      _exit(1);
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setenv("ONEAPI_DEVICE_SELECTOR", selector, 1);
  std::free(selector);
}

} // namespace suite
