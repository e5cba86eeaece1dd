// The other end of suite/fork_server.hpp.
#pragma once

#include "selector/compare/program.h"

namespace selector {

class Server {
public:
  Server(Command command, std::string libraries, int seconds)
      : command(std::move(command)), libraries(std::move(libraries)), seconds(seconds) {}

  /// A program that is no fork server is started for each selector.
  Answer ask(const std::string &selector);

private:
  void start();

  Command command;
  std::string libraries;
  int seconds;
  bool serves = true;
  std::optional<Child> child;
};

} // namespace selector
