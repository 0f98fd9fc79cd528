/* Shows whether polybench_flush_cache() evicts. A buffer is warmed, treated in one of four ways and
 * then walked once, each load depending on the one before, so the time of a load tells where its
 * line was found. Flushing the buffer's own lines is the yardstick; waiting is the placebo.
 *
 *   cc -O2 -I utilities utilities/polybench.c utilities/flush_benchmark.c -o flush_benchmark
 *   ./flush_benchmark [ROUNDS]
 */
#include <polybench.h>
#include <stdio.h>

enum { DEFAULT_ROUNDS = 21, MOST_ROUNDS = 1000, WARMING_WALKS = 4 };
enum treatment { NO_FLUSH, IDLE_WAIT, FLUSH_CACHE, FLUSH_RANGE, TREATMENTS };

struct line {
  const struct line* next;
  char rest[64 - sizeof(void*)];
};

/* One random cycle through all lines (Sattolo's shuffle), which no prefetcher can follow. */
static struct line* make_cycle(size_t count) {
  struct line* lines = (struct line*)polybench_alloc_data(count, sizeof *lines);
  for (size_t i = 0; i < count; ++i) {
    lines[i].next = &lines[i];
  }
  unsigned long long state = 1;
  for (size_t i = count - 1; i > 0; --i) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    struct line* other = &lines[(state >> 33) % i];
    const struct line* next = other->next;
    other->next = lines[i].next;
    lines[i].next = next;
  }
  return lines;
}

static double nanoseconds_per_load(const struct line* lines, size_t count) {
  const double start = polybench_wall_seconds();
  const volatile struct line* line = lines;
  for (size_t step = 0; step < count; ++step) {
    line = line->next;
  }
  return (polybench_wall_seconds() - start) * 1e9 / (double)count;
}

/* Spins, because a sleeping core may be powered down and lose its caches. */
static void idle_for(double seconds) {
  const double end = polybench_wall_seconds() + seconds;
  while (polybench_wall_seconds() < end) {
  }
}

static int ascending(const void* left, const void* right) {
  const double a = *(const double*)left, b = *(const double*)right;
  return (a > b) - (a < b);
}

static double median(double* samples, int count) {
  qsort(samples, (size_t)count, sizeof *samples, ascending);
  return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

static double measure_flush_seconds(void) {
  double samples[5];
  for (int round = 0; round < 5; ++round) {
    const double start = polybench_wall_seconds();
    polybench_flush_cache();
    samples[round] = polybench_wall_seconds() - start;
  }
  return median(samples, 5);
}

static void report_buffer(int mebibytes, int rounds, double flush_seconds) {
  static double samples[TREATMENTS][MOST_ROUNDS];
  const size_t bytes = (size_t)mebibytes << 20;
  const size_t count = bytes / sizeof(struct line);
  struct line* lines = make_cycle(count);

  /* The treatments take turns, so that a busy spell on the machine falls on all alike. */
  for (int round = 0; round < rounds; ++round) {
    for (int treatment = 0; treatment < TREATMENTS; ++treatment) {
      for (int walk = 0; walk < WARMING_WALKS; ++walk) {
        nanoseconds_per_load(lines, count);
      }
      if (treatment == IDLE_WAIT) idle_for(flush_seconds);
      if (treatment == FLUSH_CACHE) polybench_flush_cache();
      if (treatment == FLUSH_RANGE) polybench_flush_range(lines, bytes);
      samples[treatment][round] = nanoseconds_per_load(lines, count);
    }
  }
  polybench_free_data(lines);

  double latency[TREATMENTS];
  printf("%2d MiB", mebibytes);
  for (int treatment = 0; treatment < TREATMENTS; ++treatment) {
    latency[treatment] = median(samples[treatment], rounds);
    printf(" %12.1f", latency[treatment]);
  }
  printf(" %11.0f%%\n", 100 * latency[FLUSH_CACHE] / latency[FLUSH_RANGE]);
}

int main(int argc, char** argv) {
  char* rest = NULL;
  const long rounds = argc > 1 ? strtol(argv[1], &rest, 10) : DEFAULT_ROUNDS;
  if (argc > 2 || (rest && *rest) || rounds < 1 || rounds > MOST_ROUNDS) {
    fprintf(stderr, "usage: %s [ROUNDS], with 1 to %d rounds\n", argv[0], MOST_ROUNDS);
    return 2;
  }
  const double flush_seconds = measure_flush_seconds();
  printf("Caches: L1 %zu KiB, L2 %zu KiB, L3 %zu KiB. The flush sweeps %zu MiB in %.1f ms.\n",
         polybench_cache_bytes(1) >> 10, polybench_cache_bytes(2) >> 10,
         polybench_cache_bytes(3) >> 10, polybench_flush_bytes() >> 20, flush_seconds * 1e3);
  printf("Nanoseconds a load, median of %ld rounds, after:\n", rounds);
  printf("buffer %12s %12s %12s %12s %12s\n", "no flush", "idle wait", "flush_cache", "flush_range",
         "cache/range");
  report_buffer(1, (int)rounds, flush_seconds);
  report_buffer(4, (int)rounds, flush_seconds);
  report_buffer(8, (int)rounds, flush_seconds);
  return 0;
}
