// The runtime's own threads. Their names tell them from the program's.
#pragma once

#include <pthread.h>
#include <string_view>
#include <thread>
#include <unistd.h>

namespace emu {

inline constexpr std::string_view ownThreadPrefix = "emu-";

template <typename Body> void startThread(const char *name, Body body) {
  std::thread([name, body] {
    pthread_setname_np(pthread_self(), name);
    body();
  }).detach();
}

inline pid_t threadId() {
  static thread_local const pid_t id = gettid();
  return id;
}

} // namespace emu
