// A row of the group's 32 × 8 items shares out the splits of one cell. The first and the last split
// leave one end unpaired.
kernel void fill_diagonal(const VECTOR_OF(char, seq), MATRIX(table), MATRIX(turned), Index span) {
  local T of_lanes[8][32];
  const int lane = get_local_id(0), y = get_local_id(1);
  const Index i = 8 * get_group_id(0) + y, j = i + span;
  T best = 0;
  for (Index k = i + lane; k < j && j < seq.size; k += 32)
    best = max(best, AT(table, i, k) + AT(turned, j, k + 1));
  of_lanes[y][lane] = best;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (lane > 0 || j >= seq.size) return;
  best = AT(table, i + 1, j - 1) + (span > 1 && AT1(seq, i) + AT1(seq, j) == 3);
  for (int other = 0; other < 32; other++)
    best = max(best, of_lanes[y][other]);
  AT(table, i, j) = AT(turned, j, i) = best;
}
