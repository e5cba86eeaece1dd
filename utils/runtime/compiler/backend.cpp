#include "compiler/backend.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>

using namespace llvm;

namespace emu {
namespace {

/// Each is made once, since that takes as long as compiling a small kernel.
TargetMachine *machineFor(const Triple &triple, const std::string &processor, StringRef features,
                          CodeGenOptLevel level) {
  static std::map<std::pair<std::string, CodeGenOptLevel>, std::unique_ptr<TargetMachine>> machines;
  std::unique_ptr<TargetMachine> &machine = machines[{processor, level}];
  if (std::string error; !machine)
    machine.reset(
        TargetRegistry::lookupTarget(triple, error)
            ->createTargetMachine(triple, processor, features, {}, Reloc::PIC_, {}, level));
  return machine.get();
}

} // namespace

Backend::Backend(const Variant &variant) {
  if (variant.target == ptxTarget) {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    // The oldest generation in which the threads of a warp can wait on one another.
    machine = machineFor(Triple("nvptx64-nvidia-cuda"), "sm_70", "+ptx70", CodeGenOptLevel::Less);
    return;
  }
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  machine = machineFor(Triple("x86_64-unknown-linux-gnu"), variant.target, "",
                       variant.optimised ? CodeGenOptLevel::Default : CodeGenOptLevel::None);
}

void Backend::adopt(Module &module) const {
  module.setTargetTriple(machine->getTargetTriple());
  // To NVPTX, address space 6 is tensor memory with 32-bit pointers. In SPIR-V it is host USM.
  module.setDataLayout(
      Regex("-p6:32:32").sub("", machine->createDataLayout().getStringRepresentation()));
}

void Backend::run(Module &module, StringRef pipeline) const {
  runPasses(module, [&](PassBuilder &builder, ModulePassManager &passes) {
    cantFail(builder.parsePassPipeline(passes, pipeline));
  });
}

void Backend::scalarise(Function &function) const {
  runPasses(*function.getParent(), [](PassBuilder &, ModulePassManager &passes) {
    passes.addPass(createModuleToFunctionPassAdaptor(ScalarizerPass({.ScalarizeLoadStore = true})));
  });
}

void Backend::runPasses(Module &module,
                        function_ref<void(PassBuilder &, ModulePassManager &)> addPasses) const {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder(machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  ModulePassManager passes;
  addPasses(builder, passes);
  passes.run(module, modules);
}

std::string Backend::emit(Module &module) const {
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  legacy::PassManager passes;
  const bool ptx = machine->getTargetTriple().isNVPTX();
  machine->addPassesToEmitFile(passes, stream, nullptr,
                               ptx ? CodeGenFileType::AssemblyFile : CodeGenFileType::ObjectFile);
  passes.run(module);
  return std::string(bytes);
}

void verify(const Module &module, StringRef stage) {
  std::string problems;
  raw_string_ostream stream(problems);
  bool brokenDebugInfo = false;
  if (verifyModule(module, &stream, &brokenDebugInfo))
    throw std::runtime_error(("invalid IR " + stage + ": " + problems.substr(0, 2000)).str());
}

} // namespace emu
