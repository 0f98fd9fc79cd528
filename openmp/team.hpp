// Evens out work among cores of unequal speed, as on a hybrid CPU or a shared virtual machine. Each
// thread works through a loop of its own from the front, which keeps its streams long and its data
// in its own cache. A thread that has finished takes pieces from the back of the others' loops.
#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>

#include "openmp/progress.hpp"

namespace openmp {

/// Make it before a parallel region. A default one only runs each thread's own loops.
class Team {
 public:
  Team() = default;
  static Team for_operations(Context& cpu, double operations) { return {cpu, operations / 5e10}; }
  static Team for_bytes(Context& cpu, double bytes) { return {cpu, bytes / 1e10}; }

  /// Whether loops come in pieces, so that what follows a piece is usually its thread's next one.
  bool helps() const { return loops_ != nullptr; }

  /// Calls `visit(begin, end)` for pieces that cover 0 to `count`, on this thread or on helpers,
  /// and returns when all are done. The last `own_steps` are not worth a helper's cold start.
  template <class Visit> void offer(Index count, const Visit& visit, Index own_steps = 0) const {
    if (!loops_) return visit(0, count);
    const Work work{&visit, [](const void* closure, Index begin, Index end) {
                      (*static_cast<const Visit*>(closure))(begin, end);
                    }};
    run(count, work, own_steps);
  }

  /// Helps the others until all have come here. Every thread must call it, but it is no barrier.
  void help() const {
    if (!loops_) return;
    const Index size = omp_get_num_threads(), self = omp_get_thread_num();
    const Index all_here = (atomic(loops_->arrivals)++ / size + 1) * size;
    for (Index polls = 1; atomic(loops_->arrivals) < all_here; polls++) {
      for (Index other = 1; other < size; other++)
        while (take_piece(loops_[(self + other) % size])) {
        }
      rest_between(polls);
    }
  }

  /// Every thread offers its share of the steps from 0 to `count`, and then helps.
  void share_out(Index count, const auto& visit) const {
    const Index size = omp_get_num_threads(), self = omp_get_thread_num();
    const Index first = count * self / size;
    offer(count * (self + 1) / size - first,
          [&](Index begin, Index end) { visit(first + begin, first + end); });
    help();
  }

 private:
  struct Work {
    const void* closure;
    void (*call)(const void* closure, Index begin, Index end);
  };

  /// A thread's open loop. `work` and `back` are read only by whoever has taken steps from `left`.
  struct alignas(128) Loop {
    Index left, own_steps, back, helped;
    Work work;
    /// Only the first loop's counts.
    alignas(64) Index arrivals;
  };

  /// Shorter shares end before a helper could join in.
  static constexpr double least_seconds_each = 1e-4;

  Team(Context& cpu, double seconds_alone) {
    if (cpu.threads() > 1 && seconds_alone > least_seconds_each * cpu.threads())
      loops_ = reinterpret_cast<Loop*>(
          cpu.counters(cpu.threads() * Index{sizeof(Loop) / sizeof(unsigned)}).data());
  }

  static std::atomic_ref<Index> atomic(Index& word) { return std::atomic_ref(word); }

  /// Takes a fraction of the steps that are left, unless those are `spared` or fewer.
  static Index take(Loop& loop, Index fraction, Index spared) {
    for (Index left = atomic(loop.left); left > spared;)
      if (const Index steps = polybench::ceil_div(left, fraction);
          atomic(loop.left).compare_exchange_weak(left, left - steps))
        return steps;
    return 0;
  }

  [[gnu::noinline]] void run(Index count, Work work, Index own_steps) const {
    Loop& loop = loops_[omp_get_thread_num()];
    loop.work = work;
    loop.back = count;
    loop.helped = 0;
    atomic(loop.own_steps) = own_steps;
    atomic(loop.left) = count;
    Index front = 0;
    for (Index steps = 0; (steps = take(loop, 5, 0)) > 0; front += steps)
      work.call(work.closure, front, front + steps);
    for (Index polls = 1; atomic(loop.helped) < count - front; polls++)
      rest_between(polls);
  }

  static bool take_piece(Loop& loop) {
    const Index steps = take(loop, 4, atomic(loop.own_steps));
    if (steps == 0) return false;
    const Index end = atomic(loop.back).fetch_sub(steps);
    loop.work.call(loop.work.closure, end - steps, end);
    atomic(loop.helped) += steps;
    return true;
  }

  Loop* loops_ = nullptr;
};

}  // namespace openmp
