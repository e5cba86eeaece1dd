// Lets a kernel check many small expressions. The host compares them, and names the line of each.
#pragma once

#include <suite/device.hpp>

class Observations {
public:
  void equal(long actual, long expected, int line = __builtin_LINE()) {
    entries[count++] = {actual, expected, line};
  }

  void verify(suite::Case &c) const {
    for (int i = 0; i < count; ++i)
      c.equal("line " + std::to_string(entries[i].line), entries[i].actual, entries[i].expected);
  }

private:
  struct Entry {
    long actual, expected;
    int line;
  };
  Entry entries[128];
  int count = 0;
};
