// A column of the group's 16 × 16 items takes a column of the data.
kernel void centre(MATRIX(data)) {
  local T room[256];
  const Index j = get_global_id(0), rows = j < data.cols ? data.rows : 0;
  T sum = 0;
  for (Index i = get_local_id(1); i < rows; i += 16)
    sum += AT(data, i, j);
  const T mean = sum_down(sum, room) / data.rows;
  for (Index i = get_local_id(1); i < rows; i += 16)
    AT(data, i, j) -= mean;
}
