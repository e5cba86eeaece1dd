// Blocks of host memory that can be filled without being touched, and mapped twice.
#pragma once

#include "core/host_page.h"

#include <cstddef>
#include <cstdint>

namespace emu {

/// From this size on a block is a mapping of its own, whose pages may be replaced. Smaller ones are
/// better off on huge pages, which a copy on write cannot have.
inline constexpr std::uint64_t leastMappedBytes = 256 << 20;

/// Null when memory has run out.
std::byte *allocatePages(std::uint64_t size, std::uint64_t alignment);
void releasePages(std::byte *block, std::uint64_t size);

/// Like memset, within such a block. A large range takes up memory only as it is written later.
void fillPages(std::byte *first, std::uint64_t size, std::uint8_t byte);

/// Each gives whole pages, or null, and unmapPages() takes them back. The first gives addresses
/// alone, and the second zeros that aliasPages() can map elsewhere too.
std::byte *reservePages(std::uint64_t size, std::uint64_t alignment);
std::byte *allocateAliasablePages(std::uint64_t size);
void unmapPages(std::byte *first, std::uint64_t size);

// Each replaces whole pages, or throws std::system_error.

void aliasPages(std::byte *first, std::uint64_t size, std::byte *original);
void mapFileOverPages(std::byte *first, std::uint64_t size, int file);
/// By zeros of their own if they are to stay `usable`, and else by addresses alone.
void clearPages(std::byte *first, std::uint64_t size, bool usable);

} // namespace emu
