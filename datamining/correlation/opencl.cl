// A column of the group's 16 × 16 items takes a column of the data.
kernel void standardise(MATRIX(data)) {
  local T room[256];
  const Index j = get_global_id(0), rows = j < data.cols ? data.rows : 0;
  T sum = 0, squares = 0;
  for (Index i = get_local_id(1); i < rows; i += 16)
    sum += AT(data, i, j);
  const T mean = sum_down(sum, room) / data.rows;
  for (Index i = get_local_id(1); i < rows; i += 16)
    squares += (AT(data, i, j) - mean) * (AT(data, i, j) - mean);
  const T deviation = sqrt(sum_down(squares, room) / data.rows);
  const T weight = 1 / (sqrt((T)data.rows) * (deviation <= (T)0.1 ? 1 : deviation));
  for (Index i = get_local_id(1); i < rows; i += 16)
    AT(data, i, j) = (AT(data, i, j) - mean) * weight;
}

kernel void set_diagonal(MATRIX(corr)) {
  const Index i = get_global_id(0);
  if (i < corr.rows) AT(corr, i, i) = 1;
}
