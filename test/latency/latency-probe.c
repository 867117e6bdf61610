// A server whose every answer costs a fixed amount of CPU, and a client that times it.
//
//   latency-probe serve THREADS MICROSECONDS
//   latency-probe ask ADDRESS REQUESTS_A_SECOND SECONDS
#include <arpa/inet.h>
#include <err.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { PORT = 7070, BILLION = 1000000000 };

static int channel;
static int64_t cost;

static int64_t read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * BILLION + now.tv_nsec;
}

// By the thread's own clock, so that time which others take from it is no work done.
static void *answer(void *unused) {
  for (;;) {
    int64_t request;
    struct sockaddr_in client;
    socklen_t size = sizeof client;
    if (recvfrom(channel, &request, sizeof request, 0, &client, &size) == sizeof request) {
      int64_t end = read_clock(CLOCK_THREAD_CPUTIME_ID) + cost;
      while (read_clock(CLOCK_THREAD_CPUTIME_ID) < end) {
      }
      sendto(channel, &request, sizeof request, 0, &client, size);
    }
  }
  return unused;
}

static void serve(int threads, int microseconds) {
  struct sockaddr_in own = {.sin_family = AF_INET, .sin_port = htons(PORT)};
  if (bind(channel, &own, sizeof own) != 0)
    err(1, "bind");
  cost = microseconds * 1000LL;
  for (int started = 1; started < threads; started++) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, answer, NULL) != 0)
      errx(1, "no thread can be started");
  }
  answer(NULL);
}

static int ascending(const void *left, const void *right) {
  int64_t first = *(const int64_t *)left, second = *(const int64_t *)right;
  return (first > second) - (first < second);
}

// Takes the answers that come before a moment. Each holds the moment at which it was due to be
// asked.
static size_t collect(int64_t until, int64_t *delays, size_t count, size_t most) {
  for (int64_t left; count < most && (left = until - read_clock(CLOCK_MONOTONIC)) > 0;) {
    struct pollfd wait = {.fd = channel, .events = POLLIN};
    struct timespec patience = {left / BILLION, left % BILLION};
    int64_t due;
    if (ppoll(&wait, 1, &patience, NULL) > 0 && recv(channel, &due, sizeof due, 0) == sizeof due) {
      delays[count++] = read_clock(CLOCK_MONOTONIC) - due;
    }
  }
  return count;
}

// Requests come at random, whether or not earlier ones have been answered, as those of many users
// do.
static void ask(const char *address, int rate, int seconds) {
  struct sockaddr_in server = {.sin_family = AF_INET, .sin_port = htons(PORT)};
  if (inet_pton(AF_INET, address, &server.sin_addr) != 1)
    errx(1, "%s is no address", address);
  if (connect(channel, &server, sizeof server) != 0)
    err(1, "connect");
  // It stands in for clients on other machines, which this one's load does not delay.
  struct sched_param priority = {.sched_priority = 1};
  if (sched_setscheduler(0, SCHED_FIFO, &priority) != 0)
    err(1, "real-time scheduling");

  size_t requests = (size_t)rate * seconds, answers = 0;
  int64_t *delays = calloc(requests, sizeof *delays);
  if (delays == NULL)
    err(1, "calloc");
  int64_t due = read_clock(CLOCK_MONOTONIC);
  srand48(1);
  for (size_t sent = 0; sent < requests; sent++) {
    due += (int64_t)(-log(1 - drand48()) * BILLION / rate);
    answers = collect(due, delays, answers, requests);
    send(channel, &due, sizeof due, 0);
  }
  answers = collect(due + 5LL * BILLION, delays, answers, requests);
  if (answers < requests)
    errx(1, "%zu of %zu requests had no answer", requests - answers, requests);
  qsort(delays, answers, sizeof *delays, ascending);
  printf("p50 %ld p99 %ld\n", delays[answers / 2] / 1000, delays[answers * 99 / 100] / 1000);
}

int main(int count, char **arguments) {
  channel = socket(AF_INET, SOCK_DGRAM, 0);
  if (count == 4 && strcmp(arguments[1], "serve") == 0) {
    serve(atoi(arguments[2]), atoi(arguments[3]));
  } else if (count == 5 && strcmp(arguments[1], "ask") == 0 && atoi(arguments[3]) > 0 &&
             atoi(arguments[4]) > 0) {
    ask(arguments[2], atoi(arguments[3]), atoi(arguments[4]));
  } else {
    errx(2, "usage: serve THREADS MICROSECONDS, or ask ADDRESS REQUESTS_A_SECOND SECONDS");
  }
}
