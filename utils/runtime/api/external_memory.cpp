#include "api/external_memory.h"

#include "api/entry.h"
#include "api/memory.h"

#include <fcntl.h>

namespace emu {
namespace {

void requireFileDescriptor(ze_external_memory_type_flags_t types) {
  if (types & ~fileDescriptorTypes)
    refuse(ZE_RESULT_ERROR_UNSUPPORTED_ENUMERATION,
           {FindingKind::Unsupported, "external memory is emulated only as a file descriptor"});
}

int duplicate(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, 0); }

} // namespace

std::shared_ptr<SharedFile> fileBehind(const MemoryObject &object) {
  Runtime &state = runtime();
  // What a running command wrote while the bytes move would be lost.
  if (!state.files.contains(object.id))
    state.scheduler.awaitRunningTasks();
  if (!state.files.contains(object.id)) {
    const std::uint64_t offset = object.begin % hostPageBytes;
    const auto file = SharedFile::create(offset + object.size);
    state.engine->copy(static_cast<char *>(file->bytes) + offset,
                       reinterpret_cast<const void *>(object.begin), object.size);
    putInFile(object, file);
  }
  return state.files.at(object.id);
}

void putInFile(const MemoryObject &object, std::shared_ptr<SharedFile> file) {
  runtime().engine->backWithFile(object, file->descriptor);
  runtime().files[object.id] = std::move(file);
  runtime().scheduler.expectOtherProcesses();
}

bool isExternal(const void *desc) {
  return findInChain(desc, ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMPORT_FD) ||
         findInChain(desc, ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_EXPORT_DESC);
}

void *allocateAsDescribed(const void *desc, const MemoryObject &object, std::uint64_t alignment) {
  std::shared_ptr<SharedFile> file;
  if (const auto *wish = extension<const ze_external_memory_import_fd_t>(
          desc, ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMPORT_FD)) {
    requireFileDescriptor(wish->flags);
    requireValid(fcntl(wish->fd, F_GETFD) >= 0, "the file descriptor is not open");
    file = std::make_shared<SharedFile>(duplicate(wish->fd));
    requireValid(object.size <= file->size, "the file is smaller than the allocation");
  } else if (const auto *offer = extension<const ze_external_memory_export_desc_t>(
                 desc, ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_EXPORT_DESC)) {
    requireFileDescriptor(offer->flags);
    file = SharedFile::create(object.size);
  }
  void *address = allocateMemory(object, std::max(alignment, file ? hostPageBytes : 0));
  if (file)
    putInFile(findMemoryObject(reinterpret_cast<std::uint64_t>(address)).value(), file);
  return address;
}

void exportIfAsked(const void *properties, const MemoryObject &object) {
  auto *answer = extension<ze_external_memory_export_fd_t>(
      properties, ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_EXPORT_FD);
  if (!answer)
    return;
  requireFileDescriptor(answer->flags);
  requireValid(runtime().files.contains(object.id) && object.begin % hostPageBytes == 0,
               "the memory was not allocated for export");
  answer->fd = duplicate(runtime().files.at(object.id)->descriptor);
  require(answer->fd >= 0, ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY);
}

} // namespace emu
