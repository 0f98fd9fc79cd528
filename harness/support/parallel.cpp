#include "harness/support/parallel.hpp"

#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include "harness/support/host.hpp"

namespace polybench {

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
  const auto take_work = [&] {
    try {
      for (std::size_t number = next++; number < count && !has_failed; number = next++)
        work(number);
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  };

  std::vector<std::thread> threads(std::min<std::size_t>(count, usable_cpus()));
  for (std::thread& thread : threads)
    thread = std::thread(take_work);
  for (std::thread& thread : threads)
    thread.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace polybench
