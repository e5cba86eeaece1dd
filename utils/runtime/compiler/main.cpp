// sycl-emu-compile: answers each Request that arrives on the socket that is its standard input.
// As a program of its own it keeps LLVM, and any crash on bad SPIR-V, out of the user's process.
#include "compiler/compile.h"
#include "compiler/esimd/table.h"
#include "compiler/image/opaque_types.h"
#include "compiler/kernel.h"
#include "compiler/module/describe.h"
#include "compiler/module/translate.h"
#include "support/subprocess.h"

#include <llvm/Bitcode/BitcodeWriter.h>

#include <csignal>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

namespace {

/// It stays for the next request, since starting takes longer than compiling a small kernel. It
/// does not stay long, so as not to hold memory, or up a program that waits for its children.
constexpr int idleMilliseconds = 500;

std::string linkModules(const emu::Message<emu::Request> &request, llvm::LLVMContext &context) try {
  llvm::Module &module =
      *emu::translate(request.payload, request.header.moduleSizes, context).release();
  const emu::ModuleDescription description = emu::describe(module);
  emu::image::replaceOpaqueTypes(module);
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
  return encode(description, bitcode);
} catch (const emu::Unsupported &unsupported) {
  return encode(emu::ModuleDescription{std::string("the module uses ") + unsupported.what()}, "");
}

void serve() {
  pollfd socket{STDIN_FILENO, POLLIN, 0};
  for (int patience = -1; poll(&socket, 1, patience) > 0; patience = idleMilliseconds) {
    const std::optional<std::string> bytes = emu::receiveMessage(socket.fd);
    if (!bytes)
      return;
    const emu::Message<emu::Request> request = emu::decode<emu::Request>(*bytes);
    // It owns the modules, and frees them once the answer is on its way.
    llvm::LLVMContext context;
    emu::sendMessage(socket.fd, request.header.kernel.empty()
                                    ? linkModules(request, context)
                                    : emu::compileKernel(request.payload, request.header, context));
  }
}

} // namespace

int main(int argc, char **argv) {
  const llvm::StringRef mode = argc == 2 ? argv[1] : "";
  if (mode == "--list-intrinsics") {
    llvm::outs() << emu::esimdIntrinsicsPage();
    return 0;
  }
  if (mode != "--serve") {
    llvm::errs() << "usage: sycl-emu-compile --list-intrinsics\n"
                    "The reference runtime starts this program itself, to compile kernels.\n";
    return 2;
  }
  const rlimit noCore{};
  setrlimit(RLIMIT_CORE, &noCore);
  std::signal(SIGCHLD, SIG_DFL);
  try {
    serve();
    _exit(0);
  } catch (const std::exception &error) {
    llvm::errs() << error.what() << '\n';
    return 1;
  }
}
