#include "engines/cpu/thread_pool.h"

#include <algorithm>
#include <cfenv>
#include <chrono>
#include <pthread.h>
#include <sched.h>

namespace emu {
namespace {

/// Launches often follow one another more closely than a sleeping thread can wake.
template <typename Condition> void spinBriefly(Condition holds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(50);
  while (!holds() && std::chrono::steady_clock::now() < end)
    std::this_thread::yield();
}

} // namespace

ThreadPool::ThreadPool() {
  cpu_set_t allowed;
  const bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  cores = known ? CPU_COUNT(&allowed) : std::thread::hardware_concurrency();
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex);
    stopping = true;
  }
  posted.notify_all();
  for (std::thread &helper : helpers)
    helper.join();
}

void ThreadPool::share(std::uint64_t threads, const std::function<void()> &work) {
  if (threads <= 1 || cores == 1)
    return work();
  Job job{work, static_cast<unsigned>(std::min<std::uint64_t>(threads, cores) - 1)};
  std::unique_lock lock(mutex);
  while (helpers.size() < job.vacancies)
    helpers.emplace_back([this] { help(); });
  jobs.push_back(&job);
  wanted = true;
  lock.unlock();
  posted.notify_all();

  work();

  lock.lock();
  std::erase(jobs, &job);
  wanted = !jobs.empty();
  lock.unlock();
  spinBriefly([&] { return job.helping == 0; });
  lock.lock();
  left.wait(lock, [&] { return job.helping == 0; });
}

void ThreadPool::help() {
  pthread_setname_np(pthread_self(), "emu-worker");
  // A new thread inherits whatever rounding and flushing its creator had set.
  std::fesetenv(FE_DFL_ENV);
  while (true) {
    spinBriefly([&] { return wanted.load(); });
    std::unique_lock lock(mutex);
    posted.wait(lock, [&] { return stopping || !jobs.empty(); });
    if (stopping)
      return;
    Job &job = *jobs.front();
    ++job.helping;
    if (--job.vacancies == 0)
      std::erase(jobs, &job);
    wanted = !jobs.empty();
    lock.unlock();
    job.work();
    lock.lock();
    --job.helping;
    left.notify_all();
  }
}

} // namespace emu
