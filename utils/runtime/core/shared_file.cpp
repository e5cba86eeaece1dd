#include "core/shared_file.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

namespace emu {
namespace {

[[noreturn]] void failToShare(int descriptor) {
  const int cause = errno;
  close(descriptor);
  throw std::system_error(cause, std::generic_category(), "the host cannot share memory");
}

} // namespace

SharedFile::SharedFile(int descriptor) : descriptor(descriptor) {
  struct stat status = {};
  if (fstat(descriptor, &status) != 0)
    failToShare(descriptor);
  size = status.st_size;
  inode = status.st_ino;
  bytes = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (bytes == MAP_FAILED)
    failToShare(descriptor);
}

SharedFile::~SharedFile() {
  munmap(bytes, size);
  close(descriptor);
}

std::shared_ptr<SharedFile> SharedFile::create(std::uint64_t size) {
  const int descriptor = memfd_create("sycl-emu-ipc", MFD_CLOEXEC);
  if (descriptor < 0 || ftruncate(descriptor, static_cast<off_t>(size)) != 0)
    failToShare(descriptor);
  return std::make_shared<SharedFile>(descriptor);
}

std::shared_ptr<SharedFile> SharedFile::open(const Ticket &ticket) {
  for (const std::string &path :
       {fmt::format("/proc/self/fd/{}", ticket.descriptor),
        fmt::format("/proc/{}/fd/{}", ticket.process, ticket.originalDescriptor)}) {
    // The number may have come to mean another file. Those of memfd_create have no name.
    struct stat status = {};
    if (stat(path.c_str(), &status) != 0 || status.st_ino != ticket.inode || status.st_nlink > 0)
      continue;
    if (const int descriptor = ::open(path.c_str(), O_RDWR | O_CLOEXEC); descriptor >= 0)
      return std::make_shared<SharedFile>(descriptor);
  }
  return nullptr;
}

SharedFile::Ticket SharedFile::ticket() const { return {descriptor, descriptor, getpid(), inode}; }

} // namespace emu
