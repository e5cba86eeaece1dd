// --trace: a line for each Level Zero call.
#pragma once

#include <level_zero/ze_api.h>

#include <initializer_list>
#include <string>
#include <vector>

namespace emu {

/// Needs the driver's lock.
class TracedCall {
public:
  struct Argument {
    const void *address;
    std::size_t bytes;
  };

  /// Reads the inputs, before the call can change them.
  TracedCall(const char *name, std::initializer_list<Argument> arguments);
  /// Reads the outputs, and prints the line.
  void finish(ze_result_t result);

private:
  void describeArguments(bool outputsAreSet);
  void print(const std::string &outcome) const;

  std::string name;
  std::vector<Argument> arguments;
  std::vector<std::string> texts;
};

} // namespace emu
