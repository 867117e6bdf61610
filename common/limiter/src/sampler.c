#include "sampler.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "cards.h"
#include "clock.h"
#include "complain.h"
#include "lanes.h"
#include "ledger.h"
#include "locked.h"
#include "pace.h"

#define IDLE_TIME (200 * MILLISECOND)

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static bool running;
static int64_t last_launch, started;

// Time in which several of the container's processes have work on the card is counted once.
static void enter_busy_time(int card, int64_t start, int64_t end) {
  int64_t counted = ledger_advance(card, MARK_COUNTED, start);
  if (counted < end) {
    ledger_advance(card, MARK_COUNTED, end);
    int64_t paid = ledger_advance(card, MARK_PAID, 0);
    ledger_advance(card, MARK_PAID,
                   pace_paid_after(paid, counted, end, grants()->cards[card].cores));
  }
}

static bool goes_on(uint32_t busy_cards, int64_t now) {
  LOCKED(mutex);
  return running = busy_cards || now - last_launch < IDLE_TIME;
}

// The intervals vary so that they cannot fall in step with the program's launches.
static void *sample(void *unused) {
  int64_t last = started;
  unsigned seed = (unsigned)last;
  uint32_t busy_cards;
  do {
    sleep_until(last + MILLISECOND / 2 + rand_r(&seed) % MILLISECOND);
    busy_cards = lanes_busy_cards();
    int64_t now = clock_now();
    for (int card = 0; card < MOST_CARDS; card++) {
      if (busy_cards >> card & 1) {
        enter_busy_time(card, last, now);
      }
    }
    last = now;
  } while (goes_on(busy_cards, last));
  return unused;
}

static void at_exit(void) {
  if (limiting()) {
    lanes_close();
  }
}

// The thread takes none of the program's signals.
static int start_thread(void) {
  sigset_t all, programs;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &programs);
  pthread_t thread;
  int error = pthread_create(&thread, NULL, sample, NULL);
  pthread_sigmask(SIG_SETMASK, &programs, NULL);
  if (!error) {
    pthread_setname_np(thread, "merapi-limiter");
    pthread_detach(thread);
  }
  return error;
}

void sampler_wake(void) {
  LOCKED(mutex);
  last_launch = clock_now();
  if (running) {
    return;
  }
  if (!started) {
    atexit(at_exit); // It is registered after the driver's handlers, and so runs before them.
  }
  started = last_launch;
  int error = start_thread();
  running = !error;
  if (error) {
    COMPLAIN_ONCE("cannot start a thread: %s. Launches are not throttled until it can",
                  strerror(error));
  }
}
