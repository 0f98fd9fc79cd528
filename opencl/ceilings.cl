// A group reads one contiguous piece, with all of an item's loads in flight at once.
kernel void read_pieces(global uint4* words) {
  global uint4* own = words + get_group_id(0) * 1024 + get_local_id(0);
  const uint4 seen = own[0] | own[256] | own[512] | own[768];
  if ((seen.x | seen.y | seen.z | seen.w) == 0) own->x = 0;  // never true
}

// Vectors, so that a CPU fills its units too. `one` is an argument, or the compiler could do the
// steps itself.
kernel void arithmetic(global T* sink, Index rounds, Index one) {
  const WIDE(16) factor = (T)one, limit = (T)(one << 20);
  WIDE(16) chains[CHAINS];
#pragma unroll
  for (int chain = 0; chain < CHAINS; chain++)
    chains[chain] = vload16(0, sink) * (T)0 + factor * (T)(get_local_id(0) + chain);
  for (Index round = 0; round < rounds; round++) {
#pragma unroll
    for (int step = 0; step < STEPS; step++)
#if IS_INTEGER
      chains[step % CHAINS] = min(chains[step % CHAINS] + factor, limit);
#else
      chains[step % CHAINS] = chains[step % CHAINS] * factor + factor;
#endif
  }
#pragma unroll
  for (int chain = 0; chain < CHAINS; chain++)
    if (any(chains[chain] < (T)0)) sink[16] = 0;
}

kernel void nothing(void) {}
