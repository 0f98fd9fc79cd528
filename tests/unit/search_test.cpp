#include "harness/tune/search.hpp"

#include <gtest/gtest.h>

#include <random>

namespace polybench {
namespace {

/// A variant with two knobs, on a clock that each measurement advances by a second.
struct Pretender {
  std::function<double(int tile, int depth)> seconds;
  double clock = 0;

  Search search(double budget = 1000) {
    const auto measure = [this](KnobSettings knobs) {
      clock++;
      knobs.insert({{"tile", 1}, {"depth", 1}});
      Outcome outcome = Outcome::of(Status::ok, "");
      outcome.knob_candidates = {{"tile", {1, 2, 3, 4}}, {"depth", {1, 2, 3}}};
      outcome.seconds = summarize({seconds(knobs["tile"], knobs["depth"])});
      return outcome;
    };
    return search_knobs(measure, budget, [this] { return clock; });
  }
};

TEST(Search, FindsTheBestOfSeveralKnobs) {
  const Search search = Pretender{[](int tile, int depth) {
                          return 1.0 + std::abs(tile - 3) + std::abs(depth - 2);
                        }}.search();
  EXPECT_EQ(search.winner, (KnobSettings{{"tile", 3}, {"depth", 2}}));
  EXPECT_EQ(search.speedup, 4);
  EXPECT_TRUE(search.is_complete);
}

TEST(Search, OneLuckyTimeDoesNotWin) {
  bool is_lucky = true;
  Pretender pretender{[&](int tile, int) {
    return tile != 2 ? 1 : std::exchange(is_lucky, false) ? 0.5 : 1.2;
  }};
  EXPECT_TRUE(pretender.search().winner.empty());
}

TEST(Search, UnderNoiseNoWinnerIsSlowerThanTheDefaultByMoreThanTheNoise) {
  constexpr double noise = 0.05;
  int winners = 0;
  for (unsigned seed = 0; seed < 1000; seed++) {
    std::mt19937 random(seed);
    std::map<std::pair<int, int>, double> truth = {{{1, 1}, 1}};
    const auto true_seconds = [&](int tile, int depth) {
      return truth.try_emplace({tile, depth}, std::uniform_real_distribution(0.9, 1.3)(random))
          .first->second;
    };
    KnobSettings winner =
        Pretender{[&](int tile, int depth) {
          return true_seconds(tile, depth) * std::normal_distribution(1.0, noise)(random);
        }}.search()
            .winner;
    winners += !winner.empty();
    winner.insert({{"tile", 1}, {"depth", 1}});
    EXPECT_LT(true_seconds(winner["tile"], winner["depth"]), 1 + noise) << seed;
  }
  EXPECT_GT(winners, 100);
}

TEST(Search, TheRematchesEndWithinTheBudget) {
  Pretender pretender{[](int tile, int depth) { return 1.0 / tile / depth; }};
  const Search search = pretender.search(9);
  EXPECT_LE(pretender.clock, 9);
  EXPECT_FALSE(search.is_complete);
  EXPECT_FALSE(search.winner.empty());
}

}  // namespace
}  // namespace polybench
