// Neighbouring items take neighbouring steps, which lie four cells apart in a row.
kernel void relax_wave(MATRIX(A), Index steps, Index wave, Index top, Index steps_in_row) {
  const Cell c = tile_cell(steps_in_row);
  const Index inner = A.rows - 2, i = 1 + top + c.i, reach = wave - 2 * (i - 1);  // 4t + j − 1
  const Index step = c.j + (reach < inner ? 0 : (reach - inner) / 4 + 1), j = 1 + reach - 4 * step;
  if (i > inner || step >= steps || j < 1) return;
  AT(A, i, j) =
      (AT(A, i - 1, j - 1) + AT(A, i - 1, j) + AT(A, i - 1, j + 1) + AT(A, i, j - 1) + AT(A, i, j) +
       AT(A, i, j + 1) + AT(A, i + 1, j - 1) + AT(A, i + 1, j) + AT(A, i + 1, j + 1)) /
      9;
}
