#include "core/virtual_memory.h"

#include "core/page_table.h"

namespace emu {
namespace {

/// Is left free after a reservation, for it to grow into and for an overrun to land in.
constexpr std::uint64_t gapPages = 256;

} // namespace

std::vector<MemoryObject> piecesIn(std::uint64_t begin, std::uint64_t size) {
  std::vector<MemoryObject> pieces;
  changePieces(begin, begin + size, [&](const MemoryObject &piece) { pieces.push_back(piece); });
  return pieces;
}

bool VirtualMemory::isFree(std::uint64_t begin, std::uint64_t size) const {
  if (!arena.holds(begin, size))
    return false;
  const auto after = reservations.lower_bound(begin + size);
  return after == reservations.begin() || std::prev(after)->second <= begin;
}

/// Addresses are used again as late as possible, so that a stale pointer is found.
std::uint64_t VirtualMemory::findRoom(std::uint64_t size) const {
  const std::uint64_t gap = gapPages * engine.info().pageBytes;
  for (const std::uint64_t end : {lastEnd, arena.begin})
    if (isFree(end + gap, size))
      return end + gap;
  for (const auto &[begin, end] : reservations)
    if (isFree(end + gap, size))
      return end + gap;
  return 0;
}

std::uint64_t VirtualMemory::reserve(std::uint64_t wish, std::uint64_t size,
                                     const Context &context) {
  if (arena.size == 0) {
    const EngineInfo &info = engine.info();
    const auto first = reinterpret_cast<std::uint64_t>(
        engine.allocate(MemoryKind::Virtual, info.virtualBytes, info.pageBytes));
    if (first == 0)
      return 0;
    arena = {.begin = first,
             .size = info.virtualBytes,
             .kind = MemoryKind::Virtual,
             .accessible = false,
             .paddedBegin = first,
             .paddedSize = info.virtualBytes,
             .shadows = std::make_shared<Shadows>()};
    engine.allocated(arena);
    lastEnd = first;
  }
  const std::uint64_t begin = isFree(wish, size) ? wish : findRoom(size);
  if (begin == 0)
    return 0;
  lastEnd = begin == wish ? std::max(lastEnd, begin + size) : begin + size;
  for (const MemoryObject &freed : piecesIn(begin, size))
    removeMemoryObject(freed);
  MemoryObject piece = arena;
  piece.paddedBegin = piece.begin = begin;
  piece.paddedSize = piece.size = size;
  piece.context = context.id;
  addMemoryObject(piece);
  reservations[begin] = begin + size;
  return begin;
}

bool VirtualMemory::isReservation(std::uint64_t begin, std::uint64_t size) const {
  const auto found = reservations.find(begin);
  return found != reservations.end() && found->second == begin + size;
}

void VirtualMemory::free(std::uint64_t begin, std::uint64_t size) {
  unmap(begin, size);
  changePieces(begin, begin + size, [](MemoryObject &piece) { piece.freed = true; });
  reservations.erase(begin);
}

void VirtualMemory::map(std::uint64_t begin, std::uint64_t size, const MemoryObject &block,
                        std::uint64_t offset) {
  const auto assign = [&](MemoryObject &piece) {
    piece.physical = block.begin + offset + (piece.begin - begin);
    piece.device = block.device;
  };
  for (MemoryObject &piece : piecesIn(begin, size)) {
    assign(piece);
    engine.map(piece);
  }
  changePieces(begin, begin + size, assign);
  uses[block.id].mappedBytes += size;
  PageTable::mappingsChanged();
}

void VirtualMemory::unmap(std::uint64_t begin, std::uint64_t size) {
  for (const MemoryObject &piece : piecesIn(begin, size))
    if (!piece.isUnmapped())
      unmapPiece(piece);
  setAccess(begin, size, ZE_MEMORY_ACCESS_ATTRIBUTE_NONE);
}

void VirtualMemory::unmapPiece(const MemoryObject &piece) {
  for (const auto &observer : scheduler.observers)
    observer->freeing(piece);
  changePieces(piece.begin, piece.end(), [](MemoryObject &same) { same.physical = 0; });
  PageTable::mappingsChanged();
  engine.unmap(piece);
  const MemoryObject block = findMemoryObject(piece.physical).value();
  uses[block.id].mappedBytes -= piece.size;
  freeIfUnused(block);
}

void VirtualMemory::setAccess(std::uint64_t begin, std::uint64_t size,
                              ze_memory_access_attribute_t access) {
  changePieces(begin, begin + size, [&](MemoryObject &piece) {
    piece.accessible = access != ZE_MEMORY_ACCESS_ATTRIBUTE_NONE;
    piece.readOnly = access == ZE_MEMORY_ACCESS_ATTRIBUTE_READONLY;
    if (!piece.isUnmapped())
      engine.protect(piece);
  });
}

void VirtualMemory::release(const MemoryObject &block) {
  uses[block.id].released = true;
  freeIfUnused(block);
}

void VirtualMemory::freeIfUnused(const MemoryObject &block) {
  if (const Use &use = uses[block.id]; !use.released || use.mappedBytes > 0)
    return;
  uses.erase(block.id);
  heap.free(block, scheduler.nextTaskNumber());
}

} // namespace emu
