// Memory is the limit. Both products read A along its rows, with enough groups to fill a device.

// A row of the group's 64 × 4 items takes a row of A.
kernel void row_dots(T alpha, const MATRIX(A), const VECTOR(x), T beta, VECTOR(y)) {
  local T room[256];
  const Index i = get_group_id(0) * 4 + get_local_id(1);
  T sum = 0;
  const Index length = i < A.rows ? A.cols : 0;
#pragma unroll 8
  for (Index j = get_local_id(0); j < length; j += 64)
    sum += AT(A, i, j) * AT1(x, j);
  sum = sum_across(sum, room);
  if (get_local_id(0) == 0 && i < A.rows)
    AT1(y, i) = alpha * sum + (beta == 0 ? 0 : beta * AT1(y, i));
}

// A group of 32 × 8 items takes 32 columns of a band of rows, and leaves a row of `parts`.
kernel void dots_in_bands(const MATRIX(A), const VECTOR(x), Index band, MATRIX(parts)) {
  local T room[256];
  const Cell corner = tile_corner(A.cols, 1, 32);
  const Index j = corner.j + get_local_id(0),
              end = j < A.cols ? min(A.rows, (corner.i + 1) * band) : 0;
  T sum = 0;
#pragma unroll 8
  for (Index i = corner.i * band + get_local_id(1); i < end; i += 8)
    sum += AT(A, i, j) * AT1(x, i);
  sum = sum_down(sum, room);
  if (get_local_id(1) == 0 && j < A.cols) AT(parts, corner.i, j) = sum;
}

kernel void add_bands(T alpha, const MATRIX(parts), T beta, VECTOR(y)) {
  const Index j = get_global_id(0);
  if (j >= y.size) return;
  T sum = 0;
  for (Index band = 0; band < parts.rows; band++)
    sum += AT(parts, band, j);
  AT1(y, j) = alpha * sum + (beta == 0 ? 0 : beta * AT1(y, j));
}
