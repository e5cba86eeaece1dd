// sycl-emu: replaces itself with a program, for which the reference runtime is the only Level Zero
// driver.
#include "faults/catalog.h"
#include "settings/settings.h"
#include "settings/text.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <getopt.h>
#include <string>
#include <unistd.h>
#include <vector>

namespace {

namespace fs = std::filesystem;
using namespace emu;

constexpr const char *usage = R"(usage: sycl-emu [OPTION...] PROGRAM [ARG...]
Runs a SYCL or Level Zero program on an emulated GPU, and reports what it does wrong.

  --seed N                  run one replayable schedule instead of using all cores
  --checks LIST             only some of memory,races,uninitialised,api (default: all)
  --no-checks               none of them, which is fastest
  --suppress FILE           pass over findings, by lines such as: kind=data-race kernel=Sum*
  --topology SPEC           a made-up machine, such as gpu=pvc|dg2|bmg or devices=2,tiles=2,api=1.6
  --inject FAULT[:P]        plant a fault, in every run or with probability P
  --engine cpu|cuda         run kernels on the CPU (default) or on an NVIDIA GPU
  --all-devices             let the program see OpenCL devices too, as any selector does
  --findings FILE           also append findings to FILE, one JSON object a line
  --leaks-are-errors        fail when handles or USM are left at exit
  --trace                   print each Level Zero call, with its values and its result
  --debug-kernels           make kernels fit for a debugger that attaches later
  --no-debug-kernels        keep them fast under a debugger, which then cannot see them
  --list-faults             print the faults that --inject knows
  --help, --version

The exit status is the program's, or 1 after a finding. SIGQUIT prints the runtime's state.
To debug kernels, build with -g -O0 and run: sycl-emu gdb PROGRAM
)";

enum Flag {
  Seed,
  SomeChecks,
  NoChecks,
  Suppress,
  Shape,
  Inject,
  Engine,
  AllDevices,
  Findings,
  Leaks,
  Trace,
  DebugKernels,
  NoDebugKernels,
  ListFaults,
  Help,
  Version
};

constexpr option flags[] = {
    {"seed", required_argument, nullptr, Seed},
    {"checks", required_argument, nullptr, SomeChecks},
    {"no-checks", no_argument, nullptr, NoChecks},
    {"suppress", required_argument, nullptr, Suppress},
    {"topology", required_argument, nullptr, Shape},
    {"inject", required_argument, nullptr, Inject},
    {"engine", required_argument, nullptr, Engine},
    {"all-devices", no_argument, nullptr, AllDevices},
    {"findings", required_argument, nullptr, Findings},
    {"leaks-are-errors", no_argument, nullptr, Leaks},
    {"trace", no_argument, nullptr, Trace},
    {"debug-kernels", no_argument, nullptr, DebugKernels},
    {"no-debug-kernels", no_argument, nullptr, NoDebugKernels},
    {"list-faults", no_argument, nullptr, ListFaults},
    {"help", no_argument, nullptr, Help},
    {"version", no_argument, nullptr, Version},
    {},
};

void set(const char *name, const std::string &value) { setenv(name, value.c_str(), 1); }

/// The file's absolute path, which holds when the program changes its directory.
std::string prepareFindingsFile(const char *path) {
  std::FILE *file = std::fopen(path, "a");
  if (!file)
    refuseUsage(std::string("--findings: cannot write '") + path + "': " + std::strerror(errno));
  std::fclose(file);
  return fs::absolute(path);
}

void listFaults() {
  for (const FaultName &fault : allFaults()) {
    const std::string report = fault.report.empty() ? "" : " [" + std::string(fault.report) + "]";
    std::printf("%-32s %s%s\n", std::string(fault.name).c_str(),
                std::string(fault.description).c_str(), report.c_str());
  }
}

void applyFlag(int flag, const char *value) {
  if (value && !*value)
    refuseUsage(std::string("--") + flags[flag].name + " needs a value");
  switch (flag) {
  case Seed:
    return set(variable::seed, value);
  case SomeChecks:
    return set(variable::checks, value);
  case NoChecks:
    return set(variable::checks, "none");
  case Suppress:
    return set(variable::suppress, fs::absolute(value));
  case Shape:
    return set(variable::topology, value);
  case Inject:
    return set(variable::inject, value);
  case Engine:
    return set(variable::engine, value);
  case AllDevices:
    return set(variable::allDevices, "1");
  case Findings:
    return set(variable::findings, prepareFindingsFile(value));
  case Leaks:
    return set(variable::leaksAreErrors, "1");
  case Trace:
    return set(variable::trace, "1");
  case DebugKernels:
  case NoDebugKernels:
    return set(variable::debugKernels, flag == DebugKernels ? "1" : "0");
  case ListFaults:
    listFaults();
    std::exit(0);
  case 'h':
  case Help:
    std::fputs(usage, stdout);
    std::exit(0);
  case Version:
    std::puts("sycl-emu " SYCL_EMU_VERSION);
    std::exit(0);
  default:
    refuseUsage("see sycl-emu --help");
  }
}

fs::path libraryFolder() {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib";
}

void selectDriver() {
  const fs::path driver = libraryFolder() / "libze_sycl_emu.so";
  if (!fs::exists(driver))
    refuseUsage("the driver is missing: " + driver.string());
  if (driver.string().find(',') != std::string::npos)
    refuseUsage("the Level Zero loader cannot load a path with a comma: " + driver.string());
  set("ZE_ENABLE_ALT_DRIVERS", driver);
  // The adapter's pools would hide the true size and lifetime of each allocation. They stay, with
  // a largest pooled size of 0, because async_free fails under UR_L0_DISABLE_USM_ALLOCATOR.
  if (settings().checks.any())
    setenv("UR_L0_USM_ALLOCATOR", "1;;0,0", /*overwrite=*/0);
}

/// Starting Intel's OpenCL runtime for the CPU takes longer than a whole test, and 80 MB. Setting a
/// selector instead would change what programs that look at it do.
void hideOpenClUnlessAsked() {
  if (std::getenv("ONEAPI_DEVICE_SELECTOR") || environmentValue(variable::allDevices) == "1")
    return;
  set("OCL_ICD_VENDORS", "/dev/null");
  unsetenv("OCL_ICD_FILENAMES");
}

/// A selector left over in the shell would have the program pass, unchecked, on another device.
void warnIfSelectorHidesEmulator() {
  const std::string selector = environmentValue("ONEAPI_DEVICE_SELECTOR");
  const auto hasBackend = [terms =
                               split(selector, ';')](std::initializer_list<const char *> names) {
    return std::ranges::any_of(terms, [&](std::string_view term) {
      const std::string backend(split(term, ':').front());
      return std::ranges::any_of(names,
                                 [&](auto name) { return !strcasecmp(backend.c_str(), name); });
    });
  };
  if (selector.empty() || selector.find('!') != std::string::npos ||
      hasBackend({"*", "level_zero"}))
    return;
  const bool wellFormed = hasBackend({"opencl", "cuda", "hip", "native_cpu", "offload"});
  std::fprintf(stderr, "sycl-emu: ONEAPI_DEVICE_SELECTOR='%s' %s\n", selector.c_str(),
               wellFormed ? "hides the emulator" : "is malformed: it names no known backend");
}

bool isGdb(const fs::path &program) {
  return program.filename() == "gdb" || program.filename() == "gdb-multiarch";
}

} // namespace

int main(int argc, char **argv) {
  for (int flag = 0; (flag = getopt_long(argc, argv, "+h", flags, nullptr)) != -1;)
    applyFlag(flag, flag == '?' ? nullptr : optarg);
  if (optind == argc)
    refuseUsage("no program to run; see sycl-emu --help");
  requireKnownFault();
  selectDriver();
  hideOpenClUnlessAsked();
  warnIfSelectorHidesEmulator();
  std::vector<char *> command(argv + optind, argv + argc + 1);
  std::string loadScript = "--init-command=" + (libraryFolder() / "sycl-emu-gdb.py").string();
  if (isGdb(command[0]))
    command.insert(command.begin() + 1, loadScript.data());
  execvp(command[0], command.data());
  const int cause = errno;
  std::fprintf(stderr, "sycl-emu: cannot run '%s': %s\n", argv[optind], std::strerror(cause));
  return cause == ENOENT ? 127 : 126;
}
