// A program that is being asked about selectors.
#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

namespace selector {

using Command = std::vector<std::string>;

inline constexpr std::string_view selectorAssignment = "ONEAPI_DEVICE_SELECTOR=";

/// It is killed if it outlives this object.
class Child {
public:
  enum class Errors { Shown, Dropped, InOutput };
  /// Each of `variables` is NAME=VALUE. ONEAPI_DEVICE_SELECTOR is unset unless it is among them.
  Child(const Command &command, std::vector<std::string> variables, Errors errors);
  Child(const Child &) = delete;
  Child &operator=(const Child &) = delete;
  ~Child();

  enum class Stop { Marker, End, Stuck };
  /// Appends to `text` until the output ends, or a line with `marker` does.
  Stop read(std::string &text, int seconds, std::string_view marker = {}) const;
  void write(std::string_view bytes) const;
  void endInput() const;
  /// Returns the wait status.
  int wait();

private:
  pid_t id = 0;
  int input = -1, output = -1;
};

} // namespace selector
