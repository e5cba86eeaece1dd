// Memory that other processes can map, and the ticket by which they find it.
#pragma once

#include <cstdint>
#include <memory>
#include <sys/types.h>

namespace emu {

class SharedFile {
public:
  struct Ticket {
    /// First, as in Intel's handles: programs pass it on, and put the receiver's own in its place.
    int descriptor;
    int originalDescriptor;
    pid_t process;
    std::uint64_t inode;
  };

  /// It holds zeros. Throws std::system_error.
  static std::shared_ptr<SharedFile> create(std::uint64_t size);
  /// Null if the ticket is none, or no process at hand has the file any longer.
  static std::shared_ptr<SharedFile> open(const Ticket &ticket);

  /// Takes the descriptor over.
  explicit SharedFile(int descriptor);
  SharedFile(const SharedFile &) = delete;
  ~SharedFile();

  Ticket ticket() const;

  const int descriptor;
  std::uint64_t size = 0;
  void *bytes = nullptr;

private:
  std::uint64_t inode = 0;
};

} // namespace emu
