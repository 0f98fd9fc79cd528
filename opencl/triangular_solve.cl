// One launch finds the 32 unknowns from `first` on, and takes them out of the later rows of `rest`.
// Every group of 32 × 8 solves the small triangle for itself, which saves a launch, and then takes
// 32 of those rows. An upper triangle is a lower one with all indices counted from the end.
#define PLACE(index) (is_upper ? A.rows - 1 - (index) : (index))

kernel void solve_band(const MATRIX(A), VECTOR(rest), VECTOR(x), Index first, Index is_upper,
                       Index has_unit_diagonal) {
  local T cells[32][33], solved[32];
  const int lane = get_local_id(0), y = get_local_id(1), count = min((Index)32, A.rows - first);
  for (int i = y; i < count; i += 8)
    if (lane <= i)
      cells[i][lane] =
          lane == i && has_unit_diagonal ? 1 : AT(A, PLACE(first + i), PLACE(first + lane));
  const bool solves = y == 0 && lane < count;
  T own = solves ? AT1(rest, PLACE(first + lane)) : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 0; k < count; k++) {
    if (solves && lane == k) solved[k] = own / cells[k][k];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (solves && lane > k) own -= cells[lane][k] * solved[k];
  }
  if (solves && get_group_id(0) == 0) AT1(x, PLACE(first + lane)) = solved[lane];
  barrier(CLK_LOCAL_MEM_FENCE);

  const Index top = first + 32 * (get_group_id(0) + 1);
  for (int i = y; i < 32 && top + i < A.rows; i += 8)
    cells[i][lane] = AT(A, PLACE(top + i), PLACE(first + lane)) * solved[lane];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (y > 0 || top + lane >= A.rows) return;
  T sum = 0;
  for (int k = 0; k < 32; k++)
    sum += cells[lane][k];
  AT1(rest, PLACE(top + lane)) -= sum;
}
