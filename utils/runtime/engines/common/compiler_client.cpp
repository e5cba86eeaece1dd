#include "engines/common/compiler_client.h"

#include "core/engine.h"
#include "engines/common/tool_identity.h"
#include "support/subprocess.h"

#include <mutex>
#include <sys/socket.h>
#include <unistd.h>

namespace emu {
namespace {

class Compiler {
public:
  Compiler() {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
      throw BuildError("cannot make a socket for the kernel compiler");
    try {
      process.emplace(std::vector<std::string>{compilerTools().front(), "--serve"}, ends[1],
                      ends[1]);
    } catch (const std::system_error &error) {
      close(ends[0]);
      close(ends[1]);
      throw BuildError(error.what());
    }
    socket = ends[0];
    close(ends[1]);
  }

  std::optional<std::string> ask(std::string_view request) const {
    return sendMessage(socket, request) ? receiveMessage(socket) : std::nullopt;
  }

  /// After a request that got no answer. Returns its log.
  std::string end() {
    close(socket);
    return process->finish().value_or("the kernel compiler ended without an answer");
  }

private:
  int socket = -1;
  std::optional<Process> process;
};

class IdleCompilers {
public:
  std::unique_ptr<Compiler> take() {
    const std::lock_guard lock(mutex);
    if (idle.empty())
      return nullptr;
    std::unique_ptr<Compiler> compiler = std::move(idle.back());
    idle.pop_back();
    return compiler;
  }

  void put(std::unique_ptr<Compiler> compiler) {
    const std::lock_guard lock(mutex);
    idle.push_back(std::move(compiler));
  }

private:
  std::mutex mutex;
  std::vector<std::unique_ptr<Compiler>> idle;
};

} // namespace

std::string askCompiler(std::string_view request) {
  // Never destroyed: queues may still run while the process exits.
  static auto *const pool = new IdleCompilers;
  while (true) {
    std::unique_ptr<Compiler> compiler = pool->take();
    const bool fresh = !compiler;
    if (fresh)
      compiler = std::make_unique<Compiler>();
    if (std::optional<std::string> answer = compiler->ask(request)) {
      pool->put(std::move(compiler));
      return *std::move(answer);
    }
    // One that was idle may just have grown tired of waiting.
    if (const std::string log = compiler->end(); fresh)
      throw BuildError(log);
  }
}

} // namespace emu
