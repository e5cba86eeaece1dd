// Threads that lend a hand to whoever has work to share.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace emu {

class ThreadPool {
public:
  /// One thread for each core that the process may use, the caller's included.
  ThreadPool();
  ~ThreadPool();

  unsigned size() const { return cores; }

  /// Calls `work` on this thread, and on idle ones up to `threads` in all. The caller never waits
  /// for a thread to come free, so `work` has to be able to do the whole job alone.
  void share(std::uint64_t threads, const std::function<void()> &work);

private:
  struct Job {
    const std::function<void()> &work;
    unsigned vacancies;
    std::atomic<unsigned> helping = 0;
  };

  void help();

  unsigned cores;
  std::mutex mutex;
  std::condition_variable posted, left;
  std::vector<Job *> jobs;
  std::atomic<bool> wanted = false;
  bool stopping = false;
  std::vector<std::thread> helpers;
};

} // namespace emu
