// device_ptr and host_ptr point into address spaces of their own, inside the global one
// (sycl_ext_intel_usm_address_spaces). With SPV_INTEL_usm_storage_classes on, they reach SPIR-V as
// DeviceOnlyINTEL and HostOnlyINTEL, and that module runs. usm_storage_classes_off.cpp is the twin.
//
// REQUIRES: usm-address-spaces, spirv-usm-storage-classes, usm-storage-classes
// REQUIRES: aspect-usm_device_allocations, aspect-usm_host_allocations
// DEFINE: %{on} = -D__ENABLE_USM_ADDR_SPACE__ \
// DEFINE:   -Xspirv-translator --spirv-ext=+SPV_INTEL_usm_storage_classes
// RUN: %{build} %{on} -fsycl-device-only -fsycl-device-obj=spirv -o %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s
// RUN: %{build} %{on} -o %t.out
// RUN: %{run} %t.out

// CHECK: OpCapability USMStorageClasses{{INTEL|ALTERA}}
// CHECK-DAG: OpTypePointer DeviceOnly{{INTEL|ALTERA}}
// CHECK-DAG: OpTypePointer HostOnly{{INTEL|ALTERA}}

#include "Inputs/usm_address_space_program.hpp"
