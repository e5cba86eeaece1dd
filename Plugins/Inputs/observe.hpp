// Runs a program under the tracer in a process of its own. The adapters read their settings once,
// and release most handles only after main has returned. The test itself never starts the runtime.
#pragma once

#include "tracer.hpp"

#include <suite/cases.hpp>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <functional>
#include <system_error>
#include <thread>
#include <utility>

using Environment = std::vector<std::pair<std::string, std::string>>;

/// For checks inside the program: what it throws fails the case.
inline void require(bool holds, const std::string &claim) {
  if (!holds)
    throw std::runtime_error("not " + claim);
}

inline const Trace &observe(const Environment &environment,
                            const std::function<void(Trace &)> &program) {
  void *memory = mmap(nullptr, sizeof(Trace), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  const pid_t child = memory == MAP_FAILED ? -1 : fork();
  if (child < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  Trace &trace = *static_cast<Trace *>(memory);
  if (child > 0) {
    trace.status = -1;
    waitpid(child, &trace.status, 0);
    return trace;
  }
  for (const auto &[name, value] : environment)
    setenv(name.c_str(), value.c_str(), 1);
  // The tracing layer ignores a thread whose thread-local objects are gone, as they are in exit.
  // So the thread that runs the shutdown must not have called Level Zero before.
  std::thread([&] {
    try {
      tracer::start(trace);
      program(trace);
    } catch (const std::exception &error) {
      std::snprintf(trace.exception, sizeof trace.exception, "%s", error.what());
    }
  }).join();
  std::exit(0);
}

/// Fails the case if the program threw, crashed or got a finding.
inline bool endedWell(suite::Case &c, const Trace &trace) {
  if (trace.exception[0])
    return c.fail(trace.exception);
  if (WIFSIGNALED(trace.status))
    return c.fail(std::string("the program died: ") + strsignal(WTERMSIG(trace.status)));
  return c.equal("the program's exit status", WEXITSTATUS(trace.status), 0);
}

/// A case that runs the program, and then `examine(Case &, const Trace &)`.
template <typename Examine>
void runObserved(suite::Cases &cases, const std::string &name, const Environment &environment,
                 const std::function<void(Trace &)> &program, Examine examine) {
  cases.run(name, [&](suite::Case &c) {
    if (const Trace &trace = observe(environment, program); endedWell(c, trace))
      examine(c, trace);
  });
}

/// A case whose program makes all its checks itself.
inline void runObserved(suite::Cases &cases, const std::string &name,
                        const Environment &environment,
                        const std::function<void(Trace &)> &program) {
  runObserved(cases, name, environment, program, [](suite::Case &, const Trace &) {});
}

/// Settings of the first adapter. The second has only immediate lists, and ignores them.
inline const Environment immediateLists = {{"UR_L0_USE_IMMEDIATE_COMMANDLISTS", "1"}};
inline const Environment regularLists = {{"UR_L0_USE_IMMEDIATE_COMMANDLISTS", "0"}};
inline const std::pair<std::string, Environment> listKinds[] = {{"immediate", immediateLists},
                                                                {"regular", regularLists}};
