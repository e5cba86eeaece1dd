// Blocks of host memory that can be filled without being touched.
#pragma once

#include <cstddef>
#include <cstdint>

namespace emu {

/// Null when memory has run out.
std::byte *allocatePages(std::uint64_t size, std::uint64_t alignment);
void releasePages(std::byte *block, std::uint64_t size);

/// Like memset, within such a block. A large range takes up memory only as it is written later.
void fillPages(std::byte *first, std::uint64_t size, std::uint8_t byte);

} // namespace emu
