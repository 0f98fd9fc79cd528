/* Exercises one part of the library, named by the first argument, and prints "name=number" facts.
 */
#define _GNU_SOURCE
#include <polybench.h>
#include <polybenchUtilFuncts.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static void fact(const char* name, double value) { printf("%s=%.17g\n", name, value); }

static double page_faults(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return (double)usage.ru_minflt;
}

static double resident_pages(void* start, size_t pages) {
  unsigned char* states = calloc(pages, 1);
  double resident = 0;
  if (!states || mincore(start, pages * 4096, states) != 0) abort();
  for (size_t page = 0; page < pages; ++page) {
    resident += states[page] & 1;
  }
  free(states);
  return resident;
}

static void memory(void) {
  enum { PAGES = 10000 };
  volatile char* data = polybench_alloc_data(PAGES, 4096);
  const double before = page_faults();
  for (size_t page = 0; page < PAGES; ++page) {
    data[page * 4096] = 1;
  }
  fact("faults", page_faults() - before);
  void* untouched = polybench_alloc_untouched((size_t)PAGES * 4096);
  fact("untouched_resident", resident_pages(untouched, PAGES));
  fact("misalignment", (double)(((size_t)data | (size_t)untouched) % 4096));
  fact("absurd_is_null", !polybench_alloc_untouched((size_t)-1));
  free(untouched);
  free((void*)data);
}

static void padding(void) {
  void* arrays[3];
  for (int round = 0; round < 2; ++round) {
    for (int i = 0; i < 3; ++i) {
      arrays[i] = polybench_alloc_data(100, 8);
      printf("offset_%d_%d=%zu\n", round, i, (size_t)arrays[i] % 4096);
    }
    for (int i = 0; i < 3; ++i) {
      polybench_free_data(arrays[i]);
    }
  }
}

static void clocks(void) {
  const struct timespec nap = {0, 100000000};
  const double rate = polybench_cycles_per_second();
  polybench_timer_start();
  nanosleep(&nap, NULL);
  polybench_timer_stop();
  fact("start", polybench_t_start);
  fact("seconds", polybench_t_end - polybench_t_start);
  fact("ticks", (double)(polybench_c_end - polybench_c_start));
  fact("rate", rate);
  fact("rate_again", polybench_cycles_per_second());
}

static void gflops(double flops) {
  polybench_set_program_flops(flops);
  polybench_t_start = 1;
  polybench_t_end = 3;
  polybench_timer_print();
}

static double written_kib(void) {
  double kib = 0;
  char line[256];
  FILE* status = fopen("/proc/self/status", "r");
  if (!status) abort();
  while (fgets(line, sizeof line, status)) {
    if (strncmp(line, "RssAnon:", 8) == 0) kib = strtod(line + 8, NULL);
  }
  fclose(status);
  return kib;
}

static void flush(void) {
  const double before = written_kib();
  polybench_start_instruments;
  polybench_stop_instruments;
  fact("new_memory", (written_kib() - before) * 1024);
  fact("sweep", (double)polybench_flush_bytes());
  for (int level = 1; level <= 5; ++level) {
    printf("level_%d=%zu\n", level, polybench_cache_bytes(level));
  }
}

/* Both neighbouring pages are forbidden, so a line too many is a crash. */
static void flush_range(void) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char* pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char* data = pages + page;
  mprotect(data, page, PROT_READ | PROT_WRITE);
  memset(data, 7, page);
  polybench_flush_range(data, page);
  polybench_flush_range(data + 3, page - 3);
  polybench_flush_range(pages + 5, 0);
  fact("kept", data[0] + data[page - 1]);
}

static double threads_under(int policy) {
  int count = 0;
#ifdef _OPENMP
#pragma omp parallel reduction(+ : count)
#endif
  count += sched_getscheduler(0) == policy;
  return count;
}

static void fifo(void) {
  struct sched_param priority = {0};
  sched_setscheduler(0, SCHED_BATCH, &priority);
  for (int round = 0; round < 2; ++round) {
    polybench_start_instruments;
    fact("fifo_during", threads_under(SCHED_FIFO));
    sched_getparam(0, &priority);
    polybench_stop_instruments;
  }
  fact("batch_after", threads_under(SCHED_BATCH));
  fact("below_top", sched_get_priority_max(SCHED_FIFO) - priority.sched_priority);
}

/* Gives up the right to real-time scheduling. */
static void become_unprivileged(void) {
  const struct rlimit none = {0, 0};
  if (setrlimit(RLIMIT_RTPRIO, &none) != 0 || (geteuid() == 0 && setuid(65534) != 0)) abort();
}

/* Spins for five seconds only, so that a failing test cannot take the machine with it. */
static void hang(void) {
  fact("entered", polybench_thread_fifo_enter() == 0);
  fflush(stdout);
  const double end = polybench_wall_seconds() + 5;
  while (polybench_wall_seconds() < end) {
  }
}

static void square(int n) {
  double (*array)[n + POLYBENCH_PADDING_FACTOR][n + POLYBENCH_PADDING_FACTOR] =
      POLYBENCH_ALLOC_2D_ARRAY(n, n, double);
  polybench_free_data(array);
}

static void limit_memory(rlim_t mebibytes) {
  const struct rlimit limit = {mebibytes << 20, mebibytes << 20};
  if (setrlimit(RLIMIT_AS, &limit) != 0) abort();
}

int main(int argc, char** argv) {
  const char* part = argc > 1 ? argv[1] : "";
  const char* first = argc > 2 ? argv[2] : "0";
  const char* second = argc > 3 ? argv[3] : "0";
  const int number = (int)strtol(first, NULL, 10);
  if (strcmp(part, "memory") == 0) memory();
  if (strcmp(part, "padding") == 0) padding();
  if (strcmp(part, "clocks") == 0) clocks();
  if (strcmp(part, "gflops") == 0) gflops(strtod(first, NULL));
  if (strcmp(part, "flush") == 0) flush();
  if (strcmp(part, "flush-without-memory") == 0) limit_memory(32), flush();
  if (strcmp(part, "flush-range") == 0) flush_range();
  if (strcmp(part, "fifo") == 0) fifo();
  if (strcmp(part, "fifo-refused") == 0) become_unprivileged(), fifo();
  if (strcmp(part, "hang") == 0) hang();
  if (strcmp(part, "doubles") == 0) free(polybench_alloc_data(strtoull(first, NULL, 10), 8));
  if (strcmp(part, "square") == 0) limit_memory(1024), square(number);
  if (strcmp(part, "five") == 0)
    fact("count", (double)POLYBENCH_5D_COUNT(number, number, number, number, number));
  if (strcmp(part, "percent") == 0)
    fact("percent", percentDiff(strtod(first, NULL), strtod(second, NULL)));
  return 0;
}
