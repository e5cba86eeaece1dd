#include "selector/compare/server.h"

#include "suite/fork_server.hpp"

namespace selector {

void Server::start() {
  child.emplace(command, std::vector{suite::serverVariable + ('=' + libraries)},
                Child::Errors::Dropped);
  std::string greeting;
  serves = child->read(greeting, seconds, suite::endOfAnswer) == Child::Stop::Marker;
}

Answer Server::ask(const std::string &selector) {
  if (serves && !child)
    start();
  if (!serves || !child)
    return selector::ask(command, selector, seconds);
  child->write({selector.c_str(), selector.size() + 1});
  std::string text;
  const Child::Stop stop = child->read(text, seconds, suite::endOfAnswer);
  if (stop != Child::Stop::Marker) {
    child.reset();
    return {stop == Child::Stop::Stuck ? Answer::Kind::Hangs : Answer::Kind::Crashes, text};
  }
  const std::size_t end = text.rfind(suite::endOfAnswer);
  return answerOf(text.substr(0, end), std::stoi(text.substr(end + suite::endOfAnswer.size())));
}

} // namespace selector
