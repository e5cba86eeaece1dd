// The device and host address spaces are disjoint parts of the global one. A pointer into either
// converts to a global or generic pointer; the way back needs a cast; and no cast leads from one to
// the other, or to local memory (Clang's opencl_global_device and opencl_global_host attributes).
//
// REQUIRES: usm-address-spaces
// RUN: %clangxx -fsycl -fsycl-device-only -fsyntax-only -Xclang -verify %s

using Global = __attribute__((opencl_global)) int *;
using Device = __attribute__((opencl_global_device)) int *;
using Host = __attribute__((opencl_global_host)) int *;
using Local = __attribute__((opencl_local)) int *;

void allowed(Global global, Device device, Host host, int *generic) {
  global = device;
  global = host;
  generic = device;
  generic = host;
  device = (Device)global;
  host = (Host)global;
}

void refused(Global global, Device device, Host host, Local local) {
  device = global;       // expected-error {{changes address space of pointer}}
  host = global;         // expected-error {{changes address space of pointer}}
  host = device;         // expected-error {{changes address space of pointer}}
  device = host;         // expected-error {{changes address space of pointer}}
  local = device;        // expected-error {{changes address space of pointer}}
  host = (Host)device;   // expected-error {{converts between mismatching address spaces}}
  device = (Device)host; // expected-error {{converts between mismatching address spaces}}
  local = (Local)device; // expected-error {{converts between mismatching address spaces}}
  host = (Host)local;    // expected-error {{converts between mismatching address spaces}}
}
