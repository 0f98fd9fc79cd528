// Chooses between the best tiling and the best mosaic, by their estimated times. The choice
// depends on the sizes alone, so it is made once.
#pragma once

#include "cuda/gemm/mosaic_plan.cuh"
#include "cuda/gemm/tiling_plan.cuh"
#include "cuda/tensor_core.cuh"

namespace cuda::gemm_core {

struct Plan {
  bool is_mosaic = false, needs_copy = false;
  int parts = 1;  // along k, which another launch joins

  Mosaic mosaic{};
  int shared_bytes = 0;

  int candidate = 0;
  DeviceSchedule schedule;

  /// The knobs can ask for a tiling by its number from 1, or for a mosaic by the side of its
  /// squares. With 0 they leave the choice open.
  template <class Describe>
  Plan(Context& gpu, const Work& work, Describe candidates, int asked_tiling, int asked_side) {
    const TilingPlanner tilings(work, candidates(), gpu.multiprocessors());
    const auto tiling = tilings.best(asked_tiling - 1);
    if (has_fp64_tensor_cores(gpu) && asked_tiling == 0)
      seek_mosaic(MosaicPlanner(work, gpu.device()), asked_side,
                  asked_side == 0 ? tiling.microseconds : HUGE_VAL);
    if (is_mosaic) return;
    candidate = tiling.candidate;
    parts = tilings.parts(tiling);
    needs_copy = tilings.needs_copy(tiling);
    schedule.upload(tilings.schedule(tiling));
  }

 private:
  void seek_mosaic(const MosaicPlanner& planner, int side, double soonest) {
    planner.each_layout([&](const Mosaic& layout) {
      const double microseconds = planner.microseconds(layout);
      if (microseconds >= soonest || (side != 0 && layout.side != side)) return;
      soonest = microseconds;
      is_mosaic = true;
      mosaic = layout;
      parts = layout.parts;
      needs_copy = planner.needs_copy(layout);
      shared_bytes = planner.shared_bytes(layout);
    });
  }
};

}  // namespace cuda::gemm_core
