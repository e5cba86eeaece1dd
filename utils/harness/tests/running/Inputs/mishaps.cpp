// Three cases. The variables FIRST, SECOND and THIRD each name a mishap for one of them.
#include <suite/cases.hpp>

#include <cassert>
#include <stdexcept>

#include <sys/wait.h>

int *volatile nowhere = nullptr;
void (*volatile nothing)() = nullptr;

[[gnu::noinline]] void storeToNull() { *nowhere = 1; }
[[gnu::noinline]] int loadFromNull() { return *nowhere; }
[[gnu::noinline]] void callNull() { nothing(); }
// NOLINTNEXTLINE(misc-no-recursion)
[[gnu::noinline]] int overflow(int depth) { return nowhere ? 0 : overflow(depth + 1) + 1; }

void suffer(const std::string &mishap, suite::Case &c) {
  if (mishap == "store")
    storeToNull();
  if (mishap == "load")
    c.equal("value", loadFromNull(), 0);
  if (mishap == "call")
    callNull();
  if (mishap == "overflow")
    c.equal("depth", overflow(0), 0);
  if (mishap == "exit")
    std::exit(0);
  if (mishap == "hang")
    pause();
  if (mishap == "throw")
    throw 1;
  assert(mishap != "assert");
  if (mishap == "child" && fork() == 0)
    storeToNull();
  if (int status = 0; wait(&status) > 0)
    c.equal("the child's status", status, 0);
  for (int lane = 0; lane < 100 && mishap.rfind("lanes", 0) == 0; ++lane)
    c.equal("lane " + std::to_string(lane), lane, -1);
  c.check("the tail intact", mishap != "lanes+tail");
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  for (const char *name : {"FIRST", "SECOND", "THIRD"})
    cases.run(name, [&](suite::Case &c) { suffer(suite::environment(name), c); });
  return cases.finish();
}
