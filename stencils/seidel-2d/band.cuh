// A block takes a band of strips through one pass, a chunk of beats in each round. A strip's warp
// is a chunk behind the one above it. Every band waits for the one before, so what counts is how
// long a round takes. Therefore these warps only compute, and two others do all the rest.
#pragma once

#include "cuda/progress.cuh"
#include "problem.hpp"
#include "strip.cuh"

constexpr int beats = 8;

/// A pass takes the grid through the steps of one warp. A launch has several passes under way.
template <class T> struct Passes {
  Matrix<T> A;
  int steps, count, bands, chunks_a_seam;
  int lead;            // by how many bands a pass stays behind the one before it
  T* seams;            // by pass, beat and step: the last row of the latest band to come by
  unsigned* progress;  // by pass and band: the first chunk that is not finished
  unsigned* tickets;
};

template <class T, int Strips> class Band {
 public:
  static constexpr int strips = Strips, height = rows * strips, threads = 32 * (strips + 2);

  /// A chunk of the row between two strips, for every step.
  struct alignas(16) Seam {
    cuda::Pack<T, steps_a_lane> at[beats][32];
  };
  /// What one round writes, the next one reads. So there are two of each.
  struct Shared {
    Seam seams[2][strips + 1];
    T entering[2][strips * (rows + 1)][beats], leaving[2][strips * rows][beats];
  };

  __device__ Band(const Passes<T>& passes, int pass, int band, Shared& shared)
      : passes_(passes), shared_(shared), pass_(pass), band_(band) {}

  __device__ void run() const {
    const int warp = __shfl_sync(cuda::whole_warp, threadIdx.x / 32, 0);
    if (warp < strips) compute(warp);
    if (warp == strips) fetch();
    if (warp == strips + 1) store();
  }

 private:
  static constexpr int lines_at_once = 32 / beats, per_copy = 16 / sizeof(T);

  /// The passes share the steps evenly, in whole lanes.
  __device__ int last_step(int pass) const {
    const int lanes = (passes_.steps + steps_a_lane - 1) / steps_a_lane;
    return (lanes + pass) / passes_.count * steps_a_lane - 1;
  }

  /// In a round, the first strip does the chunk of that number.
  template <class Work> __device__ void each_round(Work work) const {
#pragma unroll 1
    for (int round = first_round(); round < end_chunk_ + strips; round++) {
      work(round, round & 1);
      // Not __syncthreads, which all warps must reach in the same place.
      asm volatile("bar.sync 1, %0;" ::"n"(threads) : "memory");
    }
  }
  __device__ int first_round() const { return first_chunk_ - 1; }
  __device__ bool has_chunk(int chunk) const { return chunk >= first_chunk_ && chunk < end_chunk_; }
  __device__ int top(int strip) const { return band_ * height + strip * rows; }
  __device__ int first_beat(int round, int strip) const {
    return (round - strip) * beats - top(strip);
  }
  __device__ unsigned* progress(int pass, int band) const {
    return passes_.progress + (Index{pass} * passes_.bands + band);
  }
  __device__ T* seam_in_memory(int chunk) const {
    return passes_.seams + (Index{pass_} * passes_.chunks_a_seam + chunk) * (beats * depth);
  }

  __device__ void compute(int strip) const {
    // The first pass idles through a step if their number is odd.
    const int lane = cuda::lane(), spare = pass_ == 0 ? passes_.steps % steps_a_lane : 0;
    const bool all_rows_change = spare == 0 && top(strip) > last_step_ && top(strip) + rows < n_;
    Strip<T> own(top(strip), n_, last_step_ + 1 - spare);
    each_round([&](int round, int turn) {
      if (!has_chunk(round - strip)) return;
      const int first = first_beat(round, strip);
      const T* entering = shared_.entering[turn][strip * (rows + 1)];
      volatile auto* leaving = shared_.leaving[!turn] + strip * rows;
      const auto hand_on = [&](int beat) {
        cuda::Pack<T, steps_a_lane> below;
#pragma unroll
        for (int s = 0; s < steps_a_lane; s++)
          below.at[s] = own.steps[s].made[rows];
        shared_.seams[!turn][strip + 1].at[beat][lane] = below;
        if (lane == last_step_ / steps_a_lane)
#pragma unroll
          for (int r = 0; r < rows; r++)
            leaving[r][beat] = own.steps[steps_a_lane - 1].made[r + 1];
      };
      const auto chunk = [&]<bool MayMeetBorder>() {
#pragma unroll
        for (int beat = 0; beat < beats; beat++) {
          const auto above = shared_.seams[turn][strip].at[beat][lane];
          own.take_in([&](int r) { return entering + r * beats + beat; });
          if (beat > 0) hand_on(beat - 1);  // only now, or the loads would wait for it
          own.template advance<MayMeetBorder>(first + beat, above);
        }
        hand_on(beats - 1);
      };
      if (all_rows_change && first > delay(last_step_, rows - 1) && first + beats <= n_)
        chunk.template operator()<false>();
      else
        chunk.template operator()<true>();
    });
  }

  /// The cell that this lane moves for one line of a chunk. It goes on by a chunk in every round.
  struct Place {
    T* cell;
    int col;
    unsigned cols;  // 0 in a row that does not exist

    __device__ bool exists() const { return static_cast<unsigned>(col) < cols; }
    __device__ void advance() {
      cell = cuda::pinned(cell + beats);
      col = cuda::pinned(col + beats);
    }
  };

  /// Cell (i, j), which exists if it is at least `margin` from the grid's edge.
  __device__ Place place(int i, int j, int margin) const {
    const bool has_row = i >= margin && i < n_ - margin;
    return {&passes_.A[i][j], j - margin, cuda::pinned<unsigned>(has_row ? n_ - 2 * margin : 0)};
  }

  struct Awaited {
    const unsigned* progress;
    int chunks_ahead;
  };

  /// Lane 0 waits for the band above, and lane 1 for the pass before.
  __device__ Awaited awaited() const {
    if (cuda::lane() == 0 && band_ > 0) return {progress(pass_, band_ - 1), 2};
    if (cuda::lane() != 1 || pass_ == 0) return {};
    const int step = last_step(pass_ - 1);
    return {progress(pass_ - 1, min(band_ + 1 + step / height, passes_.bands - 1)),
            2 + (step + delay(step, 0) + beats - 1) / beats};
  }

  /// Fetches what the next round needs, once the other blocks have made it.
  __device__ void fetch() const {
    constexpr int copies = strips * (rows + 1) / lines_at_once;
    const int lane = cuda::lane();
    Place places[copies];
#pragma unroll
    for (int nth = 0; nth < copies; nth++) {
      const int line = nth * lines_at_once + lane / beats, strip = line / (rows + 1),
                r = line % (rows + 1);
      places[nth] =
          place(top(strip) + r, first_beat(first_round() + 1, strip) + lane % beats - r, 0);
    }
    const int line = lane % height;
    Place later = place(top(0) + line + 1, first_beat(first_round() + 4, line / rows), 0);
    const Awaited other = awaited();
    unsigned seen = 0;
    each_round([&](int round, int turn) {
      while (other.progress && seen < round + other.chunks_ahead)
        seen = cuda::observe(other.progress);
      __syncwarp();
#pragma unroll
      for (int nth = 0; nth < copies; nth++) {
        cuda::copy_async_or_zero<1>(shared_.entering[!turn][nth * lines_at_once] + lane,
                                    places[nth].cell, places[nth].exists());
        places[nth].advance();
      }
      if (later.exists()) cuda::prefetch_to_l2(later.cell);
      later.advance();
      if (has_chunk(round + 1))
#pragma unroll
        for (int at = 0; at < beats * depth; at += 32 * per_copy)
          cuda::copy_async<per_copy>(cells_of(shared_.seams[!turn][0]) + at + lane * per_copy,
                                     seam_in_memory(round + 1) + at + lane * per_copy);
      cuda::close_copy_group();
      cuda::await_copy_groups<0>();
    });
  }

  /// Stores what the round before has made, and tells the other blocks.
  __device__ void store() const {
    constexpr int copies = height / lines_at_once, of_seam = sizeof(Seam) / sizeof(uint4) / 32;
    const int lane = cuda::lane();
    Place places[copies];
#pragma unroll
    for (int nth = 0; nth < copies; nth++) {
      const int line = nth * lines_at_once + lane / beats;
      const int beat = first_beat(first_round() - 1, line / rows) + lane % beats;
      places[nth] = place(top(0) + line - last_step_, beat - delay(last_step_, line % rows), 1);
    }
    each_round([&](int round, int turn) {
      T cells[copies];
      uint4 seam[of_seam];
#pragma unroll
      for (int nth = 0; nth < copies; nth++)
        cells[nth] = *static_cast<volatile T*>(shared_.leaving[turn][nth * lines_at_once] + lane);
#pragma unroll
      for (int nth = 0; nth < of_seam; nth++)
        seam[nth] = reinterpret_cast<const uint4*>(&shared_.seams[turn][strips])[32 * nth + lane];
#pragma unroll
      for (int nth = 0; nth < copies; nth++) {
        if (places[nth].exists()) __stwb(places[nth].cell, cells[nth]);
        places[nth].advance();
      }
      const int chunk = round - strips;
      if (!has_chunk(chunk)) return;
#pragma unroll
      for (int nth = 0; nth < of_seam; nth++)
        __stwb(reinterpret_cast<uint4*>(seam_in_memory(chunk)) + 32 * nth + lane, seam[nth]);
      __syncwarp();
      if (lane == 0)
        cuda::publish(progress(pass_, band_), chunk + 1 < end_chunk_ ? chunk + 1 : ~0U);
      __syncwarp();
    });
  }

  __device__ static T* cells_of(Seam& seam) { return reinterpret_cast<T*>(&seam); }

  const Passes<T>& passes_;
  Shared& shared_;
  int pass_, band_;
  int n_ = passes_.A.rows(), last_step_ = last_step(pass_);
  int first_chunk_ = band_ * height / beats;
  int end_chunk_ = (band_ * height + n_ - 1 + delay(last_step_, height - 1)) / beats + 1;
};
