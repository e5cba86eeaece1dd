// The machine that the tests share.
#pragma once

#include "selector/machine.h"

inline const selector::Machine example = selector::readMachine(R"(
level_zero gpu card
  level_zero gpu tile
    level_zero gpu slice
    level_zero gpu slice
  level_zero gpu other tile
opencl cpu processor
  opencl cpu socket
opencl gpu card
level_zero gpu card of a second platform
cuda gpu card
)");
