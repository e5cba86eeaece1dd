// Modules and kernels.
#pragma once

#include "core/device.h"
#include "core/engine.h"

namespace emu {

struct BuildLog : ObjectOf<ObjectKind::BuildLog, ze_module_build_log_handle_t> {
  std::string text;
};

struct Module : ObjectOf<ObjectKind::Module, ze_module_handle_t> {
  std::shared_ptr<Device> device;
  std::shared_ptr<Program> built;
  /// What its kernels and globals come from: `built`, until it is linked with other modules.
  std::shared_ptr<Program> program;
};

struct Kernel : ObjectOf<ObjectKind::Kernel, ze_kernel_handle_t> {
  const KernelInfo &info() const { return program->kernels()[next.kernel]; }

  std::shared_ptr<Device> device;
  std::shared_ptr<Program> program;
  Launch next; ///< What has been set so far.
  std::vector<bool> argumentIsSet;
  ze_kernel_indirect_access_flags_t indirectAccess = 0;
};

/// A "native" binary is a module's SPIR-V in a wrapper: the engine's cache has the machine code.
Bytes packNativeBinary(const Program &program);
/// Throws BuildError for bytes that packNativeBinary() did not make.
std::vector<ModuleSource> unpackNativeBinary(std::span<const std::byte> binary);

/// Builds a program, without the driver's lock meanwhile. Its variables are in the map of memory
/// for as long as it lives. Throws BuildError.
std::shared_ptr<Program> buildProgram(Engine &engine, const std::vector<ModuleSource> &sources,
                                      const Object &context);

/// Resolves the modules' imports among one another. Throws BuildError.
void link(Engine &engine, const std::vector<std::shared_ptr<Module>> &modules);

/// The largest group of a convenient size that divides the range.
Extent suggestGroupSize(const KernelInfo &kernel, const EngineInfo &engine, const Extent &range);

} // namespace emu
