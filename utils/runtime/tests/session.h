// Lets a test be a tiny Level Zero program. The driver reads its settings once and may end the
// process, so each program runs in a child.
#pragma once

#include "library/dispatch.h"

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace emu::test {

inline constexpr std::uint64_t forever = UINT64_MAX;

inline const Dispatch &ze() { return dispatch(); }

inline void ok(ze_result_t result) { ASSERT_EQ(result, ZE_RESULT_SUCCESS); }

/// A context for the first driver, and one of its devices. What it makes is destroyed with it,
/// newest first.
class Session {
public:
  explicit Session(std::uint32_t deviceIndex = 0);
  ~Session();

  std::uint64_t *shared(std::size_t bytes = 8); ///< Zeroed.
  char *onDevice(std::size_t bytes, std::size_t alignment = 0);
  ze_command_list_handle_t immediateList(bool inOrder = true);
  ze_command_list_handle_t regularList(bool inOrder = true);
  ze_command_queue_handle_t queue();
  ze_fence_handle_t fence(ze_command_queue_handle_t queue);
  ze_event_pool_handle_t pool(bool counterBased = false);
  ze_event_handle_t event(ze_event_pool_handle_t pool = nullptr);
  ze_module_handle_t module(std::string_view text = "kernels",
                            const ze_module_constants_t *constants = nullptr);
  ze_kernel_handle_t kernel(const char *name, ze_module_handle_t module = nullptr);

  /// Appends a kernel of the test engine, with its two arguments.
  void launch(ze_command_list_handle_t list, const char *name, void *target, std::uint32_t value,
              ze_event_handle_t signal = nullptr, ze_event_handle_t wait = nullptr);

  /// Destroys or frees something ahead of its time.
  ze_result_t release(void *made);
  /// Leaves it to the test.
  void disown(void *made) { releasers.erase(made); }

  ze_driver_handle_t driver = nullptr;
  ze_device_handle_t device = nullptr;
  ze_context_handle_t context = nullptr;

private:
  template <typename T, typename Releaser> T *own(T *made, Releaser releaser);

  std::vector<void *> order;
  std::map<void *, std::function<ze_result_t()>> releasers;
};

ze_result_t finish(ze_command_list_handle_t list, std::uint64_t timeout = forever);
ze_result_t copy(ze_command_list_handle_t list, void *to, const void *from, std::size_t size);

using Environment = std::map<std::string, std::string>;

/// `errors` is a regular expression for all of standard error.
void expectExit(int status, const std::string &errors, const std::function<void()> &program,
                const Environment &environment = {});

/// The program's own assertions hold, and the driver has nothing to say.
void expectClean(const std::function<void(Session &)> &program, const Environment & = {});

/// The faulty program gets the finding, and its twin is clean.
void expectFinding(const std::string &finding,
                   const std::function<void(Session &, bool faulty)> &program,
                   const Environment & = {});

} // namespace emu::test
