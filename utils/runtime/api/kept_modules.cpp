#include "api/kept_modules.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace emu {

void keepModule(std::span<const ModuleSource> sources, const char *options) {
  const char *top = std::getenv("SYCL_EMU_KEEP_MODULES");
  if (!top)
    return;
  std::vector<std::string_view> contents = {options ? options : ""};
  for (const auto &[code, constants] : sources)
    contents.emplace_back(reinterpret_cast<const char *>(code.data()), code.size());
  std::size_t hash = 0;
  for (const std::string_view content : contents)
    hash = hash * 31 + std::hash<std::string_view>()(content);
  const auto folder = std::filesystem::path(top) / std::to_string(hash);
  if (!std::filesystem::create_directories(folder))
    return;
  for (std::size_t i = 0; i < contents.size(); ++i) {
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(folder / (i ? std::to_string(i - 1) + ".spv" : "options"), std::ios::binary);
    file << contents[i] << std::flush;
  }
}

} // namespace emu
