// The table of Sysman's entry points.
#pragma once

#include <level_zero/zes_ddi.h>

namespace emu {

const zes_dditable_t &sysmanDispatch();

} // namespace emu
