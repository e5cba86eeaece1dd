// The runtime binds an accessor, sampler or stream to a kernel, and cannot know whether such a
// member of a union is the active one. So the union is no legal kernel parameter (SYCL 2020, 4.12.4
// "Rules for parameter passing to kernels"), however deep the member lies. The compiler must say
// so, and must not crash.
//
// RUN: %clangxx -fsycl -fsycl-device-only -fsyntax-only -ferror-limit=0 -w -Xclang -verify \
// RUN:   -Xclang -verify-ignore-unexpected=note %s

#include <sycl/sycl.hpp>

template <typename Member> union Holding {
  Holding(const Holding &) {}
  ~Holding() {}
  int number;
  // expected-error-re@+3 2 {{'sycl::accessor<int{{.*}}>' cannot be a data member of a union}}
  // expected-error@+2 2 {{'sycl::sampler' cannot be a data member of a union}}
  // expected-error@+1 2 {{'sycl::stream' cannot be a data member of a union}}
  Member member;
};

template <typename Member> struct Wrapping {
  // expected-error-re@+3 2 {{'sycl::accessor<int{{.*}}>' cannot be a data member of a union}}
  // expected-error@+2 2 {{'sycl::sampler' cannot be a data member of a union}}
  // expected-error@+1 2 {{'sycl::stream' cannot be a data member of a union}}
  Member member;
};

// Gets past the headers' own check, to the compiler's.
template <typename Member> struct sycl::is_device_copyable<Holding<Member>> : std::true_type {};

template <typename Parameter> void pass(sycl::handler &handler, const Parameter &parameter) {
  handler.single_task([parameter] {});
}

template <typename Special> void passInEveryPosition() {
  (void)pass<Holding<Special>>;
  (void)pass<Holding<Special[2]>>;
  (void)pass<Holding<Wrapping<Special>>>;
  (void)pass<Holding<Wrapping<Special[2]>[3]>>;
}

template void passInEveryPosition<sycl::accessor<int>>();
template void passInEveryPosition<sycl::sampler>();
template void passInEveryPosition<sycl::stream>();
