// Every cell waits for its neighbours above and to the left, so the parallel work lies on a slope
// through rows, columns and time. Here a warp is a pipeline along that slope: it walks along a
// strip of a few rows, and each lane is one time step, a row higher and two columns behind the lane
// before it. Cells pass from lane to lane by shuffle, so 32 steps cost one trip to memory. Each
// strip follows closely behind the one above it, and behind the strips of the 32 steps before.
#include <algorithm>

#include "cuda/async_copy.cuh"
#include "cuda/progress.cuh"
#include "cuda/variant.cuh"
#include "problem.hpp"
#include "strip.cuh"

/// A pass takes the grid through up to 32 steps. A launch has several passes under way.
template <class T> struct Passes {
  Matrix<T> A;
  int steps, count, bands, chunks_a_seam;
  int lead;            // by how many bands a pass stays behind the one before it
  T* seams;            // by pass, beat and lane: the last row of the latest band to come by
  unsigned* progress;  // by pass and band: the first chunk that is not finished
  unsigned* tickets;

  __device__ int steps_of(int pass) const { return (steps + pass) / count; }
};

constexpr int beats = 8;

template <class T, int Rows, int Strips> struct Shared {
  T entering[2][Strips][beats][Rows + 1], leaving[Strips][beats][Rows + 1];
  T seam[2][Strips + 1][beats][32];
};

/// A block takes a band of `Strips` strips through one pass, a chunk of `beats` beats at a time.
/// Each strip's warp is a chunk behind the one above it. Two more warps wait for other blocks and
/// tell them how far this one is, which keeps those trips through L2 off the strips' path.
template <class T, int Rows, int Strips>
__global__ void __launch_bounds__(32 * (Strips + 2), 2) relax_bands(Passes<T> passes) {
  using Pipeline = Strip<T, Rows>;
  constexpr int height = Rows * Strips;
  extern __shared__ double memory[];
  auto& shared = *reinterpret_cast<Shared<T, Rows, Strips>*>(memory);
  const int ticket = cuda::take_ticket(passes.tickets), lane = cuda::lane();
  const int warp = __shfl_sync(cuda::whole_warp, threadIdx.x / 32, 0);
  const int pass = ticket % passes.count, band = ticket / passes.count - pass * passes.lead;
  if (band < 0 || band >= passes.bands) return;

  const Matrix<T> A = passes.A;
  const int n = A.rows(), last_lane = passes.steps_of(pass) - 1, top = band * height + warp * Rows;
  const int first_chunk = band * height / beats;
  const int end_chunk =
      (band * height + n - 1 + Pipeline::delay(last_lane, height - 1)) / beats + 1;
  unsigned* progress = passes.progress + Index{pass} * passes.bands;
  T* seam = passes.seams + Index{pass} * passes.chunks_a_seam * beats * 32 + lane;

  const unsigned* watched = nullptr;
  int chunks_ahead = 3;
  if (lane == 0 && band > 0) watched = progress + band - 1;
  if (lane == 1 && pass > 0) {
    const int lane_before = passes.steps_of(pass - 1) - 1;
    watched = progress - passes.bands + min(band + 1 + lane_before / height, passes.bands - 1);
    chunks_ahead += ceil_div(lane_before + Pipeline::delay(lane_before, 0), beats);
  }
  unsigned seen = 0;

  Pipeline pipeline(top - lane, n);
  const bool inner_rows = top - last_lane >= 1 && top + Rows <= n - 1;
  constexpr int rows_at_once = 32 / beats;
  const int own_beat = lane % beats;
  for (int slot = first_chunk - 2; slot < end_chunk + Strips; slot++) {
    const int chunk = slot - warp, first_beat = chunk * beats - top, turn = slot & 1;
    if (warp == Strips) {
      while (watched && seen < slot + chunks_ahead)
        seen = cuda::observe(watched);
    } else if (warp == Strips + 1) {
      const int finished = slot - Strips + 1;
      if (lane == 0 && finished > first_chunk)
        cuda::publish(progress + band, finished < end_chunk ? finished : ~0U);
    } else {
      if (chunk + 1 >= first_chunk && chunk + 1 < end_chunk) {
#pragma unroll
        for (int first = 0; first <= Rows; first += rows_at_once) {
          const int r = first + lane / beats, j = first_beat + beats + own_beat - r;
          if (r <= Rows && top + r < n && unsigned(j) < n)
            cuda::copy_async<1>(&shared.entering[!turn][warp][own_beat][r], &A[top + r][j]);
        }
        if (warp == 0)
#pragma unroll
          for (int at = 0; at < beats * 32; at += 32 * 16 / sizeof(T))
            cuda::copy_async<16 / sizeof(T)>(
                shared.seam[!turn][0][0] + at + lane * (16 / sizeof(T)),
                seam - lane + (chunk + 1) * beats * 32 + at + lane * (16 / sizeof(T)));
        cuda::close_copy_group();
      }
      if (chunk >= first_chunk && chunk < end_chunk) {
        T* below =
            warp == Strips - 1 ? seam + chunk * beats * 32 : &shared.seam[!turn][warp + 1][0][lane];
        const auto run = [&]<bool NearBorder>() {
#pragma unroll
          for (int beat = 0; beat < beats; beat++) {
            pipeline.template advance<NearBorder>(first_beat + beat,
                                                  shared.seam[turn][warp][beat][lane],
                                                  shared.entering[turn][warp][beat]);
            below[beat * 32] = pipeline.made[Rows];
            if (lane == last_lane)
#pragma unroll
              for (int r = 0; r < Rows; r++)
                shared.leaving[warp][beat][r] = pipeline.made[r + 1];
          }
        };
        if (inner_rows && first_beat > Pipeline::delay(last_lane, Rows - 1) &&
            first_beat + beats <= n)
          run.template operator()<false>();
        else
          run.template operator()<true>();
        __syncwarp();
#pragma unroll
        for (int first = 0; first < Rows; first += rows_at_once) {
          const int r = first + lane / beats;
          const int i = top - last_lane + r,
                    j = first_beat + own_beat - Pipeline::delay(last_lane, r);
          if (i >= 1 && i < n - 1 && j >= 1 && j < n - 1)
            A[i][j] = shared.leaving[warp][own_beat][r];
        }
      }
      cuda::await_copy_groups<0>();
    }
    __syncthreads();
  }
}

template <int Rows, int Strips, class T> void run_passes(Seidel2d<T> p, cuda::Context& gpu) {
  constexpr int most_passes = 32, most_steps = 32 * most_passes, height = Rows * Strips;
  const int n = p.A.rows(), bands = ceil_div(n - 1 + 31, height), lead = 1 + 31 / height;
  const int chunks = (bands * height + n + Strip<T, Rows>::delay(31, 0)) / beats + 1;
  const Index at_once = std::min<Index>(ceil_div(p.steps, 32), most_passes);
  const auto seams = gpu.scratch<T>(at_once * chunks * beats * 32);
  const auto counters = gpu.counters(1 + at_once * bands);
  constexpr std::size_t bytes = sizeof(Shared<T, Rows, Strips>);
  const auto kernel = relax_bands<T, Rows, Strips>;
  gpu.resident_blocks(kernel, 32 * (Strips + 2), bytes);
  for (Index done = 0; done < p.steps; done += most_steps) {
    if (done > 0)
      cuda::check(cudaMemsetAsync(counters.data(), 0, counters.size() * sizeof(unsigned)));
    const int steps = std::min<Index>(p.steps - done, most_steps), count = ceil_div(steps, 32);
    kernel<<<(bands + (count - 1) * lead) * count, 32 * (Strips + 2), bytes>>>(
        Passes<T>{p.A, steps, count, bands, chunks, lead, seams.data(), counters.data() + 1,
                  counters.data()});
  }
}

template <class T> void seidel_2d(Seidel2d<T> p, cuda::Context& gpu) {
  if (p.A.rows() < 3) return;
  if (gpu.knob("rows_a_strip", {4, 8}) == 4)
    run_passes<4, 8>(p, gpu);
  else
    run_passes<8, 4>(p, gpu);
}
POLYBENCH_VARIANT(cuda, seidel_2d);
