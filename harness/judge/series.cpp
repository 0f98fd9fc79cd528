#include "harness/judge/series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace polybench {
namespace {

// More would hardly narrow the interval, which is mostly the spread between the blocks.
constexpr int fewest_samples = 6, most_samples = 72;
constexpr double wanted_spread = 0.01;

}  // namespace

void Series::add(double sample, double cost) {
  samples_.push_back(sample);
  blocks_.back()++;
  spent_seconds_ += cost;
}

bool Series::leave_out(double cost) {
  if (lost_seconds_ + cost > budget_seconds_ * std::min(progress(), 1.0)) {
    kept_disturbed_++;
    return false;
  }
  lost_seconds_ += cost;
  spent_seconds_ += cost;
  left_out_++;
  return true;
}

void Series::end_block() {
  if (blocks_.back() == 0) blocks_.pop_back();
}

void Series::describe_in(std::map<std::string, std::string>& notes) const {
  if (left_out_ > 0)
    notes[left_out_note] = fmt::format("{} of {} runs had to wait for a CPU, and are no samples",
                                       left_out_, left_out_ + samples_.size());
  // Fewer than that hardly move the median.
  if (4 * kept_disturbed_ > std::ssize(samples_))
    notes[disturbed_note] =
        "its threads had to wait for a CPU, so the time is too long: other programs were running, "
        "or it has more threads than there are CPUs";
}

void Series::add_cost_of_start(double cost) {
  if (std::ssize(blocks_) >= wanted_blocks_) spent_seconds_ += cost;
}

void Series::extend() {
  repeat_ += repeat_ / wanted_blocks_;
  budget_seconds_ += budget_seconds_ / wanted_blocks_++;
}

// Each block brings the series up to its share of the whole. A block can end before that, when its
// executor has seen all the input sets, and then further blocks follow.
bool Series::is_block_full() const {
  const bool is_further = std::ssize(blocks_) > wanted_blocks_;
  const double share = std::min(progress(), 1.0);
  const int all = std::ssize(samples_), own = is_further ? all : blocks_.back();
  if (repeat_ > 0)
    return all >= repeat_ || std::int64_t{all} * wanted_blocks_ >= repeat_ * std::ssize(blocks_);
  if (all < fewest_samples * share || own < std::ceil(1.0 * fewest_samples / wanted_blocks_) ||
      blocks_.back() == 0)
    return false;
  return (all >= most_samples * share && own >= fewest_samples) ||
         spent_seconds_ > budget_seconds_ * share ||
         summarize({samples_.end() - own, samples_.end()}).spread().value_or(1) <= wanted_spread;
}

bool Series::is_complete() const {
  if (repeat_ > 0) return std::ssize(samples_) >= repeat_;
  return std::ssize(blocks_) >= wanted_blocks_ && is_block_full();
}

}  // namespace polybench
