// Chooses how a product runs: the tiling, the blocks to an SM, and whether tiles are cut. Each
// choice is scheduled, and the one that is estimated to end first wins.
#pragma once

#include "cuda/gemm/schedule.cuh"
#include "cuda/variant.cuh"

namespace cuda::gemm_core {

/// A compiled tiling, as the host sees it.
struct Candidate {
  int rows, cols, depth, element_bytes;
  int most_blocks_per_sm;
  double share_of_peak;  // that its main loop reaches
};

/// A product, as far as its schedule goes.
struct Work {
  Index rows, cols, depth;
  int terms;
  bool a_is_upper_triangular, lower_only, in_place;
};

class Plan {
 public:
  Plan(const Work& work, const Candidate* candidates, int count, int multiprocessors) {
    Choice best{};
    double soonest = 1e300;
    for (int index = 0; index < count; index++)
      for (int sharing = 1; sharing <= candidates[index].most_blocks_per_sm; sharing++)
        for (int cut = 0; cut <= !work.in_place; cut++) {
          const Choice choice{index, sharing, cut != 0};
          const double cycles =
              schedule(work, candidates[index], choice, multiprocessors).length() *
              cycles_a_step(candidates[index], sharing);
          if (cycles >= soonest) continue;
          soonest = cycles;
          best = choice;
        }
    candidate = best.candidate;
    fills_sms = best.blocks_per_sm == candidates[candidate].most_blocks_per_sm;
    on_device.upload(schedule(work, candidates[candidate], best, multiprocessors));
  }

  int candidate;
  bool fills_sms;
  DeviceSchedule on_device;

 private:
  struct Choice {
    int candidate, blocks_per_sm;
    bool may_cut;
  };

  // Measured on Hopper, in cycles. Only their proportions matter.
  static constexpr double fmas_a_cycle = 128, tile_bytes_a_cycle = 40;
  static constexpr double start_cycles = 3000, hand_over_cycles = 2500;

  static double cycles_a_step(const Candidate& tiling, int sharing) {
    return sharing * tiling.rows * tiling.cols * tiling.depth /
           (fmas_a_cycle * tiling.share_of_peak);
  }

  static Schedule schedule(const Work& work, const Candidate& tiling, Choice choice,
                           int multiprocessors) {
    const Index across = polybench::ceil_div(work.cols, tiling.cols);
    const int steps = work.terms * polybench::ceil_div(work.depth, tiling.depth);
    const Buffer<Piece> tiles(polybench::ceil_div(work.rows, tiling.rows) * across);
    // Bands of 8 tile rows, a column at a time: tiles that run together share their operands in L2.
    const Index band = (work.in_place ? 1 : 8) * tiling.rows;
    Index count = 0;
    for (Index top = 0; top < work.rows; top += band)
      for (Index col = 0; col < work.cols; col += tiling.cols)
        for (Index row = top; row < work.rows && row < top + band; row += tiling.rows) {
          if (work.lower_only && col >= row + tiling.rows) continue;
          const int first = work.a_is_upper_triangular ? row / tiling.depth : 0;
          tiles[count++] = {static_cast<int>(row), static_cast<int>(col), first, steps - first};
        }

    int blocks = choice.blocks_per_sm * multiprocessors;
    if (work.in_place) blocks -= blocks % across;
    const double step = cycles_a_step(tiling, choice.blocks_per_sm);
    const double move = tiling.rows * tiling.cols * tiling.element_bytes / tile_bytes_a_cycle;
    const auto in_steps = [&](double cycles) { return static_cast<int>(cycles / step + 0.75); };
    const Overheads overheads{in_steps(start_cycles + move), in_steps(hand_over_cycles),
                              in_steps(move * choice.blocks_per_sm)};
    return {tiles, count, blocks, overheads, choice.may_cut};
  }
};

}  // namespace cuda::gemm_core
