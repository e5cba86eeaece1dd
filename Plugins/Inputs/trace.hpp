// What a program did to Level Zero, from its first call to the end of its shutdown.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <vector>

/// A finished Level Zero call, or a note from the program.
struct Call {
  bool succeeded() const { return result == 0; }
  bool isLaunch() const {
    return std::string_view(name).find("AppendLaunch") != std::string_view::npos;
  }
  bool waitsFor(const void *event) const {
    return event && std::find(waits.begin(), waits.end(), event) != waits.end();
  }

  const char *name;
  std::uint32_t result = 0;
  const void *subject = nullptr; ///< What the call makes, uses or destroys.
  const void *owner = nullptr;   ///< What the subject is made from, or submitted to.
  std::uint64_t number = 0;      ///< A pool's size, an event's index, or a note's value.
  const void *signal = nullptr;
  std::array<const void *, 4> waits = {};
};

/// A structure that was passed to a call, as it stood before the call or after it.
struct Structure {
  const char *name; ///< Of its stype, such as "EVENT_POOL_DESC".
  const char *call;
  bool afterCall;
  std::uint32_t type, rightType;
  bool cyclic = false;
  std::size_t chainLength = 0;
  std::array<std::uint32_t, 8> chain = {}; ///< The stype of each link.
};

/// An array that any thread may append to, and that needs no construction.
template <typename T> class Log {
public:
  void add(const T &item) {
    const std::size_t index = count++;
    if (index >= capacity)
      std::abort();
    items[index] = item;
  }
  const T *begin() const { return items; }
  const T *end() const { return items + count; }

private:
  static constexpr std::size_t capacity = 1 << 18;
  std::atomic<std::size_t> count;
  T items[capacity];
};

/// Lies in zeroed memory that the program shares with the test.
struct Trace {
  void note(const char *name, std::uint64_t value = 0) {
    calls.add({name, 0, nullptr, nullptr, value});
  }
  void note(const char *name, const void *handle) { calls.add({name, 0, handle}); }

  /// The successful calls, or the notes, of one name.
  std::vector<const Call *> all(std::string_view name) const {
    return where([&](const Call &call) { return name == call.name; });
  }
  /// The successful launches, through whichever call.
  std::vector<const Call *> launches() const {
    return where([](const Call &call) { return call.isLaunch(); });
  }
  std::size_t count(std::string_view name) const { return all(name).size(); }
  /// Throws if there is none.
  const Call &first(std::string_view name) const { return *all(name).at(0); }

  Log<Call> calls;
  Log<Structure> structures;
  char exception[512]; ///< What the program threw, if anything.
  int status;          ///< As waitpid gives it.

private:
  template <typename Chosen> std::vector<const Call *> where(Chosen chosen) const {
    std::vector<const Call *> found;
    for (const Call &call : calls)
      if (call.succeeded() && chosen(call))
        found.push_back(&call);
    return found;
  }
};
