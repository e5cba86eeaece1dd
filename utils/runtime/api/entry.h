// What every entry point shares.
#pragma once

#include "api/dispatch.h"
#include "checks/lifetime.h"
#include "checks/pairings.h"
#include "checks/structures.h"
#include "core/lock.h"
#include "core/reporting.h"
#include "core/runtime.h"
#include "settings/settings.h"
#include "trace/traced_call.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

namespace emu {

/// Wraps a function that needs the driver's lock, and fails by throwing, as a C entry point.
template <auto Function> struct Entry;

template <typename Result, typename... Parameters, Result (*Function)(Parameters...)>
struct Entry<Function> {
  static inline const char *name = "";

  static ze_result_t call(Parameters... arguments) noexcept {
    const std::lock_guard guard(driverLock);
    currentCall = name;
    if (!settings().trace)
      return run(arguments...);
    TracedCall trace(name, {{&arguments, sizeof arguments}...});
    const ze_result_t result = run(arguments...);
    trace.finish(result);
    return result;
  }

private:
  [[gnu::noinline]] static ze_result_t run(Parameters... arguments) {
    try {
      if constexpr (std::is_void_v<Result>) {
        Function(arguments...);
        return ZE_RESULT_SUCCESS;
      } else {
        return Function(arguments...);
      }
    } catch (const CallFailure &failure) {
      return failure.result;
    } catch (const std::bad_alloc &) {
      return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    } catch (const std::exception &error) {
      report({FindingKind::Unsupported, std::string(name) + ": " + error.what()});
      return ZE_RESULT_ERROR_UNKNOWN;
    }
  }
};

template <auto Function> auto entry(const char *name) {
  Entry<Function>::name = name;
  return &Entry<Function>::call;
}

/// The entry point for a function that is named as in the specification, less its "ze".
#define EMU_ENTRY(function) entry<&function>("ze" #function)

/// The live object behind a handle. Refuses the call if there is none.
template <typename T> std::shared_ptr<T> get(typename T::Handle handle) {
  auto object = runtime().objects.get<T>(handle);
  checkOwnerAlive(*object);
  return object;
}

/// The context, after a check that the device is one of its own.
inline std::shared_ptr<Context> getContextOf(ze_context_handle_t handle, const Device &device) {
  auto context = get<Context>(handle);
  checkContextHasDevice(*context, device);
  return context;
}

inline const EngineInfo &engineInfo() { return runtime().engine->info(); }
inline EngineInfo engineInfo(const Device &device) { return device.limits(engineInfo()); }

inline std::uint64_t maxAllocationBytes(const Device &device) {
  return std::min(engineInfo().memoryBytes, device.shape.gpu->maxAllocationBytes);
}

/// Ends the call, as the loader would for a driver that lacks it, under the topology api=1.6.
inline void requireCurrentApi(const Device &device) {
  require(!device.shape.oldApi, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
}

/// An array parameter.
template <typename T> std::span<T> arrayOf(T *first, std::size_t count) {
  return count == 0 ? std::span<T>() : std::span(&required(first), count);
}

inline std::vector<const Device *> getDevices(ze_device_handle_t *handles, std::uint32_t count) {
  requireValid(handles || count == 0, "there is a count of devices, but no array",
               ZE_RESULT_ERROR_INVALID_SIZE);
  std::vector<const Device *> devices;
  for (const auto handle : arrayOf(handles, count))
    devices.push_back(get<Device>(handle).get());
  return devices;
}

/// Answers a query that first asks for a count and then for that many items. Returns those that
/// the caller is to fill in.
template <typename T> std::span<T> itemsWanted(uint32_t *count, T *items, std::size_t available) {
  const bool countOnly = required(count) == 0 || !items;
  *count = countOnly ? available : std::min<std::size_t>(*count, available);
  return countOnly ? std::span<T>() : std::span(items, *count);
}

template <typename T> void answerWith(const std::vector<T> &all, uint32_t *count, T *items) {
  const auto wanted = itemsWanted(count, items, all.size());
  std::copy_n(all.begin(), wanted.size(), wanted.begin());
}

/// Copies as much of the text as fits, with a terminator.
inline void copyText(std::string_view text, std::span<char> to) {
  if (!to.empty())
    to[text.copy(to.data(), to.size() - 1)] = '\0';
}

/// Answers a query that first asks for a string's size and then for the string.
template <typename Size> void answerWithText(std::string_view text, Size *size, char *to) {
  if (required(size) == 0 || *size > text.size() + 1 || !to)
    *size = text.size() + 1;
  if (to)
    copyText(text, {to, *size});
}

/// Checks an output structure, and clears all of it but stype and pNext.
template <typename T> T &cleared(T *properties, ze_structure_type_t type) {
  constexpr std::size_t header = sizeof(ze_base_properties_t);
  std::memset(reinterpret_cast<char *>(&checked(properties, type)) + header, 0, sizeof(T) - header);
  return *properties;
}

template <typename T> T *extension(const void *structure, std::uint32_t type) {
  return static_cast<T *>(findInChain(structure, type));
}

/// Creates an object and gives its handle to the caller.
template <typename T> T &create(typename T::Handle *handle, std::shared_ptr<Object> owner) {
  required(handle);
  const auto object = runtime().objects.create<T>(std::move(owner));
  *handle = object->handle();
  return *object;
}

template <typename T> void destroy(typename T::Handle handle) {
  const auto object = get<T>(handle);
  checkNotInUse(*object);
  checkNoChildren(*object, runtime().objects);
  runtime().objects.destroy(*object);
}

} // namespace emu
