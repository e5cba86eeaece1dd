; With SPV_INTEL_usm_storage_classes, the toolchain's translator maps address spaces 5 and 6 to
; DeviceOnlyINTEL and HostOnlyINTEL and back, and casts to and from the global space get the
; extension's two opcodes. Without it both become CrossWorkgroup, in a module that is still valid.
;
; REQUIRES: spirv-usm-storage-classes
; RUN: llvm-as %s -o %t.bc
; RUN: %{compiler-tools}/llvm-spirv --spirv-ext=+SPV_INTEL_usm_storage_classes %t.bc -o %t.on.spv
; RUN: spirv-dis %t.on.spv | FileCheck %s --check-prefix=ON
; RUN: %{compiler-tools}/llvm-spirv -r %t.on.spv -o %t.back.bc
; RUN: llvm-dis %t.back.bc -o - | FileCheck %s --check-prefix=BACK
; RUN: %{compiler-tools}/llvm-spirv %t.bc -o %t.off.spv
; RUN: spirv-val %t.off.spv
; RUN: spirv-dis %t.off.spv | FileCheck %s --check-prefix=OFF --implicit-check-not='{{INTEL|ALTERA}}' \
; RUN:   --implicit-check-not='OpTypePointer CrossWorkgroup'

target triple = "spir64-unknown-unknown"

; ON: OpCapability USMStorageClasses{{INTEL|ALTERA}}
; OFF: OpTypePointer CrossWorkgroup %uint

; ON: %from_device = OpFunctionParameter %_ptr_DeviceOnly{{INTEL|ALTERA}}_
; ON: %from_host = OpFunctionParameter %_ptr_HostOnly{{INTEL|ALTERA}}_
; ON: %widened_device = OpPtrCastToCrossWorkgroup{{INTEL|ALTERA}} %_ptr_CrossWorkgroup_{{.*}} %from_device
; ON: %widened_host = OpPtrCastToCrossWorkgroup{{INTEL|ALTERA}} %_ptr_CrossWorkgroup_{{.*}} %from_host
; OFF: %widen = OpFunction
; OFF-COUNT-2: OpFunctionParameter %_ptr_CrossWorkgroup_uint
; BACK: @widen(ptr addrspace(5) %from_device, ptr addrspace(6) %from_host)
; BACK: addrspacecast ptr addrspace(5) %from_device to ptr addrspace(1)
; BACK: addrspacecast ptr addrspace(6) %from_host to ptr addrspace(1)
define spir_kernel void @widen(ptr addrspace(5) %from_device, ptr addrspace(6) %from_host) {
  %widened_device = addrspacecast ptr addrspace(5) %from_device to ptr addrspace(1)
  %widened_host = addrspacecast ptr addrspace(6) %from_host to ptr addrspace(1)
  %value = load i32, ptr addrspace(1) %widened_host, align 4
  store i32 %value, ptr addrspace(1) %widened_device, align 4
  ret void
}

; ON: %to_device = OpCrossWorkgroupCastToPtr{{INTEL|ALTERA}} %_ptr_DeviceOnly{{INTEL|ALTERA}}_{{.*}} %a
; ON: %to_host = OpCrossWorkgroupCastToPtr{{INTEL|ALTERA}} %_ptr_HostOnly{{INTEL|ALTERA}}_{{.*}} %b
; BACK: @narrow(ptr addrspace(1) %a, ptr addrspace(1) %b)
; BACK: addrspacecast ptr addrspace(1) %a to ptr addrspace(5)
; BACK: addrspacecast ptr addrspace(1) %b to ptr addrspace(6)
define spir_kernel void @narrow(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %to_device = addrspacecast ptr addrspace(1) %a to ptr addrspace(5)
  %to_host = addrspacecast ptr addrspace(1) %b to ptr addrspace(6)
  %value = load i32, ptr addrspace(6) %to_host, align 4
  store i32 %value, ptr addrspace(5) %to_device, align 4
  ret void
}
