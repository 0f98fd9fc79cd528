// The strips are stacked into one tall matrix.
kernel void convolve(const CUBE(w), const CUBE(A), CUBE(B), Index strip) {
  const Cell c = tile_cell(A.cols);
  const Index first = c.i / A.rows * strip, j = c.i % A.rows, k = c.j;
  if (j < 1 || j >= A.rows - 1 || k < 1 || k >= A.cols - 1) return;
  T weights[3][9];
#pragma unroll
  for (int at = 0; at < 27; at++)
    weights[at / 9][at % 9] = AT1(w, at);

  // For the cells in the plane after, in this plane and in the plane before.
  T sums[3] = {0, 0, 0};
  for (Index i = first; i < min(first + strip + 2, A.planes); i++) {
    sums[2] = sums[1];
    sums[1] = sums[0];
    sums[0] = 0;
#pragma unroll
    for (int at = 0; at < 9; at++) {
      const T value = AT3(A, i, j + at / 3 - 1, k + at % 3 - 1);
#pragma unroll
      for (int plane = 0; plane < 3; plane++)
        sums[plane] += weights[plane][at] * value;
    }
    if (i >= first + 2) AT3(B, i - 1, j, k) = sums[2];
  }
}
