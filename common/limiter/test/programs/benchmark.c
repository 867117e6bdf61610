// Usage: benchmark
// Measures what the limiter beside it adds to a launch, and how closely it meets a share of the
// cores, on whichever driver the loader finds.
#include <libgen.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "paths.h"

enum { ROUNDS = 9, LAUNCHES = 100000, BATCH = 500, SHARE_SECONDS = 3, MOST_PROCESSES = 4 };

static char folder[] = "/tmp/limiter-benchmark-XXXXXX", program[PATH_MAX], *limiter, *limits,
            *state;

#define MUST(condition) \
  ((condition) ? (void)0 : (fprintf(stderr, "benchmark: not so: %s\n", #condition), exit(1)))

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static CUfunction open_card(void) {
  CUcontext context;
  CUfunction kernel;
  MUST(!cuInit(0) && !cuDevicePrimaryCtxRetain(&context, 0) && !cuCtxSetCurrent(context) &&
       !load_spin(&kernel));
  return kernel;
}

// The batches are short enough not to fill a real card's queue.
static double nanoseconds_a_launch(void) {
  CUfunction kernel = open_card();
  double spent = 0;
  for (int done = 0; done < LAUNCHES; done += BATCH) {
    double start = now();
    for (int i = 0; i < BATCH; i++) {
      MUST(!spin(kernel, 0, NULL));
    }
    spent += now() - start;
    MUST(!cuCtxSynchronize());
  }
  return spent * 1e9 / LAUNCHES;
}

static double percent_busy(uint64_t microseconds, bool awaits) {
  CUfunction kernel = open_card();
  double start = now(), work = 0;
  for (; now() < start + SHARE_SECONDS; work += (double)microseconds / 1e6) {
    MUST(!spin(kernel, microseconds * 1000, NULL) && !(awaits && cuCtxSynchronize()));
  }
  MUST(!cuCtxSynchronize());
  return 100 * work / (now() - start);
}

static void grant(int cores) {
  char uuid[64];
  FILE *file = fopen(limits, "w");
  MUST(file && !cuInit(0) && !read_uuid(0, uuid));
  fprintf(file, "%s %llu %d\n", uuid, (unsigned long long)(8 * GIB), cores);
  fclose(file);
}

// Adds up what several copies of this program measure at once.
static double measure(bool limited, int processes, const char *arguments) {
  char *command;
  MUST(asprintf(&command, "MERAPI_LIMITER_DIRECTORY=%s LD_PRELOAD='%s' '%s' %s", folder,
                limited ? limiter : "", program, arguments) > 0);
  FILE *outputs[MOST_PROCESSES];
  for (int i = 0; i < processes; i++) {
    MUST(outputs[i] = popen(command, "r"));
  }
  double sum = 0, figure;
  for (int i = 0; i < processes; i++) {
    MUST(fscanf(outputs[i], "%lf", &figure) == 1 && pclose(outputs[i]) == 0);
    sum += figure;
  }
  free(command);
  return sum;
}

static int ascending(const void *first, const void *second) {
  return (*(const double *)first > *(const double *)second) -
         (*(const double *)first < *(const double *)second);
}

static double median(double figures[ROUNDS]) {
  qsort(figures, ROUNDS, sizeof *figures, ascending);
  return figures[ROUNDS / 2];
}

static void report_launches(void) {
  double bare[ROUNDS], unthrottled[ROUNDS], throttled[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    grant(0);
    bare[round] = measure(false, 1, "launches");
    unthrottled[round] = measure(true, 1, "launches");
    grant(99);
    throttled[round] = measure(true, 1, "launches");
  }
  double base = median(bare);
  printf("A launch, median of %d rounds of %d\n", ROUNDS, LAUNCHES);
  printf("  without the limiter  %6.0f ns\n", base);
  printf("  unthrottled          %6.0f ns, %+.0f ns, %.2f times\n", median(unthrottled),
         median(unthrottled) - base, median(unthrottled) / base);
  printf("  throttled to 99%%     %6.0f ns, %+.0f ns, %.2f times\n", median(throttled),
         median(throttled) - base, median(throttled) / base);
}

static void report_shares(void) {
  static const struct {
    const char *name, *arguments;
    int processes;
  } LOADS[] = {{"50 us kernels, queued", "queued 50", 1},
               {"10 ms kernels, queued", "queued 10000", 1},
               {"1 ms kernels, each awaited", "awaited 1000", 1},
               {"1 ms kernels, queued by 4 processes", "queued 1000", 4}};
  static const int SHARES[] = {10, 25, 50, 80};
  printf("The card's busy time over %d s, at cores of 10, 25, 50 and 80\n", SHARE_SECONDS);
  for (size_t load = 0; load < sizeof LOADS / sizeof *LOADS; load++) {
    printf("  %-36s", LOADS[load].name);
    for (size_t share = 0; share < sizeof SHARES / sizeof *SHARES; share++) {
      grant(SHARES[share]);
      printf(" %5.1f%%", measure(true, LOADS[load].processes, LOADS[load].arguments));
      fflush(stdout);
    }
    puts("");
  }
}

int main(int count, char **words) {
  if (count > 1) {
    printf("%f\n", count == 2 ? nanoseconds_a_launch()
                              : percent_busy(strtoull(words[2], NULL, 10),
                                             strcmp(words[1], "awaited") == 0));
    return 0;
  }
  MUST(realpath("/proc/self/exe", program) && mkdtemp(folder));
  MUST(asprintf(&limiter, "%s/libmerapi-limiter.so", dirname(strdupa(program))) > 0);
  MUST(asprintf(&limits, "%s/limits", folder) > 0 && asprintf(&state, "%s/state", folder) > 0);
  MUST(access(limiter, R_OK) == 0 && mkdir(state, 0755) == 0);
  report_launches();
  report_shares();
  return unlink(limits) || rmdir(state) || rmdir(folder);
}
