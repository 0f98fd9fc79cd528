kernel void write_out(const MATRIX(A), MATRIX(whole)) {
  const Cell c = tile_cell(A.cols);
  if (c.i < A.rows && c.j < A.cols) AT(whole, c.i, c.j) = c.j < c.i ? AT(A, c.i, c.j) : c.j == c.i;
}
