#define BOX_ROWS (2 * SIDE + 1)
#define BOX_COLS (LENGTH + 2 * SIDE)

// A group takes one tile of a wave, and copies the box of cells around it into local memory. An
// item is one step of one row, and follows a beat behind the step before and the row above.
kernel void relax_tiles(MATRIX(A), Index steps, Index wave, Index first_pass, Index bands) {
  local T box[BOX_ROWS][BOX_COLS + 1];
  const Index pass = first_pass + get_group_id(0) / bands, band = get_group_id(0) % bands;
  // The grid's cell in the corner of the box.
  const Index top = (band - 1) * SIDE + 1;
  const Index left = (wave - 2 * pass - band) * LENGTH - (2 * pass + band + 2) * SIDE + 2;
  const Index n = A.rows;
  if (left + BOX_COLS <= 2 || left >= n - 2) return;

  for (int at = get_local_id(0); at < BOX_ROWS * BOX_COLS; at += SIDE * SIDE) {
    const Index i = top + at / BOX_COLS, j = left + at % BOX_COLS;
    if (i >= 0 && i < n && j >= 0 && j < n) box[at / BOX_COLS][at % BOX_COLS] = AT(A, i, j);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  const int step = get_local_id(0) / SIDE, line = get_local_id(0) % SIDE;
  const int row = SIDE + line - step;
  const Index i = top + row, steps_left = steps - pass * SIDE - step;
  const bool has_row = steps_left > 0 && i >= 1 && i < n - 1;
  // The next step of these cells belongs to another tile.
  const bool is_on_face = step == SIDE - 1 || steps_left == 1 || line == SIDE - 1;
  for (int beat = 0; beat < LENGTH + 2 * (SIDE - 1); beat++) {
    const int along = beat - step - line, col = 2 * SIDE - 1 + along - line - step;
    const Index j = left + col;
    if (has_row && along >= 0 && along < LENGTH && j >= 1 && j < n - 1) {
      T sum = 0;
#pragma unroll
      for (int neighbour = 0; neighbour < 9; neighbour++)
        sum += box[row - 1 + neighbour / 3][col - 1 + neighbour % 3];
      box[row][col] = sum / 9;
      if (is_on_face || along >= LENGTH - 2) AT(A, i, j) = box[row][col];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
