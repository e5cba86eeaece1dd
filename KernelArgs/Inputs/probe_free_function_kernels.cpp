// Compiles only if the toolchain has templated free function kernels.
#include "by_set_arg.hpp"

void probe(Echo<int> *echo) { BySetArg::launch(1, echo); }
