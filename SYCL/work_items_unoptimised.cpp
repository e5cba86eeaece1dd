// The rules of work_items.cpp hold in a debug build, where calls and stack slots reach the device.
//
// REQUIRES: aspect-usm_shared_allocations
// RUN: %{build} -O0 -Wno-deprecated-declarations -g -D_GLIBCXX_NO_ASSERTIONS -o %t.out
// RUN: %{run} %t.out

#include "work_items.cpp"
