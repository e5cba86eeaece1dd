// Compiles a program's kernels for use elsewhere: in a bundle, or by the selftest.
#include "engines/common/cache.h"
#include "engines/cpu/cpu_program.h"

#include <fstream>
#include <sstream>

namespace emu {

/// Writes each kernel's PTX, or why it has none, for a machine with no GPU to assemble.
void CpuProgram::keepPtx(const std::string &folder) const {
  for (std::size_t kernel = 0; kernel < kernels().size(); ++kernel) {
    const Message<KernelCode> ptx = compile(kernel, {std::string(ptxTarget)});
    const std::string &refusal = ptx.header.unsupported;
    const std::string text =
        refusal.empty() ? ptx.payload : kernels()[kernel].name + ": " + refusal;
    std::ofstream(folder + "/" + contentHash(text) + (refusal.empty() ? ".ptx" : ".unsupported"))
        << text;
  }
}

/// Fills the cache with what a machine without the compiler needs: code that is free of faults,
/// and code for each fault in a comma-separated list.
void CpuProgram::precompile(const std::string &faults) {
  std::vector<Variant> variants;
  std::istringstream list(faults == "1" ? "," : "," + faults);
  for (std::string fault; std::getline(list, fault, ',');) {
    variants.push_back({std::string(ptxTarget), fault});
    for (const bool seeded : {false, true})
      variants.push_back(checkedVariant(portableTarget, fault, Checks{}, seeded));
  }
  const std::size_t count = variants.size() * kernels().size();
  std::atomic<std::size_t> next = 0;
  machine.pool.share(count, [&] {
    for (std::size_t i = next++; i < count; i = next++)
      compile(i / variants.size(), variants[i % variants.size()]);
  });
}

} // namespace emu
