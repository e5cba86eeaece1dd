// Device memory that lies in a file, so that other processes and libraries can map it.
#pragma once

#include "core/memory_map.h"
#include "core/shared_file.h"

#include <level_zero/ze_api.h>

namespace emu {

inline constexpr ze_external_memory_type_flags_t fileDescriptorTypes =
    ZE_EXTERNAL_MEMORY_TYPE_FLAG_OPAQUE_FD | ZE_EXTERNAL_MEMORY_TYPE_FLAG_DMA_BUF;

/// The file behind device USM, to which its bytes move on the first call. It begins with the page
/// that the object begins in.
std::shared_ptr<SharedFile> fileBehind(const MemoryObject &object);

/// Gives a new object the bytes that the file has.
void putInFile(const MemoryObject &object, std::shared_ptr<SharedFile> file);

/// Whether the descriptor of an allocation asks to import or export it.
bool isExternal(const void *desc);

/// As allocateMemory(), but in a file if the descriptor asks for that.
void *allocateAsDescribed(const void *desc, const MemoryObject &object, std::uint64_t alignment);

/// Answers a request for a file descriptor, if the chain of the properties has one.
void exportIfAsked(const void *properties, const MemoryObject &object);

} // namespace emu
