// What a program of one case needs of the suite's headers. Each replaces the declaration of its name.

std::uint64_t seed() { return @SEED@; }

bool full() { return @FULL@; }

struct Bits {
  std::uint64_t value;
  operator std::uint64_t() const { return value; }
};

template <typename T> std::string show(T x) { return (std::ostringstream() << +x).str(); }

struct Case {
  int failed = 0;
  bool fail(std::string message) { return !(failed = std::puts(message.c_str())); }
  bool check(std::string claim, bool holds) { return holds || fail("not " + claim); }
  template <typename T, typename U> bool equal(std::string what, T got, U wanted) {
    return got == T(wanted) || fail(what + ": got " + show(got) + ", expected " + show(T(wanted)));
  }
  template <typename T, typename F>
  bool each(std::string what, const T *got, size_t count, F wanted, std::string unit = "index") {
    for (size_t i = 0; i < count; ++i)
      equal(what + ", " + unit + " " + std::to_string(i), got[i], wanted(i));
    return !failed;
  }
  bool sameBytes(std::string what, const void *got, const void *wanted, size_t size) {
    for (size_t i = 0; i < size; ++i)
      equal(what + ", byte " + std::to_string(i), ((uint8_t *)got)[i], ((uint8_t *)wanted)[i]);
    return !failed;
  }
  void skip(std::string) {}
};

struct Cases {
  Case c;
  Cases(int, char **) {}
  template <typename Body> void run(std::string name, Body body) {
    if (name == @CASE@)
      body(c);
  }
  int finish() { return c.failed != 0; }
};

sycl::queue &queue() {
  static sycl::queue q{sycl::property::queue::in_order()};
  return q;
}
