// Tells the harness which case is running, so that it can name the case of a crash, a hang or a
// finding, and can tell that a program stopped before its last case.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

#include <unistd.h>

namespace suite {

/// Appends "EVENT PID DETAIL" to the file that SYCL_SUITE_EVENTS names, if any.
inline void noteEvent(const char *event, const std::string &detail = "") {
  const char *path = std::getenv("SYCL_SUITE_EVENTS");
  if (std::FILE *file = path ? std::fopen(path, "ae") : nullptr) {
    std::fprintf(file, "%s %d %s\n", event, getpid(), detail.c_str());
    std::fclose(file);
  }
}

} // namespace suite
