#include "compiler/ptx/stages.h"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace emu {

void linkLibdevice(Kernel &kernel) {
  Module &module = kernel.module;
  const auto needed = find_if(
      module, [](const Function &function) { return function.getName().starts_with("__nv_"); });
  if (needed == module.end())
    return;
  SMDiagnostic problem;
  std::unique_ptr<Module> library =
      getLazyIRFileModule(EMU_LIBDEVICE, problem, module.getContext());
  if (!library)
    throw std::runtime_error(("the math function " + needed->getName() +
                              " needs CUDA's libdevice.10.bc, which was not " +
                              "found: set SYCL_EMU_LIBDEVICE in CMake")
                                 .str());
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded);
  for (GlobalValue &value : module.global_values())
    if (&value != kernel.body && !value.isDeclaration())
      value.setLinkage(GlobalValue::InternalLinkage);
}

} // namespace emu
