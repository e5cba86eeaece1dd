#include "selector/compare/program.h"

#include <sys/wait.h>

#include <sstream>

namespace selector {

Answer answerOf(std::string listing, int status) {
  using enum Answer::Kind;
  return {WIFSIGNALED(status) ? Crashes : status ? Refuses : Lists, std::move(listing)};
}

Answer ask(const Command &command, const std::optional<std::string> &selector, int seconds) {
  std::vector<std::string> variables;
  if (selector)
    variables.push_back(std::string(selectorAssignment) + *selector);
  Child child(command, variables, selector ? Child::Errors::Dropped : Child::Errors::Shown);
  child.endInput();
  std::string listing;
  if (child.read(listing, seconds) == Child::Stop::Stuck)
    return {Answer::Kind::Hangs, listing};
  return answerOf(listing, child.wait());
}

std::string librariesOf(const Command &command, int seconds) {
  const Child child(command, {"LD_DEBUG=libs"}, Child::Errors::InOutput);
  child.endInput();
  std::string log, libraries;
  child.read(log, seconds);
  constexpr std::string_view start = "calling init: ";
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);)
    if (const std::size_t at = line.find(start); at != std::string::npos)
      libraries += line.substr(at + start.size()) + ':';
  return libraries;
}

} // namespace selector
