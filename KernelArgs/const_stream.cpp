// A stream is a legal kernel parameter, and all its output operators take it as const (SYCL 2020,
// 4.12.4 "Rules for parameter passing to kernels" and 4.16 "Stream class").
//
// RUN: %clangxx -fsycl -fsycl-device-only -fsyntax-only %{suite-include} %s

#include <suite/device.hpp>

#include <sycl/stream.hpp>

void print(sycl::handler &handler) {
  const sycl::stream out(1024, 128, handler);
  handler.single_task([=] { out << 1; });
}
