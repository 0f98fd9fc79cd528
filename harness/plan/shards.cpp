#include "harness/plan/shards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/support/text.hpp"

namespace polybench {

namespace {

/// The numbers of each shard's batches. The longest case goes first, each to the shard that has
/// least so far.
std::vector<std::vector<std::size_t>> split_sweep(const std::vector<Batch>& batches, int shards) {
  constexpr double seconds_of_any_case = 3;
  std::multimap<double, std::size_t, std::greater<>> by_cost;
  for (std::size_t number = 0; number < batches.size(); number++)
    by_cost.emplace(seconds_of_any_case + batches[number].cases.front().problem.classic_seconds(),
                    number);

  std::set<std::pair<double, int>> by_load;
  for (int shard = 0; shard < shards; shard++)
    by_load.emplace(0, shard);
  std::vector<std::vector<std::size_t>> split(shards);
  for (const auto& [cost, number] : by_cost) {
    const auto [load, shard] = by_load.extract(by_load.begin()).value();
    split[shard].push_back(number);
    by_load.emplace(load + cost, shard);
  }
  std::ranges::for_each(split, std::ranges::sort);
  return split;
}

}  // namespace

std::vector<Shard> describe_shards(const std::vector<Batch>& batches, std::uint64_t seed,
                                   int shards) {
  std::vector<Shard> described;
  std::string sweep = std::to_string(seed);
  for (const std::vector<std::size_t>& numbers : split_sweep(batches, shards)) {
    Shard& shard = described.emplace_back();
    shard.number = described.size();
    shard.of = shards;
    for (const std::size_t number : numbers) {
      const Batch& batch = batches[number];
      Shard::Case& planned = shard.cases.emplace_back(Shard::Case{
          number + 1, batch.kernel.name(), name_of(batch.type), batch.cases.front().sizes, {}});
      for (const Variant& variant : batch.variants)
        planned.variants.push_back(variant.name);
      sweep += fmt::format("\n{} {}", shard.number, planned.name());
    }
  }
  sweep = digest_text(fmt::format("{} {}", shards, sweep));
  for (Shard& shard : described)
    shard.sweep = sweep;
  return described;
}

}  // namespace polybench
