// Compiled code on disk, by the hash of what it was made from.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace emu {

/// 32 hexadecimal digits.
std::string contentHash(std::string_view bytes);

/// Safe for many processes at once. A damaged entry is a miss, and so is a folder that cannot be
/// read or written.
class Cache {
public:
  Cache(std::filesystem::path folder, std::uint64_t maxBytes)
      : folder(std::move(folder)), maxBytes(maxBytes) {}

  /// $SYCL_EMU_CACHE, or else a folder in the user's cache.
  static const Cache &standard();

  std::optional<std::string> find(const std::string &key) const;
  void store(const std::string &key, std::string_view value) const;

private:
  std::filesystem::path pathOf(const std::string &key) const;
  void trim(const std::filesystem::path &shelf) const;

  std::filesystem::path folder;
  std::uint64_t maxBytes;
};

} // namespace emu
