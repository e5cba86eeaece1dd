// Submitted commands, and the lists and queues that carry them.
#pragma once

#include "core/command.h"

#include <list>

namespace emu {

struct Stream;

/// One submission of a command. Its events are bound to the signals that they stood for then.
struct Task {
  enum class State : std::uint8_t { Queued, Ready, Running, Polling };

  bool started() const { return state >= State::Running; }

  std::shared_ptr<const Command> command;
  std::vector<std::shared_ptr<Signal>> waits = {};
  std::shared_ptr<Signal> signal = {};
  std::vector<std::shared_ptr<Object>> uses = {};
  Stream *stream = nullptr;
  std::uint64_t number = 0; ///< In the order of submission.
  State state = State::Queued;
  CommandClock clock = {};     ///< What it is ordered after; complete once it is ready.
  std::uint64_t startedAt = 0; ///< In nanoseconds.

  // The schedule sets these.
  std::pair<std::uint64_t, std::uint64_t> rank = {};
  std::optional<std::uint64_t> seed = {};
  std::uint64_t chosenAt = 0;

  // While it polls: its count of progress, and how often it has given that same count of late.
  std::uint64_t progress = 0;
  unsigned standstills = 0;
};

/// The unfinished tasks of a command queue, or of an immediate list.
struct Stream {
  std::string name;
  std::shared_ptr<Device> device;
  std::uint64_t context = 0; ///< Its id.
  std::uint32_t ordinal = 0;
  bool synchronous = false;
  std::list<Task> tasks = {}; ///< Those that are still queued come last.
  CommandClock started = {};  ///< What every task that is still queued will be ordered after.
  CommandClock finished = {};
};

struct CommandQueue : ObjectOf<ObjectKind::CommandQueue, ze_command_queue_handle_t> {
  std::shared_ptr<Stream> stream;
};

/// What may be changed of a recorded command. Its id is its place among the list's, plus one.
struct MutableCommand {
  ze_mutable_command_exp_flags_t flags = 0;
  std::vector<std::shared_ptr<Kernel>> kernels = {}; ///< Those that it may switch between.
  std::optional<std::size_t> index = {};             ///< In the list, once it has been appended.
  std::size_t waitSlots = 0;
  /// While a launch is being updated: its kernel, with the launch's own state.
  std::optional<Kernel> draft = {};
};

struct CommandList : ObjectOf<ObjectKind::CommandList, ze_command_list_handle_t> {
  std::shared_ptr<Device> device;
  std::uint32_t ordinal = 0;
  bool inOrder = false;
  bool takesCounterBasedEvents = false;
  std::shared_ptr<Stream> stream; ///< Set for an immediate list, which records nothing.
  std::vector<std::shared_ptr<const Command>> recorded;
  bool closed = false;
  bool isMutable = false;
  std::vector<MutableCommand> mutableCommands;
};

} // namespace emu
