/* Counts work whose counts are known: thread t touches 1000 * (t + 1) fresh pages, and each pass
 * adds 42 to a software-defined event. The first argument picks the interface. */
#define _GNU_SOURCE
#include <omp.h>
#include <polybench.h>
#include <sde_lib.h>
#include <stdio.h>
#include <sys/mman.h>

static long long widgets = 0;
static int passes = 0;

static void touch_fresh_pages(size_t pages) {
  char* data = mmap(NULL, pages * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(data, pages * 4096, MADV_NOHUGEPAGE);
  for (size_t page = 0; page < pages; ++page) {
    ((volatile char*)data)[page * 4096] = 1;
  }
  munmap(data, pages * 4096);
}

static void work(void) {
#pragma omp parallel
  touch_fresh_pages(1000 * ((size_t)omp_get_thread_num() + 1));
  widgets += 42;
  ++passes;
}

static void classic_loop(void) {
  polybench_start_instruments;
  work();
  polybench_stop_instruments;
  polybench_print_instruments;
  printf("passes %d\n", passes);
}

static void loop_written_out(void) {
  polybench_prepare_instruments();
  polybench_papi_init();
  for (int i = 0; polybench_papi_eventlist[i] != 0; ++i) {
    if (polybench_papi_start_counter(i)) continue;
    work();
    polybench_papi_stop_counter(i);
  }
  polybench_papi_close();
  polybench_papi_print();
  printf("passes %d\n", passes);
}

/* Each thread prints its number, a status for each event, and the counts of a second run. */
static void one_set_a_thread(int count, char** events) {
#pragma omp parallel
  {
    int statuses[8], added = 0;
    long long counts[8];
    struct polybench_counters* set = polybench_counters_open();
    if (!set) {
      puts(polybench_counters_reason());
      exit(3);
    }
    for (int i = 0; i < count; ++i) {
      statuses[i] = polybench_counters_add(set, events[i]);
      added += statuses[i] == POLYBENCH_COUNTER_ADDED;
    }
    for (int run = 0; run < 2; ++run) {
      if (polybench_counters_start(set) != 0) abort();
      touch_fresh_pages(1000 * ((size_t)omp_get_thread_num() + 1));
      if (polybench_counters_stop(set, counts) != 0) abort();
    }
    polybench_counters_close(set);
#pragma omp critical
    {
      printf("%d", omp_get_thread_num());
      for (int i = 0; i < count + added; ++i) {
        printf(" %lld", i < count ? statuses[i] : counts[i - count]);
      }
      putchar('\n');
    }
  }
}

static void print_event(const char* event, const char* description, void* stream) {
  (void)description;
  fprintf(stream, "%s\n", event);
}

int main(int argc, char** argv) {
  papi_sde_register_counter(papi_sde_init("TEST"), "WIDGETS", PAPI_SDE_RO | PAPI_SDE_DELTA,
                            PAPI_SDE_long_long, &widgets);
  work(); /* so that its own code and stacks are paged in */
  passes = 0;
  const char* part = argc > 1 ? argv[1] : "classic";
  if (strcmp(part, "sets") == 0) {
    one_set_a_thread(argc - 2, argv + 2);
  } else if (strcmp(part, "list") == 0) {
    return polybench_counters_list(print_event, stdout) < 0;
  } else if (strcmp(part, "written-out") == 0) {
    loop_written_out();
  } else {
    if (argc > 2) polybench_set_papi_thread_report((int)strtol(argv[2], NULL, 10));
    classic_loop();
  }
  return 0;
}
