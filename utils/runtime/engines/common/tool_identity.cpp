#include "engines/common/tool_identity.h"

#include <fmt/format.h>

#include <dlfcn.h>
#include <sys/stat.h>

namespace emu {

std::vector<std::filesystem::path> compilerTools() {
  // The driver is in lib/, and a unit test in bin/ itself.
  Dl_info self{};
  dladdr(reinterpret_cast<void *>(&compilerTools), &self);
  const std::filesystem::path programs =
      (std::filesystem::path(self.dli_fname).parent_path() / "../bin").lexically_normal();
  return {programs / "sycl-emu-compile", programs / "sycl-emu-translate", EMU_TRANSLATOR_LIBRARY,
          EMU_TRANSLATOR_LLVM, EMU_LIBDEVICE};
}

std::string toolIdentity(const std::vector<std::filesystem::path> &tools, const Cache &cache) {
  const std::string key = contentHash("the tools that last used this cache");
  const std::string last = cache.find(key).value_or("");
  if (std::error_code ignored; !std::filesystem::exists(tools.front(), ignored))
    return last;
  // Hashing their 300 MB would take longer than most programs run.
  std::string identity;
  for (const std::filesystem::path &tool : tools) {
    struct stat file{};
    stat(tool.c_str(), &file);
    identity += fmt::format("{} {} {}.{}\n", file.st_ino, file.st_size, file.st_mtim.tv_sec,
                            file.st_mtim.tv_nsec);
  }
  if (identity != last)
    cache.store(key, identity);
  return identity;
}

} // namespace emu
