// Commands, and the lists and queues that carry them.
#pragma once

#include "core/engine.h"
#include "core/event.h"

#include <deque>
#include <functional>

namespace emu {

/// What a command learns when it runs.
struct Execution {
  const Device &device;
  std::optional<std::uint64_t> seed;
  LaunchObserver &observer;
};

struct Command {
  const char *what = "";
  /// Runs without the driver's lock. False ends the program. Empty if the command only orders.
  std::function<bool(const Execution &)> action = {};
  std::shared_ptr<Object> kernel = {};
  std::vector<std::shared_ptr<Event>> waits = {};
  std::shared_ptr<Event> signals = {};
  std::shared_ptr<Event> resets = {};
};

/// One submission of a command. Its events are bound to the signals that they stood for then.
struct Task {
  std::shared_ptr<const Command> command;
  std::vector<std::shared_ptr<Signal>> waits = {};
  std::shared_ptr<Signal> signal = {};
  std::vector<std::shared_ptr<Object>> uses = {};
  std::uint64_t number = 0;
  std::optional<std::uint64_t> seed = {};
};

/// Tasks that run one after the other: those of a command queue, or of an immediate list.
struct Stream {
  std::string name;
  std::shared_ptr<Device> device;
  bool synchronous = false;
  std::deque<Task> tasks = {};
  bool running = false;        ///< Whether the first task has started.
  bool polling = false;        ///< Whether it has been seen to wait for a change in memory.
  std::uint64_t startedAt = 0; ///< In nanoseconds.
};

struct CommandQueue : ObjectOf<ObjectKind::CommandQueue, ze_command_queue_handle_t> {
  std::shared_ptr<Stream> stream;
};

struct CommandList : ObjectOf<ObjectKind::CommandList, ze_command_list_handle_t> {
  std::shared_ptr<Device> device;
  std::uint32_t ordinal = 0;
  std::shared_ptr<Stream> stream; ///< Set for an immediate list, which records nothing.
  std::vector<std::shared_ptr<const Command>> recorded;
  bool closed = false;
};

} // namespace emu
