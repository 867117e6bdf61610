// Time, in microseconds of CLOCK_MONOTONIC.
#pragma once

#include <errno.h>
#include <stdint.h>
#include <time.h>

#define MILLISECOND INT64_C(1000)
#define SECOND (1000 * MILLISECOND)

static inline int64_t clock_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

static inline void sleep_until(int64_t time) {
  struct timespec until = {time / SECOND, time % SECOND * 1000};
  while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR) {
  }
}
