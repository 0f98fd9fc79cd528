// Each item compares 16 words.
kernel void note_difference(global const uint* a, Index first_a, global const uint* b,
                            Index first_b, Index words, global uint* differs) {
  uint seen = 0;
  for (Index i = get_group_id(0) * 16 * 256 + get_local_id(0), left = 16; left > 0 && i < words;
       i += 256, left--)
    seen |= a[first_a + i] ^ b[first_b + i];
  if (seen != 0) atomic_or(differs, 1);
}
