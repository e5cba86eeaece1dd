#include "compiler/module/translate.h"

#include "compiler/backend.h"
#include "compiler/kernel.h"
#include "support/subprocess.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace emu {
namespace {

std::string translatorProgram() {
  const std::string self = sys::fs::getMainExecutable(nullptr, nullptr);
  return (sys::path::parent_path(self) + "/sycl-emu-translate").str();
}

std::unique_ptr<Module> translateOne(std::string_view spirv, LLVMContext &context) {
  const MemoryFile input(spirv), output;
  Process translator({translatorProgram()}, input.descriptor, output.descriptor);
  // Some damaged modules make it loop or allocate without end. Sound ones need far less than this.
  translator.limit(2 + spirv.size() / 50'000, (1ULL << 30) + 1000 * spirv.size());
  if (const std::optional<std::string> problem = translator.finish()) {
    if (const StringRef rest = StringRef(*problem).split("unknown extension '").second;
        !rest.empty())
      throw Unsupported("the SPIR-V extension " + rest.split('\'').first);
    throw std::runtime_error("the SPIR-V module could not be read: " + *problem);
  }
  const std::string bitcode = output.content();
  Expected<std::unique_ptr<Module>> module = parseBitcodeFile({bitcode, "module"}, context);
  if (!module)
    throw std::runtime_error("the SPIR-V module is invalid: " + toString(module.takeError()));
  if ((*module)->getTargetTriple().getArch() != Triple::spir64)
    throw std::runtime_error("the SPIR-V module does not use 64-bit addresses");
  verify(**module, "in the SPIR-V module");
  return std::move(*module);
}

} // namespace

std::unique_ptr<Module> translate(std::string_view spirv, ArrayRef<std::uint64_t> moduleSizes,
                                  LLVMContext &context) {
  std::unique_ptr<Module> linked;
  for (const std::uint64_t size : moduleSizes) {
    std::unique_ptr<Module> module = translateOne(spirv.substr(0, size), context);
    spirv.remove_prefix(size);
    if (!linked) {
      linked = std::move(module);
      continue;
    }
    // DPC++ copies a function into each module that needs it, and exports every copy.
    for (GlobalValue &value : module->global_values())
      if (const GlobalValue *twin = linked->getNamedValue(value.getName());
          twin && !twin->isDeclaration() && !value.isDeclaration() && value.hasExternalLinkage())
        value.setLinkage(GlobalValue::WeakAnyLinkage);
    if (Linker::linkModules(*linked, std::move(module)))
      throw std::runtime_error("the modules could not be linked");
  }
  if (!linked)
    throw std::runtime_error("there is no module to build");
  return linked;
}

} // namespace emu
