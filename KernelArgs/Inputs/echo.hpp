// Passes a value of seeded bytes to a kernel, which copies it back for comparison.
#pragma once

#include <suite/device.hpp>
#include <suite/random.hpp>

#include <cstring>

/// Sets every bit of the given members. A `Mark` function does so for all of a type but its
/// padding.
template <typename... Members> void mark(Members &...members) {
  (std::memset(static_cast<void *>(&members), 0xff, sizeof members), ...);
}

template <typename T> using Mark = void (*)(T &);

/// No byte is zero, so a byte that is lost never passes for one that arrived.
inline void fillWithSeededBytes(void *object, std::size_t size) {
  suite::Random random(suite::seed() + size);
  for (std::size_t i = 0; i < size; ++i)
    static_cast<unsigned char *>(object)[i] = 1 + random.below(255);
}

/// What a kernel saw of its parameter.
template <typename T> struct Echo {
  T value;
  std::uint64_t size, alignment, misalignment;
  std::uint32_t next;

  /// Byte by byte, since the device's idea of T is what is under test.
  void record(const T &parameter, std::uint32_t nextParameter) {
    for (std::size_t i = 0; i < sizeof(T); ++i)
      reinterpret_cast<unsigned char *>(&value)[i] =
          reinterpret_cast<const unsigned char *>(&parameter)[i];
    // Through a volatile, or the compiler would assume the answer.
    const volatile auto address = reinterpret_cast<std::uintptr_t>(&parameter);
    misalignment = address % alignof(T);
    size = sizeof(T);
    alignment = alignof(T);
    next = nextParameter;
  }
};

/// Passed after the value, to show whether the value displaced it.
constexpr std::uint32_t nextParameter = 0xa1b2c3d4;

struct ByLambda {
  static constexpr const char *name = "lambda";
  template <typename T> static void launch(const T &value, Echo<T> *echo) {
    suite::queue().single_task([echo, value, next = nextParameter] { echo->record(value, next); });
  }
};

struct ByFunctor {
  static constexpr const char *name = "functor";
  template <typename T> struct Functor {
    char misalignsValue;
    T value;
    std::uint32_t next;
    Echo<T> *echo;
    void operator()() const { echo->record(value, next); }
  };
  template <typename T> static void launch(const T &value, Echo<T> *echo) {
    suite::queue().single_task(Functor<T>{1, value, nextParameter, echo});
  }
};

inline void compareMarkedBytes(suite::Case &c, const void *actual, const void *expected,
                               const void *marks, std::size_t size) {
  const auto at = [&](const void *object, std::size_t i) {
    return suite::Bits{std::uint64_t(static_cast<const unsigned char *>(object)[i] &
                                     static_cast<const unsigned char *>(marks)[i])};
  };
  for (std::size_t i = 0; i < size; ++i)
    c.equal("byte " + std::to_string(i), at(actual, i), at(expected, i));
}

template <typename Route, typename T> void checkEcho(suite::Case &c, Mark<T> markMembers) {
  T value, marks;
  fillWithSeededBytes(&value, sizeof value);
  std::memset(static_cast<void *>(&marks), 0, sizeof marks);
  markMembers(marks);

  const suite::Usm<Echo<T>> echo(1);
  std::memset(static_cast<void *>(echo.get()), 0, sizeof(Echo<T>));
  Route::launch(value, echo.get());
  suite::queue().wait_and_throw();

  compareMarkedBytes(c, &echo[0].value, &value, &marks, sizeof value);
  c.equal("size", echo[0].size, sizeof(T));
  c.equal("alignment", echo[0].alignment, alignof(T));
  c.equal("address modulo alignment", echo[0].misalignment, 0);
  c.equal("the next parameter", suite::Bits{echo[0].next}, suite::Bits{nextParameter});
}

/// One case a route. By default every byte must arrive.
template <typename T, typename... Routes>
void echoBy(suite::Cases &cases, const std::string &name, Mark<T> markMembers = mark<T>) {
  (cases.run(name + "/" + Routes::name, [&](suite::Case &c) { checkEcho<Routes>(c, markMembers); }),
   ...);
}

template <typename T>
void echo(suite::Cases &cases, const std::string &name, Mark<T> markMembers = mark<T>) {
  echoBy<T, ByLambda, ByFunctor>(cases, name, markMembers);
}
