// Reservations of addresses, and the physical memory that is mapped into them.
#pragma once

#include "core/device.h"
#include "core/heap.h"
#include "core/scheduler.h"

namespace emu {

struct PhysicalMemory : ObjectOf<ObjectKind::PhysicalMemory, ze_physical_mem_handle_t> {
  MemoryObject block;
};

/// All reservations lie in one range of the engine's. A program can then extend one at its end, and
/// a shadow lies at the same distance from each. The map of memory holds their pieces.
///
/// Needs the driver's lock. Ranges are whole pages that the caller has checked.
class VirtualMemory {
public:
  VirtualMemory(Engine &engine, Heap &heap, Scheduler &scheduler)
      : engine(engine), heap(heap), scheduler(scheduler) {}

  /// Begins at `wish` if that is free. Zero when the addresses have run out.
  std::uint64_t reserve(std::uint64_t wish, std::uint64_t size, const Context &context);
  bool isReservation(std::uint64_t begin, std::uint64_t size) const;
  void free(std::uint64_t begin, std::uint64_t size);

  void map(std::uint64_t begin, std::uint64_t size, const MemoryObject &block,
           std::uint64_t offset);
  /// Passes over what is not mapped.
  void unmap(std::uint64_t begin, std::uint64_t size);
  void setAccess(std::uint64_t begin, std::uint64_t size, ze_memory_access_attribute_t access);

  /// Frees the physical memory once its last mapping has gone.
  void release(const MemoryObject &block);

private:
  struct Use {
    std::uint64_t mappedBytes = 0;
    bool released = false;
  };

  bool isFree(std::uint64_t begin, std::uint64_t size) const;
  std::uint64_t findRoom(std::uint64_t size) const;
  void unmapPiece(const MemoryObject &piece);
  void freeIfUnused(const MemoryObject &block);

  Engine &engine;
  Heap &heap;
  Scheduler &scheduler;
  MemoryObject arena;                                  ///< Empty until the first reservation.
  std::map<std::uint64_t, std::uint64_t> reservations; ///< Each one's end, by its beginning.
  std::uint64_t lastEnd = 0;
  std::map<std::uint64_t, Use> uses; ///< By the id of the physical memory.
};

/// Copies of the pieces in a range, cut at its ends.
std::vector<MemoryObject> piecesIn(std::uint64_t begin, std::uint64_t size);

} // namespace emu
