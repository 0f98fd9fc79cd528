// python/polybench_lab/report/estimates.py has the same formulas.
#include "harness/results/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace polybench {
namespace {

/// The largest r for which the r-th smallest of n samples lies above the true median with a chance
/// of at most 2.5%. The number of samples below the median is binomial.
std::size_t interval_rank(std::size_t n) {
  double log_term = -std::log(2.0) * n, tail = 0;
  std::size_t rank = 0;
  while ((tail += std::exp(log_term)) <= 0.025) {
    log_term += std::log(static_cast<double>(n - rank) / (rank + 1));
    rank++;
  }
  return rank;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// The 97.5% point of Student's t.
double student_t(std::size_t degrees) {
  constexpr double first[] = {12.71, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
  return degrees <= std::size(first) ? first[degrees - 1] : 1.96 + 2.4 / (degrees - 1.0);
}

double mean_of_middle_half(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t cut = (values.size() + 1) / 4;
  return std::accumulate(values.begin() + cut, values.end() - cut, 0.0) / (values.size() - 2 * cut);
}

/// How far the centre of as many new values can lie from that of these: √2 times Yuen's interval
/// of a trimmed mean, since both centres vary. Under ten values, none can be spared as an outlier.
double margin_of(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t n = values.size(), cut = n < 10 ? 0 : n / 5, kept = n - 2 * cut;
  std::fill_n(values.begin(), cut, values[cut]);
  std::fill_n(values.rbegin(), cut, values[n - 1 - cut]);
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / n;
  double squares = 0;
  for (const double value : values)
    squares += (value - mean) * (value - mean);
  return student_t(kept - 1) * std::sqrt(2 * squares / (kept * (kept - 1.0)));
}

/// The logarithm of the median of each turn, when the blocks are spread evenly over so many turns.
std::vector<double> log_medians(const Timing& timing, std::size_t turns) {
  std::vector<std::vector<double>> by_turn(turns);
  auto next = timing.samples.begin();
  for (std::size_t block = 0; block < timing.blocks.size(); block++) {
    const int size = timing.blocks[block];
    if (size < 1 || size > timing.samples.end() - next)
      throw std::invalid_argument("its blocks do not match its samples");
    std::vector<double>& samples = by_turn[block * turns / timing.blocks.size()];
    samples.insert(samples.end(), next, next + size);
    next += size;
  }
  std::vector<double> logarithms(turns);
  std::ranges::transform(by_turn, logarithms.begin(),
                         [](const auto& samples) { return std::log(median_of(samples)); });
  return logarithms;
}

}  // namespace

std::optional<double> Timing::spread() const {
  if (!low || !high) return std::nullopt;
  return std::max(median - *low, *high - median) / median;
}

Timing summarize(std::vector<double> samples, const std::vector<int>& blocks) {
  std::vector<double> sorted = samples;
  std::ranges::sort(sorted);
  const std::size_t n = sorted.size();
  Timing timing{(sorted[(n - 1) / 2] + sorted[n / 2]) / 2, {}, {}, std::move(samples)};
  if (const std::size_t rank = interval_rank(n); rank > 0) {
    timing.low = sorted[rank - 1];
    timing.high = sorted[n - rank];
  }
  if (blocks.size() < 2) return timing;

  timing.blocks = blocks;
  const double factor = std::exp(margin_of(log_medians(timing, blocks.size())));
  if (timing.low && timing.high) {
    timing.low = std::min(*timing.low, timing.median / factor);
    timing.high = std::max(*timing.high, timing.median * factor);
  }
  return timing;
}

TimeRatio paired_ratio(const Timing& above, const Timing& below) {
  const std::size_t turns = std::min(above.blocks.size(), below.blocks.size());
  if (turns < 2) return unpaired_ratio(above, below);
  std::vector<double> differences = log_medians(above, turns);
  std::ranges::transform(differences, log_medians(below, turns), differences.begin(), std::minus());
  const double centre = mean_of_middle_half(differences), margin = margin_of(differences);
  return {std::exp(centre), std::exp(centre - margin), std::exp(centre + margin)};
}

TimeRatio unpaired_ratio(const Timing& above, const Timing& below) {
  const double value = above.median / below.median;
  if (!above.low || !above.high || !below.low || !below.high) return {value};
  return {value, *above.low / *below.high, *above.high / *below.low};
}

double geometric_mean(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values)
    sum += std::log(value);
  return std::exp(sum / values.size());
}

}  // namespace polybench
