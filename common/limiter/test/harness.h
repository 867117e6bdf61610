// Each test runs in a process of its own, behind the limiter, with its own limits and ledger.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

// Under QEMU the kernel cannot start our programs, so a script stands in for each. No sanitizer
// runs.
#ifdef UNDER_QEMU
#define THIS_PROGRAM SOURCES "/target/limiter-tests"
#define HAS_SANITIZERS false
#else
#define THIS_PROGRAM "/proc/self/exe"
#define HAS_SANITIZERS true
#endif

enum scope {
  ANY_DRIVER,  // It holds on real cards too.
  SIMULATED,   // It needs two cards, or the simulation's exact figures.
  PLAIN_BUILD, // It looks at the library that is shipped, so no sanitizer has a part in it.
  PEER,        // It is no test, but another process of the container, which tests start.
};

void add_test(const char *name, const char *variant, enum scope scope, void (*run)(void));

// Which of its variants the test is to try, or what a peer is to do.
extern const char *variant;

#define TEST_VARIANTS(scope, name, ...)                               \
  static void name(void);                                             \
  __attribute__((constructor)) static void add_##name(void) {         \
    const char *variants[] = {__VA_ARGS__};                           \
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) { \
      add_test(#name, variants[i], scope, name);                      \
    }                                                                 \
  }                                                                   \
  static void name(void)
#define TEST(scope, name) TEST_VARIANTS(scope, name, "")

bool trying(const char *wanted_variant);

_Noreturn void fail_at(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define FAIL(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition) ((condition) ? (void)0 : FAIL("not so: %s", #condition))
#define EQUAL(actual, expected)                                    \
  do {                                                             \
    unsigned long long is = (unsigned long long)(actual),          \
                       should_be = (unsigned long long)(expected); \
    if (is != should_be) {                                         \
      FAIL("%s is %llu, not %llu", #actual, is, should_be);        \
    }                                                              \
  } while (0)
#define CONTAINS(text, part)                   \
  do {                                         \
    const char *whole = (text);                \
    if (!strstr(whole, part)) {                \
      FAIL("'%s' is not in: %s", part, whole); \
    }                                          \
  } while (0)

// These give text that lasts until their next call.

// A path in the test's own folder, which holds limits and state.
const char *in_folder(const char *name);

// What this process and its peers have written to the standard error stream.
const char *complaints(void);

// Gives the output of a shell command, which must succeed. The shell is not behind the limiter, but
// has it in $LIMITER, and the build's folder in $BUILD.
const char *shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

struct peer {
  pid_t pid;
  int output;
};

struct peer start_peer(const char *name, const char *what);

// A peer tells one number at a time.
void tell(uint64_t number);
uint64_t hear(struct peer peer);
bool stays_silent(struct peer peer, int milliseconds);

// Returns when the peer is gone.
void kill_peer(struct peer peer);
