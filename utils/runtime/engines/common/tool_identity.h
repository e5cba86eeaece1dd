// What compiled code depends on besides its source, for the keys of the cache.
#pragma once

#include "engines/common/cache.h"

#include <vector>

namespace emu {

/// The compiler, which holds LLVM, then the translator, its libraries and libdevice.
std::vector<std::filesystem::path> compilerTools();

/// Changes whenever one of the files is rewritten, replaced or removed. A bundle brings a cache and
/// no compiler: where the first file is missing, this is the identity that last used `cache`.
std::string toolIdentity(const std::vector<std::filesystem::path> &tools, const Cache &cache);

} // namespace emu
