// Names the frames of a host stack with llvm-symbolizer, as the sanitizers do.
#include "core/host_stack.h"
#include "core/short_names.h"
#include "support/subprocess.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <dlfcn.h>
#include <filesystem>
#include <link.h>
#include <map>
#include <mutex>
#include <sstream>
#include <unistd.h>

namespace emu {
namespace {

struct CodeAddress {
  std::filesystem::path binary;
  std::uintptr_t offset = 0;
  std::string exportedName; ///< For when there is no symbolizer.
};

std::optional<CodeAddress> findCode(std::uintptr_t returnAddress) {
  const std::uintptr_t call = returnAddress - 1;
  Dl_info info{};
  link_map *binary = nullptr;
  if (!dladdr1(reinterpret_cast<void *>(call), &info, reinterpret_cast<void **>(&binary),
               RTLD_DL_LINKMAP))
    return std::nullopt;
  std::error_code ignored;
  return CodeAddress{*binary->l_name ? binary->l_name
                                     : std::filesystem::read_symlink("/proc/self/exe", ignored),
                     call - binary->l_addr, info.dli_sname ? info.dli_sname : ""};
}

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

/// Reading its debug information would take longer than all the rest.
bool isCLibrary(const CodeAddress &code) {
  return startsWithAny(code.binary.filename().native(), {"libc.", "libpthread", "ld-linux"});
}

bool isLibraryFrame(const CodeAddress &code, const SourceFrame &frame) {
  return isCLibrary(code) ||
         startsWithAny(code.binary.filename().native(), {"libsycl", "libur_", "libpi_", "libumf",
                                                         "libze_", "libstdc++", "libgcc"}) ||
         isLibrarySource(frame.file) || frame.function == "_start" ||
         startsWithAny(shortFunctionName(frame.function), {"sycl::", "std::", "__gnu_cxx::"});
}

/// One line of JSON for each line of the question, or nothing.
std::string askSymbolizer(const std::string &question) try {
  // A bundle runs on another machine than the one that built it.
  const char *program = access(EMU_SYMBOLIZER, X_OK) == 0 ? EMU_SYMBOLIZER : "llvm-symbolizer";
  const MemoryFile input(question), output;
  Process({program, "--output-style=JSON", "--no-demangle"}, input.descriptor, output.descriptor)
      .finish();
  return output.content();
} catch (const std::system_error &) {
  return "";
}

SourceFrames framesAt(const CodeAddress &code, const std::string &answer) {
  SourceFrames frames;
  if (const auto json = nlohmann::json::parse(answer, nullptr, false); json.contains("Symbol"))
    for (const auto &symbol : json["Symbol"])
      frames.push_back({symbol.value("FunctionName", ""),
                        std::filesystem::path(symbol.value("FileName", "")).lexically_normal(),
                        symbol.value("Line", 0U), symbol.value("Column", 0U)});
  if (frames.empty())
    frames.push_back({code.exportedName});
  for (SourceFrame &frame : frames) {
    frame.isLibrary = isLibraryFrame(code, frame);
    if (frame.line == 0)
      frame.file = fmt::format("{}+{:#x}", code.binary.filename().native(), code.offset);
  }
  return frames;
}

} // namespace

SourceFrames symbolize(const HostStack &stack) {
  if (!stack)
    return {};
  static std::mutex lock;
  static auto &known = *new std::map<std::uintptr_t, SourceFrames>;
  const std::lock_guard guard(lock);

  const auto driver = findCode(reinterpret_cast<std::uintptr_t>(&symbolize) + 1)->binary;
  std::vector<std::pair<std::uintptr_t, CodeAddress>> unknown;
  std::string question;
  for (const std::uintptr_t address : *stack) {
    const auto code = known.try_emplace(address).second ? findCode(address) : std::nullopt;
    if (code && isCLibrary(*code)) {
      known[address] = framesAt(*code, "");
    } else if (code && code->binary != driver) {
      unknown.emplace_back(address, *code);
      question += fmt::format("\"{}\" {:#x}\n", code->binary.native(), code->offset);
    }
  }
  std::istringstream answers(unknown.empty() ? "" : askSymbolizer(question));
  for (const auto &[address, code] : unknown) {
    std::string answer;
    std::getline(answers, answer);
    known[address] = framesAt(code, answer);
  }

  SourceFrames frames;
  for (const std::uintptr_t address : *stack)
    std::ranges::copy(known[address], std::back_inserter(frames));
  return frames;
}

} // namespace emu
