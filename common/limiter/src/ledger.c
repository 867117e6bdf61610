#include "ledger.h"

#include "complain.h"
#include "grants.h"
#include "locked.h"
#include "ranges.h"

// Each card has four areas of the folder's offsets: a byte for each seat that a process has taken,
// a stretch for each seat in which it locks as many bytes as it uses, and one for each mark.
enum { SEATS = 2048, AREAS = 2 + MARK_COUNT };
#define SEAT_LENGTH (INT64_C(1) << 44)
#define AREA_LENGTH (SEATS * SEAT_LENGTH)

struct account {
  bool seated;
  int seat;
  uint64_t held;
  int64_t marks[MARK_COUNT];
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct account accounts[MOST_CARDS];

// The last byte is left out, because the kernel merges locks that touch.
static struct range area(int card, int number) {
  int64_t start = (card * AREAS + number) * AREA_LENGTH;
  return (struct range){start, start + AREA_LENGTH - 1};
}

static struct range seat_claim(int card, int seat) {
  int64_t start = area(card, 0).start + seat;
  return (struct range){start, start + 1};
}

static struct range memory_area(int card) {
  return area(card, 1);
}

// Two that claim a seat at once may both move on, but cannot both stay.
static bool take_seat(int card) {
  for (int seat = 0; seat < SEATS; seat++) {
    struct range claim = seat_claim(card, seat), rival;
    if (!ranges_hold(claim, 1) || !ranges_find(claim, &rival)) {
      return false;
    }
    if (rival.start == rival.end) {
      accounts[card].seat = seat;
      return accounts[card].seated = true;
    }
    ranges_hold(claim, 0);
  }
  COMPLAIN_ONCE("over %d processes use %s", SEATS, grants()->cards[card].uuid);
  return false;
}

static bool publish(int card) {
  struct account *account = &accounts[card];
  if (!account->seated && !take_seat(card)) {
    return false;
  }
  int64_t start = memory_area(card).start + account->seat * SEAT_LENGTH;
  int64_t length = account->held < SEAT_LENGTH ? (int64_t)account->held : SEAT_LENGTH - 1;
  return ranges_hold((struct range){start, start + SEAT_LENGTH - 1}, length);
}

// The child's copy of the descriptor would keep the parent's entries after the parent's end.
// The mutex is not held across the fork, because a signal handler may fork again meanwhile.
static void in_child(void) {
  ranges_close();
  for (int card = 0; card < MOST_CARDS; card++) {
    accounts[card] = (struct account){0};
  }
  mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(NULL, NULL, in_child);
}

static bool join(void) {
  bool fresh;
  if (!ranges_open(&fresh)) {
    return false;
  }
  for (int card = 0; fresh && card < grants()->count; card++) {
    accounts[card] = (struct account){.held = accounts[card].held};
    if (accounts[card].held) {
      publish(card);
    }
  }
  return true;
}

static CUresult count(int card, uint64_t *bytes) {
  *bytes = accounts[card].held;
  return join() && ranges_count(memory_area(card), bytes) ? CUDA_SUCCESS : CUDA_ERROR_NOT_PERMITTED;
}

static CUresult check_room(int card, uint64_t bytes) {
  uint64_t used, cap = grants()->cards[card].memory;
  TRY(count(card, &used));
  return bytes <= cap && used <= cap - bytes ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

// Of two processes that enter bytes at once, at least one sees the other's when it counts again.
// It withdraws and starts over, so none waits for another.
CUresult ledger_take(int card, uint64_t bytes) {
  LOCKED(mutex);
  while (bytes) {
    TRY(check_room(card, bytes));
    accounts[card].held += bytes;
    CUresult result = publish(card) ? check_room(card, 0) : CUDA_ERROR_NOT_PERMITTED;
    if (result == CUDA_SUCCESS) {
      break;
    }
    accounts[card].held -= bytes;
    if (!publish(card) || result != CUDA_ERROR_OUT_OF_MEMORY) {
      return CUDA_ERROR_NOT_PERMITTED;
    }
  }
  return CUDA_SUCCESS;
}

void ledger_correct(int card, uint64_t entered, uint64_t actual) {
  if (entered != actual) {
    LOCKED(mutex);
    accounts[card].held += actual - entered;
    if (join()) {
      publish(card);
    }
  }
}

void ledger_give(int card, uint64_t bytes) {
  ledger_correct(card, bytes, 0);
}

CUresult ledger_check(int card) {
  LOCKED(mutex);
  return check_room(card, 0);
}

CUresult ledger_used(int card, uint64_t *bytes) {
  LOCKED(mutex);
  return count(card, bytes);
}

// Every process locks from the start of the area up to the latest time that it has seen, so a mark
// outlives the process that set it.
int64_t ledger_advance(int card, enum mark mark, int64_t time) {
  LOCKED(mutex);
  bool shared = join();
  int64_t *own = &accounts[card].marks[mark];
  struct range whole = area(card, 2 + (int)mark), later;
  int64_t latest = time > *own ? time : *own;
  while (shared && ranges_find((struct range){whole.start + latest, whole.end}, &later) &&
         later.start != later.end) {
    latest = later.end - whole.start;
  }
  if (shared && latest != *own) {
    ranges_hold((struct range){whole.start, whole.start + latest}, latest);
  }
  return *own = latest;
}
