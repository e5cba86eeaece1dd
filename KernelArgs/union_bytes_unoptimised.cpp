// The rule of union_bytes.cpp holds in a debug build, where no pass removes the copies that the
// compiler makes of a parameter.
//
// RUN: %{build} -O0 -g -D_GLIBCXX_NO_ASSERTIONS -o %t.out
// RUN: %{run} %t.out

#include "union_bytes.cpp"
