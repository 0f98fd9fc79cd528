// The order in which the tiles of blocked Floyd-Warshall are visited. A round is one tile's worth
// of pivots. Only the pivots' own row and column of tiles must be up to date in each round, so the
// other tiles let several rounds gather and take them in one visit.
#pragma once

#include <algorithm>
#include <vector>

/// Brings tile (i, j) from round `first` up to, but not including, round `end`.
struct alignas(8) Visit {
  unsigned short i, j, first, end;
};

/// Each visit needs only earlier ones.
inline std::vector<Visit> plan_visits(int tiles, int gathered) {
  std::vector<Visit> visits;
  std::vector<int> rounds_done(std::size_t(tiles) * tiles);
  const auto visit = [&](int i, int j, int end) {
    int& done = rounds_done[std::size_t(i) * tiles + j];
    using Field = unsigned short;
    if (done < end) visits.push_back({Field(i), Field(j), Field(done), Field(end)});
    done = std::max(done, end);
  };
  // Tiles that hold pivots soon are left alone, so that those visits need not wait for these.
  const auto catch_up = [&](int round, int first_row, int end_row) {
    const auto soon = [&](int index) { return index == round || index == round + 1; };
    for (int i = first_row; i < end_row; i++)
      for (int j = 0; j < tiles; j++)
        if ((i + round) % gathered == 0 && !soon(i) && !soon(j)) visit(i, j, round);
  };

  for (int round = 0; round < tiles; round++) {
    // Other work lies between the steps that wait for each other.
    visit(round, round, round + 1);
    catch_up(round - 1, tiles / 2, tiles);
    for (int distance = 1; distance < tiles; distance++) {
      visit(round, (round + distance) % tiles, round + 1);
      visit((round + distance) % tiles, round, round + 1);
    }
    catch_up(round, 0, tiles / 2);
  }
  for (int i = 0; i < tiles; i++)
    for (int j = 0; j < tiles; j++)
      visit(i, j, tiles);
  return visits;
}
