// Without SPV_INTEL_usm_storage_classes, the device and host address spaces fold into
// CrossWorkgroup, so the program of usm_storage_classes.cpp runs on any SPIR-V device.
//
// REQUIRES: usm-address-spaces, spirv-usm-storage-classes, opencl || level_zero
// REQUIRES: aspect-usm_device_allocations, aspect-usm_host_allocations
// DEFINE: %{off} = -D__ENABLE_USM_ADDR_SPACE__ \
// DEFINE:   -Xspirv-translator --spirv-ext=-SPV_INTEL_usm_storage_classes
// RUN: %{build} %{off} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/usm_address_space_program.hpp"
