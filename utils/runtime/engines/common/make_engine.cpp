#include "engines/make_engine.h"

#include "engines/engines.h"
#include "settings/settings.h"

namespace emu {

std::unique_ptr<Engine> makeEngine() {
  return settings().cuda ? makeCudaEngine(settings().checks) : makeCpuEngine(settings().checks);
}

} // namespace emu
