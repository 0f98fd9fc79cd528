#include "harness/support/last_words.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>

#include "harness/support/text.hpp"

namespace polybench {
namespace {

constexpr int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};

std::atomic<int> caught_signal = 0;
sem_t time_to_speak;
std::mutex turn_to_speak;

void note_signal(int number) {
  caught_signal = number;
  sem_post(&time_to_speak);
}

/// Signals that are ignored, as under nohup, stay so.
void handle_ending_signals(void (*handler)(int)) {
  for (const int number : ending_signals)
    if (std::signal(number, handler) == SIG_IGN) std::signal(number, SIG_IGN);
}

}  // namespace

LastWords::LastWords(std::function<void()> speak) {
  sem_init(&time_to_speak, 0, 0);
  speaker_ = std::thread([speak = std::move(speak)] {
    while (sem_wait(&time_to_speak) != 0) {
    }
    if (caught_signal == 0) return;
    handle_ending_signals(SIG_DFL);  // a second signal need not wait
    const std::lock_guard lock(turn_to_speak);
    try {
      speak();
    } catch (const std::exception& error) {
      warn(error.what());
    }
    std::raise(caught_signal);
  });
  handle_ending_signals(note_signal);
}

LastWords::~LastWords() {
  handle_ending_signals(SIG_DFL);
  sem_post(&time_to_speak);
  speaker_.join();
}

void LastWords::unless_interrupted(const std::function<void()>& work) const {
  while (caught_signal != 0)
    pause();
  const std::lock_guard lock(turn_to_speak);
  work();
}

}  // namespace polybench
