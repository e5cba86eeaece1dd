// Filling memory with a pattern, in few copies.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace emu {

/// `copy` has the parameters of memcpy.
template <typename Copy>
void fillByDoubling(std::byte *to, std::span<const std::byte> pattern, std::size_t size,
                    Copy copy) {
  copy(to, pattern.data(), std::min(pattern.size(), size));
  for (std::size_t done = pattern.size(); done < size; done *= 2)
    copy(to + done, to, std::min(done, size - done));
}

} // namespace emu
