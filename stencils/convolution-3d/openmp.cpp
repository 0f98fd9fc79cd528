// A plain loop is limited by its 27 loads for each cell, and then by memory. Groups of rows share
// their loads; a band of rows goes through all the planes, so that the three in use stay in L2; and
// a large result is written past the cache.
#include "openmp/past_cache.hpp"
#include "openmp/team.hpp"
#include "problem.hpp"

using namespace openmp;

template <class T> struct Convolution {
  static constexpr int rows_at_once = 4;
  const T* weights;
  /// Elements to the next row and to the next plane.
  Index stride, plane_size;
  bool past_cache;

  /// Computes `rows` × `cols` cells. `from` is the cell of the input that lies where `to` does.
  void compute(const T* from, T* to, Index rows, Index cols) const {
    Index i = 0;
    if (cols >= lanes<T>) {
      for (; i + rows_at_once <= rows; i += rows_at_once)
        compute_rows<rows_at_once>(from + i * stride, to + i * stride, cols);
      for (; i < rows; i++)
        compute_rows<1>(from + i * stride, to + i * stride, cols);
    }
    for (; i < rows; i++)
      for (Index at = i * stride; at < i * stride + cols; at++) {
        T sum = 0;
        for (int w = 0; w < 27; w++)
          sum += weights[w] * from[at + offset(w / 9, w / 3 % 3, w % 3)];
        to[at] = sum;
      }
  }

 private:
  Index offset(int plane, int row, int col) const {
    return (plane - 1) * plane_size + (row - 1) * stride + col - 1;
  }

  template <int Rows> void compute_rows(const T* from, T* to, Index cols) const {
    if (!past_cache) return compute_vectors<Rows>(from, to, stride, cols);
    constexpr Index room = 4096 / sizeof(T);
    alignas(64) T buffer[Rows][room + lanes<T>];
    for (Index done = 0, count = 0; done < cols; done += count) {
      count = cols - done < room + lanes<T> ? cols - done : room;
      compute_vectors<Rows>(from + done, buffer[0], room + lanes<T>, count);
      for (int r = 0; r < Rows; r++)
        copy_past_cache(buffer[r], count, to + r * stride + done);
    }
  }

  template <int Rows>
  void compute_vectors(const T* from, T* to, Index to_stride, Index cols) const {
    for (Index next = 0; next < cols; next += lanes<T>) {
      const Index j = std::min(next, cols - lanes<T>);  // the last vector overlaps the one before
      Simd<T> sums[Rows] = {};
#pragma GCC unroll 9
      for (int column = 0; column < 9; column++) {
        const int plane = column / 3, col = column % 3;
        Simd<T> cells[Rows + 2];
#pragma GCC unroll 6
        for (int r = 0; r < Rows + 2; r++)
          cells[r] = load(from + j + offset(plane, r, col));
#pragma GCC unroll 12
        for (int term = 0; term < 3 * Rows; term++)
          sums[term % Rows] +=
              weights[9 * plane + term / Rows * 3 + col] * cells[term % Rows + term / Rows];
      }
#pragma GCC unroll 4
      for (int r = 0; r < Rows; r++) {
        store(to + r * to_stride + j, sums[r]);
        // The hardware loses track of so many short streams, so the next group is asked for here.
        prefetch_to_l2(from + j + offset(2, Rows + 2 + r, 1));
        if (!past_cache) prefetch_to_l2(to + (Rows + r) * stride + j);
      }
    }
  }
};

template <class T> void convolution_3d(Convolution3d<T> p, openmp::Context& cpu) {
  const Index planes = p.A.planes(), rows = p.A.rows(), cols = p.A.cols(),
              bytes = p.A.size() * sizeof(T);
  if (planes < 3 || rows < 3 || cols < 3) return;
  const Convolution<T> convolution{p.w.data(), cols, rows * cols, is_past_cache(cpu, bytes)};
  const Index fitting = ceil_div(cache_bytes(2) / 8, cols * sizeof(T));
  const Index band =
      round_up(ceil_div(rows - 2, ceil_div(rows - 2, fitting)), convolution.rows_at_once);
  const auto team = Team::for_bytes(cpu, 2.0 * bytes);
#pragma omp parallel if (bytes > 16 << 10)
  team.share_out(ceil_div(rows - 2, band) * (planes - 2), [&](Index begin, Index end) {
    for (Index at = begin; at < end; at++) {
      const Index i = 1 + at % (planes - 2), j = 1 + at / (planes - 2) * band;
      convolution.compute(&p.A[i][j][1], &p.B[i][j][1], std::min(band, rows - 1 - j), cols - 2);
    }
    finish_copies();
  });
}
POLYBENCH_VARIANT(openmp, convolution_3d);
