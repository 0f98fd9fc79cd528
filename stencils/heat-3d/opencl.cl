// The strips are stacked into one tall matrix.
kernel void sweep(const CUBE(from), CUBE(to), Index strip) {
  const Cell c = tile_cell(from.cols);
  const Index last = from.rows - 1, first = 1 + c.i / from.rows * strip, j = c.i % from.rows,
              k = c.j;
  if (first >= last || j < 1 || j >= last || k < 1 || k >= last) return;
  T before = AT3(from, first - 1, j, k), own = AT3(from, first, j, k);
  for (Index i = first; i < min(first + strip, last); i++) {
    const T after = AT3(from, i + 1, j, k);
    AT3(to, i, j, k) = (T)0.125 * (after - 2 * own + before) +
                       (T)0.125 * (AT3(from, i, j + 1, k) - 2 * own + AT3(from, i, j - 1, k)) +
                       (T)0.125 * (AT3(from, i, j, k + 1) - 2 * own + AT3(from, i, j, k - 1)) + own;
    before = own;
    own = after;
  }
}
