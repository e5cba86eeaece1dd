#include "engines/common/cache.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <fstream>
#include <sys/stat.h>
#include <tuple>
#include <unistd.h>
#include <vector>

namespace emu {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t hashLength = 32;
constexpr std::uint64_t standardBytes = 1 << 30;
/// Entries are spread over shelves by their first digit, and each shelf is trimmed alone, so that
/// a store never has to list the whole cache.
constexpr std::uint64_t shelves = 16;

fs::path standardFolder() {
  const auto variable = [](const char *name) {
    const char *value = std::getenv(name);
    return fs::path(value ? value : "");
  };
  if (fs::path named = variable("SYCL_EMU_CACHE"); !named.empty())
    return fs::absolute(named);
  const fs::path base = variable("XDG_CACHE_HOME");
  return (base.empty() ? variable("HOME") / ".cache" : base) / "sycl-suite/kernels";
}

} // namespace

std::string contentHash(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  char text[hashLength + 1];
  std::snprintf(text, sizeof text, "%016lx%016lx", hash.high64, hash.low64);
  return text;
}

const Cache &Cache::standard() {
  // Never destroyed: queues may still run while the process exits.
  static const auto *const cache = new Cache(standardFolder(), standardBytes);
  return *cache;
}

fs::path Cache::pathOf(const std::string &key) const { return folder / key.substr(0, 1) / key; }

std::optional<std::string> Cache::find(const std::string &key) const {
  const fs::path path = pathOf(key);
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error || size < hashLength)
    return std::nullopt;
  std::string checksum(hashLength, '\0'), value(size - hashLength, '\0');
  std::ifstream(path, std::ios::binary)
      .read(checksum.data(), hashLength)
      .read(value.data(), std::ssize(value));
  if (checksum != contentHash(key + contentHash(value)))
    return std::nullopt;
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return value;
}

void Cache::store(const std::string &key, std::string_view value) const {
  const fs::path path = pathOf(key);
  const fs::path partial = path.string() + "." + std::to_string(gettid());
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  std::ofstream(partial, std::ios::binary) << contentHash(key + contentHash(value)) << value;
  fs::rename(partial, path, ignored);
  trim(path.parent_path());
}

void Cache::trim(const fs::path &shelf) const {
  std::vector<std::tuple<time_t, long, std::uint64_t, fs::path>> entries;
  std::uint64_t total = 0;
  std::error_code error;
  for (const fs::directory_entry &entry : fs::directory_iterator(shelf, error)) {
    struct stat status;
    // The folder is the user's choice, so only files named like entries are ours to remove.
    if (entry.path().stem().string().size() != hashLength || stat(entry.path().c_str(), &status))
      continue;
    entries.emplace_back(status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size, entry);
    total += status.st_size;
  }
  if (total <= maxBytes / shelves)
    return;
  std::ranges::sort(entries);
  for (const auto &[seconds, nanoseconds, size, path] : entries) {
    if (total <= maxBytes / shelves)
      break;
    fs::remove(path, error);
    total -= size;
  }
}

} // namespace emu
