typedef struct {
  T a1, a2, a3, a4, b1, b2;
} Filter;

// Cells are loaded a batch at a time, so that the recurrence waits for memory only once for each.
#define BATCH 8

kernel void filter_columns(Filter f, const MATRIX(x), MATRIX(y)) {
  const Index j = get_global_id(0), n = x.rows;
  if (j >= x.cols) return;
  T in[BATCH], forward[BATCH], x_near = 0, x_far = 0, y_near = 0, y_far = 0;
  for (Index first = 0; first < n; first += BATCH) {
#pragma unroll
    for (int b = 0; b < BATCH; b++)
      in[b] = first + b < n ? AT(x, first + b, j) : 0;
#pragma unroll
    for (int b = 0; b < BATCH; b++) {
      const T value = f.a1 * in[b] + f.a2 * x_near + f.b1 * y_near + f.b2 * y_far;
      x_near = in[b];
      y_far = y_near;
      y_near = value;
      if (first + b < n) AT(y, first + b, j) = value;
    }
  }

  x_near = y_near = y_far = 0;
  for (Index last = n - 1; last >= 0; last -= BATCH) {
#pragma unroll
    for (int b = 0; b < BATCH; b++) {
      in[b] = last >= b ? AT(x, last - b, j) : 0;
      forward[b] = last >= b ? AT(y, last - b, j) : 0;
    }
#pragma unroll
    for (int b = 0; b < BATCH; b++) {
      const T value = f.a3 * x_near + f.a4 * x_far + f.b1 * y_near + f.b2 * y_far;
      x_far = x_near;
      x_near = in[b];
      y_far = y_near;
      y_near = value;
      if (last >= b) AT(y, last - b, j) = forward[b] + value;
    }
  }
}
