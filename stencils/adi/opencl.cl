typedef struct {
  T along, across;
} Weights;

kernel void find_pivots(Weights w, VECTOR(inverses)) {
  T p = 0;
  for (Index i = 1; i < inverses.size - 1; i++) {
    const T pivot = w.along * p + (1 - 2 * w.along);
    AT1(inverses, i) = 1 / pivot;
    p = -w.along / pivot;
  }
}

// Cells are loaded a batch at a time, so that the recurrence waits for memory only once for each.
#define BATCH 8

// The Thomas algorithm. `to` holds the eliminated right-hand side in between.
kernel void solve_columns(Weights w, const VECTOR(inverses), const MATRIX(from), MATRIX(to)) {
  const Index j = 1 + get_global_id(0), end = from.rows - 1;
  if (j >= end) return;
  T known[BATCH], inverse[BATCH], value = 1;
  for (Index first = 1; first < end; first += BATCH) {
#pragma unroll
    for (int b = 0; b < BATCH; b++) {
      const Index i = min(first + b, end - 1);
      known[b] = -w.across * AT(from, i, j - 1) + (1 + 2 * w.across) * AT(from, i, j) -
                 w.across * AT(from, i, j + 1);
      inverse[b] = AT1(inverses, i);
    }
#pragma unroll
    for (int b = 0; b < BATCH; b++)
      if (first + b < end) AT(to, first + b, j) = value = (known[b] - w.along * value) * inverse[b];
  }

  AT(to, 0, j) = AT(to, end, j) = value = 1;
  for (Index last = end - 1; last > 0; last -= BATCH) {
#pragma unroll
    for (int b = 0; b < BATCH; b++) {
      const Index i = max(last - b, (Index)1);
      known[b] = AT(to, i, j);
      inverse[b] = AT1(inverses, i);
    }
#pragma unroll
    for (int b = 0; b < BATCH; b++)
      if (last > b) AT(to, last - b, j) = value = known[b] - w.along * inverse[b] * value;
  }
}
