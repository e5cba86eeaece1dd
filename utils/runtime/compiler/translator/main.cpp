// sycl-emu-translate: turns the SPIR-V on its standard input into LLVM bitcode on its output.
// conda-forge has Khronos's translator as a bare library, with neither its program nor its headers,
// so the little that is needed of it is declared here.
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>

#include <cstdint>
#include <dlfcn.h>
#include <iostream>
#include <map>
#include <sstream>
#include <unistd.h>
#include <unordered_map>

namespace llvm {
class LLVMContext;
class Module;
bool readSpirv(LLVMContext &context, std::istream &spirv, Module *&module, std::string &error);
} // namespace llvm

namespace SPIRV {

/// How the library's options begin, in release 22. Only the library ever makes one.
class TranslatorOpts {
public:
  void enableAllExtensions();

private:
  enum class Builtins : std::uint32_t { OpenCl12, OpenCl20, SpirvFriendly };

  [[maybe_unused]] std::uint32_t newestVersion;
  [[maybe_unused]] std::map<int, int> extensions;
  [[maybe_unused]] bool flags[2];
  [[maybe_unused]] std::unordered_map<int, int> specialisations;
  [[maybe_unused]] std::uint32_t instructionSet;
  Builtins builtins;
};

/// readSpirv calls this on its default options, and the dynamic linker sends it here. That is the
/// chance to ask for builtins under their SPIR-V names, as llvm-spirv's --spirv-target-env does.
void TranslatorOpts::enableAllExtensions() {
  void *original = dlsym(RTLD_NEXT, "_ZN5SPIRV14TranslatorOpts19enableAllExtensionsEv");
  reinterpret_cast<void (*)(TranslatorOpts *)>(original)(this);
  builtins = Builtins::SpirvFriendly;
}

} // namespace SPIRV

int main() {
  std::ios::sync_with_stdio(false);
  std::stringstream spirv;
  spirv << std::cin.rdbuf();
  llvm::Module *module = nullptr;
  std::string error;
  if (!readSpirv(*reinterpret_cast<llvm::LLVMContext *>(LLVMContextCreate()), spirv, module,
                 error)) {
    std::cerr << error << '\n';
    return 1;
  }
  _exit(LLVMWriteBitcodeToFD(reinterpret_cast<LLVMModuleRef>(module), STDOUT_FILENO,
                             /*ShouldClose=*/true, /*Unbuffered=*/false));
}
