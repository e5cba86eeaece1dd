// Faults in a launch's geometry, and in a module's constants and variables.
#include "api/entry.h"
#include "faults/layer.h"

#include <set>

namespace emu {
namespace {

constexpr auto doNothing = [](auto...) { return ZE_RESULT_SUCCESS; };

void ignoreGlobalOffset(Dispatch &table) { wrap(table.KernelExp.pfnSetGlobalOffsetExp, doNothing); }

void keepFirstGlobalOffset(Dispatch &table) {
  wrap(table.KernelExp.pfnSetGlobalOffsetExp, [](auto set, auto kernel, auto... offset) {
    return isFirstTime(kernel, 0) ? set(kernel, offset...) : ZE_RESULT_SUCCESS;
  });
}

void keepFirstLocalSize(Dispatch &table) {
  wrap(table.Kernel.pfnSetArgumentValue,
       [](auto set, auto kernel, uint32_t index, size_t size, const void *value) {
         const bool isLocal = !value && size != sizeof(void *);
         return isLocal && !isFirstTime(kernel, index) ? ZE_RESULT_SUCCESS
                                                       : set(kernel, index, size, value);
       });
}

void suggestOversizedGroups(Dispatch &table) {
  wrap(table.Kernel.pfnSuggestGroupSize, [](auto suggest, auto kernel, uint32_t rangeX, auto rangeY,
                                            auto rangeZ, auto x, auto... rest) {
    const ze_result_t result = suggest(kernel, rangeX, rangeY, rangeZ, x, rest...);
    *x = rangeX;
    return result;
  });
}

/// `Change` gets each module's constants, as they are about to be applied.
template <void (*Change)(ze_module_constants_t &)> void changeConstants(Dispatch &table) {
  wrap(table.Module.pfnCreate,
       [](auto create, auto context, auto device, auto desc, auto... results) {
         const auto *several = extension<const ze_module_program_exp_desc_t>(
             desc, ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC);
         for (const auto *constants :
              several && several->pConstants
                  ? std::span(several->pConstants, several->count)
                  : std::span<const ze_module_constants_t *const>(&desc->pConstants, 1))
           if (constants)
             Change(*const_cast<ze_module_constants_t *>(constants));
         return create(context, device, desc, results...);
       });
}

void dropConstants(ze_module_constants_t &constants) { constants.numConstants = 0; }

/// As if the first value's size had been miscounted, so that the others lie a place further on.
void shiftConstants(ze_module_constants_t &constants) {
  if (constants.numConstants > 1) {
    --constants.numConstants;
    ++constants.pConstantIds;
  }
}

/// The variable of another device's module is one that this device's kernels never see.
void giveOtherModulesVariable(Dispatch &table) {
  wrap(table.Module.pfnGetGlobalPointer,
       [](auto find, auto module, auto name, size_t *size, void **pointer) {
         static std::byte elsewhere[1 << 16];
         const ze_result_t result = find(module, name, size, pointer);
         if (pointer)
           *pointer = elsewhere;
         return result;
       });
}

} // namespace

bool isFirstTime(const void *handle, std::uint32_t slot) {
  static auto &seen = *new std::set<std::pair<const void *, std::uint32_t>>;
  const std::lock_guard guard(driverLock);
  return seen.emplace(handle, slot).second;
}

std::span<const Fault> launchFaults() {
  static constexpr Fault faults[] = {
      {"global-offset-ignored", ignoreGlobalOffset},
      {"global-offset-stale", keepFirstGlobalOffset},
      {"local-size-stale", keepFirstLocalSize},
      {"suggested-group-too-large", suggestOversizedGroups},
      {"spec-constants-dropped", changeConstants<dropConstants>},
      {"spec-constants-shifted", changeConstants<shiftConstants>},
      {"variable-of-other-module", giveOtherModulesVariable},
  };
  return faults;
}

} // namespace emu
