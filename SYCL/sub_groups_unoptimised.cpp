// The rules of sub_groups.cpp hold in a debug build, where collectives lie in called functions.
//
// REQUIRES: aspect-usm_shared_allocations
// RUN: %{build} -O0 -g -D_GLIBCXX_NO_ASSERTIONS -fsycl-device-code-split=per_kernel -o %t.out
// RUN: %{run} %t.out

#include "sub_groups.cpp"
