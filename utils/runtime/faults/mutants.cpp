// Runs a mutant in the place of one kernel, and logs what the harness needs to sample and judge it.
// docs/coverage.md gives the names that --inject takes, and the lines of the log.
#include "api/entry.h"
#include "faults/effects.h"
#include "faults/layer.h"
#include "faults/mutations.h"
#include "settings/settings.h"

#include <fmt/format.h>

#include <fstream>

namespace emu {
namespace {

const std::string &mutantLog() {
  static const std::string &path = *new std::string(environmentValue("SYCL_EMU_MUTANT_LOG"));
  return path;
}

void appendToLog(const std::string &lines) {
  if (mutantLog().empty())
    return;
  // One write, since a test may be several processes.
  std::ofstream(mutantLog(), std::ios::app) << lines;
}

/// Only the chosen kernel is compiled again. Its module's variables are lent to it for each launch.
class Mutant final : public Program {
public:
  Mutant(std::string id, std::shared_ptr<Program> original, std::shared_ptr<Program> changed)
      : id(std::move(id)), original(std::move(original)), changed(std::move(changed)) {}

  const std::vector<KernelInfo> &kernels() const override { return original->kernels(); }
  const std::vector<GlobalVariable> &globals() const override { return original->globals(); }
  const std::vector<Bytes> &spirv() const override { return original->spirv(); }
  const std::vector<std::string> &unresolvedImports() const override {
    return original->unresolvedImports();
  }

  bool run(const Launch &launch) override {
    copyVariables(*changed, *original);
    const MemorySnapshot before;
    const bool ended = changed->run(launch);
    appendToLog(fmt::format("launch\t{}\t{:x}\n", id, before.digestOfChanges()));
    copyVariables(*original, *changed);
    return ended;
  }

private:
  static void copyVariables(const Program &to, const Program &from) {
    for (std::size_t i = 0; i < to.globals().size(); ++i)
      runtime().engine->copy(to.globals()[i].address, from.globals()[i].address,
                             to.globals()[i].size);
  }

  std::string id;
  std::shared_ptr<Program> original, changed;
};

/// FNV-1a. Two builds of one kernel, as at two levels of optimisation, differ in their mutants.
std::string idOf(const std::string &kernel, std::size_t mutants) {
  std::uint32_t hash = 0x811c9dc5;
  for (const unsigned char letter : fmt::format("{} {}", kernel, mutants))
    hash = (hash ^ letter) * 0x01000193;
  return fmt::format("{:08x}", hash);
}

/// The kernel's id if it is to run as a Mutant. Changes the source, if the settings ask for that.
std::optional<std::string> mutate(ModuleSource &source, const std::string &kernel) {
  const spirv::Module module(source.spirv);
  const std::vector<spirv::Mutation> mutations = spirv::mutationsOf(module, kernel);
  const std::string id = idOf(kernel, mutations.size()), &asked = settings().fault;
  std::string listing;
  for (std::size_t i = 0; i < mutations.size(); ++i) {
    const spirv::Mutation &mutation = mutations[i];
    const bool tripwire = asked == fmt::format("tripwire-{}-{}", id, i);
    if (asked == "mutant-none") {
      listing +=
          fmt::format("mutant\t{}\t{}\t{}\t{}\n", id, i, mutation.kind, mutation.describe(module));
    } else if (tripwire || asked == fmt::format("mutant-{}-{}", id, i)) {
      source.spirv = tripwire ? mutation.tripwireIn(module) : mutation.applyTo(module);
      if (mutantLog().empty())
        fmt::print(stderr, "sycl-emu: planted {} at {} in {}\n",
                   tripwire ? "a tripwire" : mutation.kind, mutation.describe(module), kernel);
      return id;
    }
  }
  if (listing.empty())
    return std::nullopt;
  appendToLog(fmt::format("kernel\t{}\t{}\n{}", id, kernel, listing));
  return id;
}

void substituteMutant(ze_module_handle_t module, ze_kernel_handle_t handle) {
  const auto kernel = get<Kernel>(handle);
  std::vector<ModuleSource> sources;
  std::optional<std::string> id;
  for (const Bytes &spirv : kernel->program->spirv())
    if (sources.push_back({spirv, {}}); !id)
      id = mutate(sources.back(), kernel->info().name);
  if (id)
    kernel->program = std::make_shared<Mutant>(
        *id, kernel->program,
        buildProgram(*runtime().engine, sources, *get<Module>(module)->owner));
}

} // namespace

void plantMutant(Dispatch &table) {
  entry<substituteMutant>("a mutant");
  wrap(table.Kernel.pfnCreate, [](auto create, auto module, auto desc, auto kernel) {
    const ze_result_t result = create(module, desc, kernel);
    return result ? result : Entry<substituteMutant>::call(module, *kernel);
  });
}

} // namespace emu
