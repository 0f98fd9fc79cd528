kernel void convolve(const MATRIX(w), const MATRIX(A), MATRIX(B), Index strip) {
  const Cell c = tile_cell(A.cols);
  if (c.j < 1 || c.j >= A.cols - 1) return;
  T weights[3][3];
  for (int at = 0; at < 9; at++)
    weights[at / 3][at % 3] = AT(w, at / 3, at % 3);

  // What the rows so far give to the cell above the next row, and to the one in it.
  T above = 0, level = 0;
  const Index first = c.i * strip, end = min(first + strip + 2, A.rows);
  for (Index i = first; i < end; i++) {
    const T left = AT(A, i, c.j - 1), middle = AT(A, i, c.j), right = AT(A, i, c.j + 1);
    if (i >= first + 2)
      AT(B, i - 1, c.j) =
          above + weights[2][0] * left + weights[2][1] * middle + weights[2][2] * right;
    above = level + weights[1][0] * left + weights[1][1] * middle + weights[1][2] * right;
    level = weights[0][0] * left + weights[0][1] * middle + weights[0][2] * right;
  }
}
