#include "harness/measure/tiled_trial.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <bit>

#include "harness/check/poison.hpp"
#include "harness/check/residual.hpp"
#include "harness/measure/fifo_scope.hpp"
#include "harness/measure/watchdog.hpp"
#include "harness/support/host.hpp"
#include "harness/support/text.hpp"

namespace polybench {

TiledTrial::TiledTrial(Setup setup)
    : setup_(std::move(setup)),
      stopwatch_(setup_.method.timer),
      problem_(setup_.kernel.define(setup_.type, setup_.sizes, {})),
      memory_(setup_.backend, setup_.method.guard_zones),
      workspace_(setup_.backend, memory_, setup_.threads, setup_.knobs) {
  if (!problem_.identity ||
      std::ranges::count(problem_.arrays, 2, &Array::rank) != std::ssize(problem_.arrays))
    throw Unavailable("ranks need a kernel of matrices whose problem.hpp states an identity");

  // No rank has a whole array, so these only tell the views apart, and reading one crashes.
  std::vector<void*> addresses(problem_.arrays.size());
  for (std::uintptr_t index = 0; index < addresses.size(); index++)
    addresses[index] = std::bit_cast<void*>((index + 1) * alignof(std::max_align_t));
  problem_ = setup_.kernel.define(setup_.type, setup_.sizes, addresses);
  make_tiles();
}

void TiledTrial::make_tiles() {
  Ranks& ranks = setup_.ranks;
  const Array& output = problem_.arrays[problem_.identity.value().of_outputs.factors.front().array];
  const Index side = ranks.tile_side(std::min(output.shape[0], output.shape[1]), workspace_);
  const auto tiling_of = [&](const Array& array) {
    return Tiling::over(ranks.count(), array.shape[0], array.shape[1], side);
  };

  const Watchdog watchdog(patience_seconds());
  double needed = 0;
  for (const Array& array : problem_.arrays)
    needed += TiledArray::most_bytes(array, tiling_of(array)) * ranks.count_on_this_host();
  const double available = available_memory_bytes();
  const std::string shortage = ranks.first_text(
      needed <= available ? ""
                          : fmt::format("the ranks on one host need {}, but {} is available",
                                        bytes_text(needed), bytes_text(available)));
  if (!shortage.empty()) throw Unavailable(shortage);

  arrays_.reserve(problem_.arrays.size());
  for (const Array& array : problem_.arrays) {
    TiledArray& tiled = arrays_.emplace_back(
        array, setup_.seed, tiling_of(array), ranks.rank(), [&](std::size_t bytes) {
          return memory_.allocate("the tiles of " + array.name, bytes, array.type);
        });
    if (array.role == Role::in) tiled.restore_input();
    workspace_.add_tiles(array.address, tiled.own_tiles());
  }
  const Tiling grid = tiling_of(output);
  workspace_.note(
      "tiles", fmt::format("{0} × {0} on a grid of {1} × {2}", side, grid.grid_rows, grid.grid_cols)
                   .c_str());
}

double TiledTrial::patience_seconds() const {
  return setup_.timeout_seconds + 30 + problem_.compulsory_bytes / 1e7;
}

void TiledTrial::reset() {
  for (TiledArray& tiled : arrays_)
    if (tiled.array().is_overwritten_input())
      tiled.restore_input();
    else if (!tiled.array().has_input())
      setup_.backend.fill(tiled.block(), poison_pattern(tiled.array().type));
  workspace_.reset_for_run();
}

void TiledTrial::flush_caches() {
  if (setup_.method.cold_cache) setup_.backend.flush(memory_.arrays());
}

double TiledTrial::run() {
  {
    const Watchdog watchdog(patience_seconds());
    setup_.ranks.line_up();
  }
  const Watchdog watchdog(setup_.timeout_seconds);
  const double sent_before = setup_.ranks.bytes_sent();
  const double seconds = stopwatch_.seconds_of([&] {
    setup_.variant(setup_.type, problem_.views.get(), workspace_);
    setup_.backend.finish();
  });
  bytes_sent_ = setup_.ranks.bytes_sent() - sent_before;
  return setup_.ranks.largest(seconds);
}

double TiledTrial::wall_seconds() {
  const Watchdog watchdog(patience_seconds());
  return setup_.ranks.largest(setup_.ranks.rank() == 0 ? polybench_wall_seconds() : 0);
}

Verdict TiledTrial::judge() {
  const Watchdog watchdog(patience_seconds());
  std::string fault = memory_.find_stray_write();
  for (const TiledArray& tiled : arrays_)
    if (fault.empty() && tiled.array().role == Role::in) fault = tiled.find_change();
  Verdict verdict{0, 0, setup_.ranks.first_text(fault)};
  verdict.add(judge_residual(problem_.identity.value(), arrays_, setup_.ranks, problem_.tolerance));
  return verdict;
}

void TiledTrial::record_conditions(Outcome& outcome) {
  stopwatch_.record_in(outcome);
  outcome.scheduling = scheduling_in_force();
  if (setup_.method.fifo)
    outcome.notes[fifo_refusal_note] = "the threads of a rank poll, and would starve each other";
  for (const std::string& event : setup_.method.counters)
    outcome.counters.push_back({event, {}, "events are not counted over ranks"});

  const Watchdog watchdog(patience_seconds());
  long double sent = bytes_sent_;
  setup_.ranks.add_up({&sent, 1});
  outcome.bytes_sent = sent;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  outcome.rank_memory_bytes = setup_.ranks.largest(1024.0 * usage.ru_maxrss);
}

}  // namespace polybench
