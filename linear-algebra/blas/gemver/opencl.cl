// One item a cell. Those of the first row also add z to x.
kernel void update(MATRIX(A), const VECTOR(u1), const VECTOR(v1), const VECTOR(u2),
                   const VECTOR(v2), VECTOR(x), const VECTOR(z)) {
  const Cell c = tile_cell(A.cols);
  if (c.i >= A.rows || c.j >= A.cols) return;
  AT(A, c.i, c.j) += AT1(u1, c.i) * AT1(v1, c.j) + AT1(u2, c.i) * AT1(v2, c.j);
  if (c.i == 0) AT1(x, c.j) += AT1(z, c.j);
}
