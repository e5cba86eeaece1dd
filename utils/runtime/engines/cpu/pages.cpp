#include "engines/cpu/pages.h"

#include "engines/cpu/address.h"
#include "support/subprocess.h"

#include <cstdlib>
#include <cstring>
#include <sys/mman.h>
#include <system_error>

namespace emu {
namespace {

constexpr std::uint64_t page = hostPageBytes, hugePage = 2 << 20;
/// How often the file of a fill is mapped over its range.
constexpr std::uint64_t mappingsPerFill = 64;

bool mapAt(std::uint64_t address, std::uint64_t size, int flags, int file) {
  return mmap(reachable(address), size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | flags,
              file, 0) != MAP_FAILED;
}

bool mapFilled(std::uint64_t begin, std::uint64_t end, std::uint8_t byte) try {
  if (byte == 0)
    return mapAt(begin, end - begin, MAP_ANONYMOUS, -1);
  const std::uint64_t piece = alignUp((end - begin) / mappingsPerFill, page);
  const MemoryFile file(std::string(piece, static_cast<char>(byte)));
  for (; begin < end; begin += piece)
    if (!mapAt(begin, std::min(piece, end - begin), 0, file.descriptor))
      return false;
  return true;
} catch (const std::system_error &) {
  return false;
}

void requireMapped(const void *result) {
  if (result == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "the host cannot map the memory");
}

std::byte *mapAligned(std::uint64_t size, std::uint64_t alignment, int protection) {
  void *mapping = mmap(nullptr, size + alignment, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED)
    return nullptr;
  const std::uint64_t begin = alignUp(addressOf(mapping), alignment);
  const std::uint64_t before = begin - addressOf(mapping);
  munmap(mapping, before);
  munmap(reachable(begin + size), alignment - before);
  return reachable(begin);
}

} // namespace

std::byte *allocatePages(std::uint64_t size, std::uint64_t alignment) {
  alignment = std::max<std::uint64_t>(alignment, size >= 2 * hugePage ? hugePage : 64);
  void *block = nullptr;
  if (size >= leastMappedBytes)
    block = mapAligned(alignUp(size, page), alignment, PROT_READ | PROT_WRITE);
  else if (posix_memalign(&block, alignment, size) != 0)
    return nullptr;
  if (block && alignment >= hugePage)
    madvise(block, size, MADV_HUGEPAGE);
  return static_cast<std::byte *>(block);
}

void releasePages(std::byte *block, std::uint64_t size) {
  if (size >= leastMappedBytes)
    munmap(block, size);
  else
    std::free(block);
}

void fillPages(std::byte *first, std::uint64_t size, std::uint8_t byte) {
  const std::uint64_t begin = alignUp(addressOf(first), page);
  const std::uint64_t end = (addressOf(first) + size) / page * page;
  if (size < leastMappedBytes || !mapFilled(begin, end, byte)) {
    std::memset(first, byte, size);
    return;
  }
  std::memset(first, byte, begin - addressOf(first));
  std::memset(reachable(end), byte, addressOf(first) + size - end);
}

std::byte *reservePages(std::uint64_t size, std::uint64_t alignment) {
  return mapAligned(size, alignment, PROT_NONE);
}

std::byte *allocateAliasablePages(std::uint64_t size) {
  void *pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return pages == MAP_FAILED ? nullptr : static_cast<std::byte *>(pages);
}

void unmapPages(std::byte *first, std::uint64_t size) { munmap(first, size); }

void aliasPages(std::byte *first, std::uint64_t size, std::byte *original) {
  // With an old size of zero, mremap maps shared pages a second time.
  requireMapped(mremap(original, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, first));
}

void mapFileOverPages(std::byte *first, std::uint64_t size, int file) {
  requireMapped(mmap(first, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0));
}

void clearPages(std::byte *first, std::uint64_t size, bool usable) {
  requireMapped(mmap(first, size, usable ? PROT_READ | PROT_WRITE : PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0));
}

} // namespace emu
