// A second translation unit for kernel_bundles.cpp.
#include <suite/device.hpp>

SYCL_EXTERNAL int tripleInOtherFile(int value) { return 3 * value; }
