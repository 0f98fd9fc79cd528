// A group of 128 takes column k, if there is one, out of a later column. The first group then
// normalises its own. An item touches only its own elements of that column.
kernel void take_out(MATRIX(columns), MATRIX(R), Index k) {
  local T room[128];
  const Index j = k + 1 + get_group_id(0), own = get_local_id(0), m = columns.cols;
  T dot = 0, squares = 0;
  for (Index i = own; i < m && k >= 0; i += 128)
    dot += AT(columns, k, i) * AT(columns, j, i);
  dot = sum_across(dot, room);
  if (own == 0 && k >= 0) AT(R, k, j) = dot;
  for (Index i = own; i < m; i += 128) {
    if (k >= 0) AT(columns, j, i) -= dot * AT(columns, k, i);
    squares += AT(columns, j, i) * AT(columns, j, i);
  }

  const T norm = sqrt(sum_across(squares, room));
  if (j > k + 1 || j >= m) return;
  if (own == 0) AT(R, j, j) = norm;
  for (Index i = own; i < m; i += 128)
    AT(columns, j, i) /= norm;
}
