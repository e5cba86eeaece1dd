// A fork server that does what its selector says.
#include "suite/fork_server.hpp"

int main() {
  const pid_t first = getpid();
  suite::serveSelectors();
  const std::string selector = std::getenv("ONEAPI_DEVICE_SELECTOR");
  if (selector == "crash")
    std::raise(SIGKILL);
  if (selector == "hang")
    pause();
  std::printf("%s %s\n", getpid() == first ? "started" : "forked", selector.c_str());
  return selector == "refuse";
}
