#pragma once

#include <stdatomic.h>

// Writes a line to the standard error stream.
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The same, the first time that a process comes to this place.
#define COMPLAIN_ONCE(...)                      \
  do {                                          \
    static atomic_flag said = ATOMIC_FLAG_INIT; \
    if (!atomic_flag_test_and_set(&said)) {     \
      complain(__VA_ARGS__);                    \
    }                                           \
  } while (0)
