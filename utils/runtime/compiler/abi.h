// The memory that compiled kernels share with the engines.
#pragma once

#include "core/engine.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace emu {

inline constexpr std::uint32_t maxGroupSize = 1024;
inline constexpr std::uint32_t maxLocalBytes = 128 * 1024;
inline constexpr std::uint32_t maxArgumentBytes = 2048;
inline constexpr std::uint32_t maxPrivateBytes = 4 << 20;
inline constexpr std::uint32_t defaultSubGroupSize = 16;

/// Local and global variables lie this far apart, so that a near miss hits no neighbour.
inline constexpr std::uint32_t variableGap = 128;

/// Under checks, device USM is handed out with these bits set, so that the host cannot reach it.
/// Kernels clear them at each access.
inline constexpr std::uint64_t deviceTag = 0xffff'8000'0000'0000;

/// The upper bits of every function's address. No memory lies there.
inline constexpr std::uint64_t functionTag = 0x00c0'0000'0000'0000;
inline constexpr std::uint64_t functionTagMask = 0xffff'0000'0000'0000;

/// Why a work-item cannot go on, whether checks are on or not.
enum class StopReason : std::uint8_t { WildCall, StackOverflow };

constexpr std::uint64_t alignUp(std::uint64_t value, std::uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

/// The start of the argument block.
struct LaunchHeader {
  std::uint64_t variables;    ///< The address of the program's global variables.
  std::uint64_t assertion;    ///< On a GPU, the address of an AssertionSlot in host memory.
  std::uint64_t rootArrivals; ///< The address of the count of arrivals at root barriers.
  std::uint64_t rootGroups;   ///< How many work-groups such a barrier waits for.
  std::uint64_t printLog;     ///< Likewise of a PrintLog, if the kernel prints.
  std::uint32_t groupSize[3];
  std::uint32_t groupCount[3];
  std::uint32_t globalOffset[3];
  std::uint32_t localBytes;
};

/// An argument of printf, or one element of a vector. A real number is a double.
struct PrintedValue {
  std::uint64_t bits;
  std::uint64_t size; ///< In bytes: 4 or 8.
};

/// What a launch on a GPU has printed. Each call is its format's address and the size of its
/// arguments, as one PrintedValue, and then those arguments.
struct PrintLog {
  std::uint64_t usedBytes; ///< It counts the calls that found no room, too.
  PrintedValue values[1 << 20];
};

/// The operands of __devicelib_assert_fail, in their order.
struct FailedAssertion {
  std::uint64_t expression, file, line, function;
  std::uint64_t globalId[3], localId[3];
};

struct AssertionSlot {
  FailedAssertion first;
  std::uint32_t failures;
};

/// Where each argument lies in the block, then the block's size. A local argument is passed as its
/// 64-bit offset into local memory.
inline std::vector<std::uint32_t> argumentOffsets(const std::vector<Parameter> &parameters) {
  std::vector<std::uint32_t> offsets;
  std::uint64_t end = sizeof(LaunchHeader);
  for (const Parameter &parameter : parameters) {
    offsets.push_back(alignUp(end, std::clamp(std::bit_floor(parameter.size), 1U, 8U)));
    end = offsets.back() + parameter.size;
  }
  offsets.push_back(alignUp(end, 8));
  return offsets;
}

/// The checks of kernels. Each has a folder in kernel_checks/.
enum class CheckId : std::uint8_t { Bounds, Races, Uninitialised, UndefinedBehaviour, Images };
inline constexpr std::size_t checkCount = 5;

/// A thread is one work-item, or one sub-group when the kernel is widened. Its point is the index
/// of the site at which it paused, or one of these.
inline constexpr std::uint32_t startPoint = ~0U;
inline constexpr std::uint32_t endPoint = ~1U;
inline constexpr std::uint32_t failedPoint = ~2U;

/// A work-group on the CPU.
struct GroupContext {
  const std::byte *arguments;
  std::byte *localMemory;
  std::byte *frames;             ///< Each thread's private memory and saved values.
  std::uint32_t *points;         ///< By thread.
  const std::uint32_t *localIds; ///< Three rows of maxGroupSize: x, y and z by local index.
  void *checkStates[checkCount]; ///< By CheckId.
  std::uint32_t groupId[3];
  std::uint32_t thread;     ///< The running one.
  std::uint32_t loop;       ///< The site of the loop that it entered last, or startPoint.
  std::uint32_t progressed; ///< Set when a kernel that polls changes shared memory.
};

/// Runs the threads in [first, end), each to its next pause. False when one failed.
using KernelEntry = bool (*)(GroupContext *, std::uint32_t first, std::uint32_t end);

/// The lane of an access that is not part of an ESIMD gather, scatter or atomic.
inline constexpr std::uint32_t noLane = ~0U;
/// In a Sync, for a barrier that has no name, and whose phases each work-item can count.
inline constexpr std::uint32_t noBarrier = ~0U;

} // namespace emu
