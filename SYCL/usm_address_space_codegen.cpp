// In device code, the device and host address spaces are 5 and 6: types of their own, which survive
// in overloads and in kernel parameters. Without __ENABLE_USM_ADDR_SPACE__ both are the global
// space, 1 (sycl_ext_intel_usm_address_spaces; Clang's opencl_global_device attribute).
//
// REQUIRES: usm-address-spaces
// DEFINE: %{device-code} = %clangxx -fsycl -fsycl-device-only -fno-discard-value-names %{suite-include} %s
// RUN: %{device-code} -D__ENABLE_USM_ADDR_SPACE__ -fsycl-device-obj=spirv -o %t.on.spv \
// RUN:   -Xspirv-translator --spirv-ext=+SPV_INTEL_usm_storage_classes
// RUN: spirv-dis %t.on.spv | FileCheck %s --check-prefix=ON
// RUN: %{device-code} -fsycl-device-obj=spirv -o %t.off.spv \
// RUN:   -Xspirv-translator --spirv-ext=+SPV_INTEL_usm_storage_classes
// RUN: spirv-dis %t.off.spv | FileCheck %s --check-prefix=OFF --implicit-check-not='Only{{INTEL|ALTERA}}'

#include <suite/device.hpp>

#include <sycl/ext/intel/usm_pointers.hpp>

using Global = sycl::decorated_global_ptr<int>::pointer;
using Device = sycl::ext::intel::decorated_device_ptr<int>::pointer;
using Host = sycl::ext::intel::decorated_host_ptr<int>::pointer;

// ON-DAG: LinkageAttributes "_Z10overloadedPU3AS1i" Export
// OFF: LinkageAttributes "_Z10overloadedPU3AS1i" Export
SYCL_EXTERNAL int overloaded(Global p) { return *p + 1; }

#ifdef __ENABLE_USM_ADDR_SPACE__
// ON-DAG: LinkageAttributes "_Z10overloadedPU3AS5i" Export
SYCL_EXTERNAL int overloaded(Device p) { return *p + 5; }
// ON-DAG: LinkageAttributes "_Z10overloadedPU3AS6i" Export
SYCL_EXTERNAL int overloaded(Host p) { return *p + 6; }
#else
static_assert(std::is_same_v<Device, Global> && std::is_same_v<Host, Global>);
#endif

// ON: %_arg_device = OpFunctionParameter %_ptr_DeviceOnly{{INTEL|ALTERA}}_
// ON-NEXT: %_arg_host = OpFunctionParameter %_ptr_HostOnly{{INTEL|ALTERA}}_
// OFF: %_arg_device = OpFunctionParameter %_ptr_CrossWorkgroup_
// OFF-NEXT: %_arg_host = OpFunctionParameter %_ptr_CrossWorkgroup_
void captures(sycl::queue &queue, Device device, Host host) {
  queue.single_task<class Captures>([device, host] { *device = *host; });
}
