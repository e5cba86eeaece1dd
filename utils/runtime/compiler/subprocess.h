// Runs a program on bytes in memory.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace emu {

struct ProcessResult {
  bool succeeded = false;
  std::string output;
  std::string errors; ///< Includes why it could not start, or the signal that ended it.
};

/// The program sees only PATH and CUDA_HOME: the libraries and sanitizers that the environment
/// names belong to the toolchain under test.
ProcessResult runProcess(std::vector<std::string> command, std::string_view input);

} // namespace emu
