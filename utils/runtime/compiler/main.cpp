// sycl-emu-compile: reads one Request from standard input and writes the answer to standard output.
// As a program of its own it keeps LLVM, and any crash on bad SPIR-V, out of the user's process.
#include "compiler/compile.h"
#include "compiler/esimd/table.h"
#include "compiler/module/describe.h"
#include "compiler/module/translate.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Support/MemoryBuffer.h>

#include <sys/resource.h>
#include <unistd.h>

namespace {

std::string answer(const emu::Message<emu::Request> &request, llvm::LLVMContext &context) {
  if (!request.header.kernel.empty())
    return emu::compileKernel(request.payload, request.header, context);
  const std::unique_ptr<llvm::Module> module =
      emu::translate(request.payload, request.header.moduleSizes, context);
  const emu::ModuleDescription description = emu::describe(*module);
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(*module, stream);
  return encode(description, bitcode);
}

} // namespace

int main(int argc, char **argv) {
  if (argc == 2 && llvm::StringRef(argv[1]) == "--list-intrinsics") {
    llvm::outs() << emu::esimdIntrinsicsPage();
    return 0;
  }
  if (argc > 1 || isatty(STDIN_FILENO)) {
    llvm::errs() << "usage: sycl-emu-compile --list-intrinsics\n"
                    "The reference runtime starts this program itself, to compile kernels.\n";
    return 2;
  }
  const rlimit noCore{};
  setrlimit(RLIMIT_CORE, &noCore);
  try {
    const auto input = llvm::cantFail(errorOrToExpected(llvm::MemoryBuffer::getSTDIN()));
    llvm::LLVMContext context;
    llvm::outs() << answer(emu::decode<emu::Request>(input->getBuffer()), context);
    llvm::outs().flush();
    // Freeing LLVM's memory would take as long as a small kernel does to compile.
    _exit(0);
  } catch (const std::exception &error) {
    llvm::errs() << error.what() << '\n';
    return 1;
  }
}
