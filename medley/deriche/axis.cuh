// How the tiles along one axis of the image pass on the states that leave their segments. Each
// word travels with the number of its tile, so a thread needs no flag, no fence and no barrier.
#pragma once

#include <cstring>

#include "cuda/variant.cuh"
#include "segment.cuh"

template <class T> struct Axis {
  using Word = unsigned long long;
  static constexpr int words_a_state = sizeof(State<T>) / sizeof(unsigned);
  /// A block's tiles use two slots in turn. When it has collected for one tile, its neighbours have
  /// finished with the tile before.
  static constexpr int words_a_block = 2 * 2 * words_a_state * side;

  int tiles, spacing;  // from one tile's number to the next one's
  int reach;           // how many tiles on either side count
  Word* words;

  Axis(cuda::Context& gpu, Index blocks, int tiles, int spacing, int reach)
      : tiles(tiles),
        spacing(spacing),
        reach(reach),
        words(reinterpret_cast<Word*>(gpu.counters(2 * blocks * words_a_block).data())) {}

  __device__ int place(unsigned tile) const { return tile / spacing % tiles; }

  __device__ void post(int tile, BothWays<T> leaving) const {
    unsigned bits[2 * words_a_state];
    memcpy(bits, &leaving, sizeof bits);
    volatile Word* const own = slot(tile);
#pragma unroll
    for (int nth = 0; nth < 2 * words_a_state; nth++)
      own[nth * side] = Word{tile + 1U} << 32 | bits[nth];
  }

  /// The states that enter a tile, which is one of `all`. To keep the slots safe, it also waits for
  /// tiles whose numbers are near although they lie on another line.
  __device__ BothWays<T> collect(int tile, int all, const SegmentFilter<T>& filter) const {
    const int own_place = place(tile);
    BothWays<T> entering = {};
    for (int far = reach; far > 0; far--) {
      const int others[] = {tile - far * spacing, tile + far * spacing};
      const volatile Word* const slots[] = {slot(others[0]), slot(others[1])};
      unsigned bits[2 * words_a_state];
      for (bool is_missing = true; is_missing;) {
        is_missing = false;
#pragma unroll
        for (int nth = 0; nth < 2 * words_a_state; nth++) {
          const unsigned other = others[nth / words_a_state];
          const Word word = other < all ? slots[nth / words_a_state][nth * side] : 0;
          is_missing |= other < all && word >> 32 != other + 1;
          bits[nth] = word;
        }
      }
      BothWays<T> leaving;
      memcpy(&leaving, bits, sizeof bits);
      if (far <= own_place) entering.forward = filter.passed_on(entering.forward, leaving.forward);
      if (own_place + far < tiles)
        entering.backward = filter.passed_on(entering.backward, leaving.backward);
    }
    return entering;
  }

 private:
  __device__ Word* slot(unsigned tile) const {
    return words + (tile % (2 * gridDim.x) * (words_a_block / 2) + threadIdx.x);
  }
};
