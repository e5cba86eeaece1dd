// A union is passed whole, as one by-value parameter. Splitting it into its members, as is done for
// a struct that holds an accessor, would make them overwrite one another. The device code and the
// integration header, which tells the runtime what to pass, must agree on this.
//
// RUN: %clangxx -fsycl -fsycl-device-only -fsycl-device-obj=spirv -fno-discard-value-names \
// RUN:   -Xclang -fsycl-int-header=%t.h %{suite-include} %s -o %t.spv && spirv-dis %t.spv -o %t.text
// RUN: FileCheck %s --check-prefix=DEVICE --input-file=%t.text
// RUN: FileCheck %s --check-prefix=HEADER --input-file=%t.h

#include <suite/device.hpp>

union Mixed {
  char bytes[20];
  float real;
  int *pointer;
};

struct BesideAccessor {
  Mixed mixed;
  sycl::accessor<float> result;
};

void kernels(sycl::handler &handler, Mixed alone, Mixed (&array)[3], BesideAccessor beside) {
  // DEVICE-LABEL: Alone = OpFunction
  // DEVICE-NEXT: %_arg_alone = OpFunctionParameter %_ptr_Function_union_Mixed
  // DEVICE-NEXT: OpLabel
  // HEADER-LABEL: //--- {{.*}}Alone
  // HEADER-NEXT: kind_std_layout, 24, 0 }
  // HEADER-EMPTY:
  handler.single_task<class Alone>([alone] { *alone.pointer = 1; });

  // DEVICE-LABEL: InArray = OpFunction
  // DEVICE-NEXT: %_arg_array = OpFunctionParameter %_ptr_Function_
  // DEVICE-NEXT: OpLabel
  // HEADER-LABEL: //--- {{.*}}InArray
  // HEADER-NEXT: kind_std_layout, 72, 0 }
  // HEADER-EMPTY:
  handler.single_task<class InArray>([array] { *array[2].pointer = 1; });

  // DEVICE-LABEL: InSplitStruct = OpFunction
  // DEVICE-NEXT: %_arg_mixed = OpFunctionParameter %_ptr_Function_union_Mixed
  // DEVICE-NEXT: %_arg_result = OpFunctionParameter
  // HEADER-LABEL: //--- {{.*}}InSplitStruct
  // HEADER-NEXT: kind_std_layout, 24, 0 }
  // HEADER-NEXT: kind_accessor, {{[0-9]+}}, 24 }
  // HEADER-EMPTY:
  handler.single_task<class InSplitStruct>([beside] { beside.result[0] = beside.mixed.real; });
}
