// Every cell waits for its neighbours above and to the left, so the parallel work lies on a slope
// through rows, columns and time. Here a warp is a pipeline along that slope: it walks along a strip
// of a few rows, and each lane is one time step, a row higher and two columns behind the lane
// before it. Cells pass from lane to lane by shuffle, so 32 steps cost one trip to memory. Each
// strip follows closely behind the one above it, and behind the strips of the 32 steps before.
#include <algorithm>

#include "cuda/progress.cuh"
#include "cuda/variant.cuh"
#include "problem.hpp"
#include "strip.cuh"

/// A pass takes the grid through up to 32 steps. A launch has several passes under way.
template <class T> struct Passes {
  Matrix<T> A;
  int steps, count, strips, chunks_a_seam;
  int lead;           // by how many strips a pass stays behind the one before it
  T* seams;           // by pass, beat and lane: the last row of the latest strip to come by
  unsigned* progress; // by pass and strip: the first chunk that is not finished
  unsigned* tickets;

  __device__ int steps_of(int pass) const { return (steps + pass) / count; }
};

/// One warp a strip. All strips of a pass count their beats from the same origin, so that a strip
/// needs from the one above it just what that one made in the same chunk of beats.
template <class T, int Rows, int Beats>
__global__ void __launch_bounds__(32) relax_strips(Passes<T> passes) {
  using Pipeline = Strip<T, Rows>;
  __shared__ T entering[Beats][Rows + 1], leaving[Beats][Rows + 1];
  const int ticket = cuda::take_ticket(passes.tickets), lane = threadIdx.x;
  const int pass = ticket % passes.count, strip = ticket / passes.count - pass * passes.lead;
  if (strip < 0 || strip >= passes.strips) return;

  const Matrix<T> A = passes.A;
  const int n = A.rows(), last_lane = passes.steps_of(pass) - 1, top = strip * Rows;
  const int first_chunk = top / Beats;
  const int end_chunk = (top + n - 1 + Pipeline::delay(last_lane, Rows - 1)) / Beats + 1;
  unsigned* progress = passes.progress + Index{pass} * passes.strips;
  T* seam = passes.seams + (Index{pass} * passes.chunks_a_seam + first_chunk) * Beats * 32 + lane;

  // Lane 0 watches the strip above. Lane 1 watches the strip of the pass before that stores this
  // strip's last row, which is the last to store any cell that this strip reads in a chunk.
  const unsigned* watched = nullptr;
  int chunks_ahead = 1;
  if (lane == 0 && strip > 0) watched = progress + strip - 1;
  if (lane == 1 && pass > 0) {
    const int lane_before = passes.steps_of(pass - 1) - 1;
    const int other = min((top + Rows + lane_before) / Rows, passes.strips - 1);
    watched = progress - passes.strips + other;
    chunks_ahead += ceil_div(lane_before + Pipeline::delay(lane_before, 0), Beats);
  }

  Pipeline pipeline(top - lane, n);
  const bool inner_rows = top - last_lane >= 1 && top + Rows <= n - 1;
  for (int chunk = first_chunk; chunk < end_chunk; chunk++, seam += Beats * 32) {
    const int first_beat = chunk * Beats - top;
    if (watched) cuda::await(watched, chunk + chunks_ahead);
    __syncwarp();

    T above[Beats];
#pragma unroll
    for (int beat = 0; beat < Beats; beat++)
      above[beat] = __ldcg(seam + beat * 32);
    constexpr int rows_at_once = 32 / Beats, loads = (Rows + rows_at_once) / rows_at_once;
    const int own_beat = lane % Beats;
    T loaded[loads];
#pragma unroll
    for (int nth = 0; nth < loads; nth++) {
      const int r = nth * rows_at_once + lane / Beats, j = first_beat + own_beat - r;
      loaded[nth] = r <= Rows && top + r < n && j >= 0 && j < n ? __ldcg(&A[top + r][j]) : T(0);
    }
#pragma unroll
    for (int nth = 0; nth < loads; nth++)
      if (const int r = nth * rows_at_once + lane / Beats; r <= Rows)
        entering[own_beat][r] = loaded[nth];
    __syncwarp();

    const auto run = [&]<bool NearBorder>() {
#pragma unroll
      for (int beat = 0; beat < Beats; beat++) {
        pipeline.template advance<NearBorder>(first_beat + beat, above[beat], entering[beat]);
        __stcg(seam + beat * 32, pipeline.made[Rows]);
        if (lane == last_lane)
#pragma unroll
          for (int r = 0; r < Rows; r++)
            leaving[beat][r] = pipeline.made[r + 1];
      }
    };
    if (inner_rows && first_beat > Pipeline::delay(last_lane, Rows - 1) && first_beat + Beats <= n)
      run.template operator()<false>();
    else
      run.template operator()<true>();
    __syncwarp();

#pragma unroll
    for (int r = lane / Beats; r < Rows; r += rows_at_once) {
      const int i = top - last_lane + r, j = first_beat + own_beat - Pipeline::delay(last_lane, r);
      if (i >= 1 && i < n - 1 && j >= 1 && j < n - 1) __stcg(&A[i][j], leaving[own_beat][r]);
    }
    __syncwarp();
    if (lane == 0) cuda::publish(progress + strip, chunk + 1 < end_chunk ? chunk + 1 : ~0U);
  }
}

template <int Rows, int Beats, class T> void run_passes(Seidel2d<T> p, cuda::Context& gpu) {
  constexpr int most_passes = 32, most_steps = 32 * most_passes;
  const int n = p.A.rows(), strips = ceil_div(n - 1 + 31, Rows), lead = ceil_div(Rows + 31, Rows);
  const int chunks = (strips * Rows + n + Strip<T, Rows>::delay(31, Rows - 1)) / Beats + 1;
  const Index at_once = std::min<Index>(ceil_div(p.steps, 32), most_passes);
  const auto seams = gpu.scratch<T>(at_once * chunks * Beats * 32);
  const auto counters = gpu.counters(1 + at_once * strips);
  for (Index done = 0; done < p.steps; done += most_steps) {
    if (done > 0) cuda::check(cudaMemsetAsync(counters.data(), 0, counters.size() * sizeof(unsigned)));
    const int steps = std::min<Index>(p.steps - done, most_steps), count = ceil_div(steps, 32);
    relax_strips<T, Rows, Beats><<<(strips + (count - 1) * lead) * count, 32>>>(
        Passes<T>{p.A, steps, count, strips, chunks, lead, seams.data(), counters.data() + 1,
         counters.data()});
  }
}

template <class T> void seidel_2d(Seidel2d<T> p, cuda::Context& gpu) {
  if (p.A.rows() < 3) return;
  const int shape = gpu.knob("shape", {0, 1, 2});
  if (shape == 0) run_passes<8, 16>(p, gpu);
  if (shape == 1) run_passes<8, 8>(p, gpu);
  if (shape == 2) run_passes<4, 16>(p, gpu);
}
POLYBENCH_VARIANT(cuda, seidel_2d);
