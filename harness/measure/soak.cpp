#include "harness/measure/soak.hpp"

#include <algorithm>

#include "harness/measure/statistics.hpp"

namespace polybench {

Soak::Soak(Trial::Setup setup)
    : trial_(std::move(setup)), first_outputs_(trial_.setup().backend, false) {}

bool Soak::repeats_first_run() const {
  return std::ranges::equal(
      trial_.outputs(), first_outputs_.arrays(), [&](Trial::Output now, Block first) {
        return trial_.setup().backend.agree(now.block, first, now.type, leeway_);
      });
}

Outcome Soak::run_for(double seconds, std::optional<Stretch>& stretch) {
  if (first_outputs_.arrays().empty()) {
    trial_.reset();
    trial_.run();
    const Verdict first = trial_.judge();
    if (!first.fault.empty()) return Outcome::of(Status::wrong, first.fault);
    leeway_ = first.leeway;
    for (const auto& [output, type] : trial_.outputs())
      trial_.setup().backend.copy(first_outputs_.allocate("", output.bytes, ElementType::int32),
                                  output);
  }

  const double start = Trial::wall_seconds();
  std::vector<double> times;
  // A stretch of a long burn could hold more microsecond runs than is worth keeping.
  constexpr std::size_t most_times = 100'000;
  Stretch done;
  do {
    trial_.reset();
    const double time = trial_.run();
    if (times.size() < most_times) times.push_back(time);
    done.runs++;
    done.busy += time;
    if (repeats_first_run()) continue;
    if (const std::string fault = trial_.judge().fault; !fault.empty())
      return Outcome::of(Status::wrong, "right in its first run but not in a later one: " + fault);
  } while (Trial::wall_seconds() < start + seconds);

  done.busy /= Trial::wall_seconds() - start;
  done.median_seconds = summarize(std::move(times)).median;
  stretch = done;
  return Outcome::of(Status::ok, "");
}

}  // namespace polybench
