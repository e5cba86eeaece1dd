// Non-uniform groups work in a debug build, whether a sub-group runs as one vector or by meetings.
//
// REQUIRES: reference-runtime && !level_zero_v2_adapter
// RUN: %{build} -O0 -o %t.out
// RUN: %{run} %t.out

#include "../../../../../../SYCL/non_uniform_groups.cpp"
