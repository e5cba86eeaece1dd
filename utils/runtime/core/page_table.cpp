#include "core/page_table.h"

#include <utility>

namespace emu {
namespace {

struct LatestTable {
  std::mutex lock;
  std::shared_ptr<const PageTable> table;
  bool stale = false;
};

LatestTable &latestTable() {
  static auto *const instance = new LatestTable;
  return *instance;
}

} // namespace

std::shared_ptr<const PageTable> PageTable::current() {
  LatestTable &latest = latestTable();
  const std::lock_guard guard(latest.lock);
  if (std::exchange(latest.stale, false)) {
    const auto table = std::make_shared<const PageTable>(liveMemoryObjects());
    latest.table = table->mappings.empty() ? nullptr : table;
  }
  return latest.table;
}

void PageTable::mappingsChanged() {
  const std::lock_guard guard(latestTable().lock);
  latestTable().stale = true;
}

PageTable::PageTable(const std::vector<MemoryObject> &objects) {
  for (const MemoryObject &object : objects)
    if (object.physical != 0)
      mappings.push_back({object.begin, object.end(), object.physical - object.begin});

  const auto physicalBegin = [](const Mapping &mapping) { return mapping.begin + mapping.shift; };
  std::vector<Mapping> sorted = mappings;
  std::ranges::sort(sorted, {}, physicalBegin);
  PageTable shared;
  std::uint64_t reach = 0;
  for (auto mapping = sorted.begin(); mapping != sorted.end(); ++mapping) {
    const std::uint64_t end = mapping->end + mapping->shift;
    if (physicalBegin(*mapping) < reach ||
        (mapping + 1 != sorted.end() && physicalBegin(mapping[1]) < end))
      shared.mappings.push_back(*mapping);
    reach = std::max(reach, end);
  }
  std::ranges::sort(shared.mappings, {}, &Mapping::begin);
  if (!shared.mappings.empty())
    onlyAliases = std::make_shared<const PageTable>(std::move(shared));
}

} // namespace emu
