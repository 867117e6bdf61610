#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "machine.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// Linux has them since 3.15, which is later than the glibc that this is built against.
#ifndef F_OFD_GETLK
#define F_OFD_GETLK 36
#define F_OFD_SETLK 37
#endif

#define TICK (100 * MILLISECOND)
#define LONGEST_WORK (4 * SECOND)

enum { NOBODY = -1 };

static struct machine *machine;
static char state_path[PATH_MAX];
static int state_file = -1;

// A process owns a row of the holdings while it has a record lock on that byte of this file.
static int rows_file = -1;
static _Atomic int own_row = NOBODY;

static struct instance *entered[MOST_CARDS];

const char *machine_folder(void) {
  const char *folder = getenv("MERAPI_SIMULATED_GPUS");
  return folder && *folder ? folder : "/run/simulated-gpus";
}

uint64_t machine_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

static int open_in_folder(const char *name, int flags) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", machine_folder(), name);
  return open(path, O_RDWR | O_CLOEXEC | flags, 0666);
}

static bool make_file(const char *name, off_t size) {
  int file = open_in_folder(name, O_CREAT);
  if (file < 0) {
    return false;
  }
  bool made = fchmod(file, 0666) == 0 && ftruncate(file, size) == 0;
  close(file);
  return made;
}

static struct machine *map_state(void) {
  snprintf(state_path, sizeof state_path, "%s/machine", machine_folder());
  if (rows_file < 0) {
    rows_file = open_in_folder("processes", 0);
  }
  state_file = open_in_folder("machine", 0);
  struct stat status;
  if (rows_file < 0 || state_file < 0 || fstat(state_file, &status) != 0) {
    return NULL;
  }
  if (status.st_size != sizeof *machine) {
    errno = EPROTO;
    return NULL;
  }
  void *mapping = mmap(NULL, sizeof *machine, PROT_READ | PROT_WRITE, MAP_SHARED, state_file, 0);
  return machine = mapping == MAP_FAILED ? NULL : mapping;
}

struct machine *machine_create(void) {
  if (!make_file("processes", 0) || !make_file("machine", sizeof *machine) || !map_state()) {
    return NULL;
  }
  unsigned loads = machine->driver_loads;
  memset(machine, 0, sizeof *machine);
  machine->driver_loads = loads + 1;
  return machine;
}

struct machine *machine_open(void) {
  if (machine || (map_state() && machine->format == MACHINE_FORMAT)) {
    return machine;
  }
  int cause = machine ? EPROTO : errno;
  machine_close();
  errno = cause;
  return NULL;
}

// Unlike F_GETLK, F_OFD_GETLK also reports the caller's own record locks.
static pid_t owner_of(int row) {
  struct flock lock = {.l_type = F_WRLCK, .l_start = row, .l_len = 1};
  bool locked = fcntl(rows_file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  return locked ? lock.l_pid : NOBODY;
}

// Closing any descriptor of a file ends all of the process's record locks on it, even those that
// the other simulated library took.
static void close_rows_unless_owner(void) {
  int lock = machine_lock();
  bool owner = false;
  for (int row = 0; row < MOST_PROCESSES && !owner; row++) {
    owner = owner_of(row) == getpid();
  }
  if (!owner) {
    close(rows_file);
    rows_file = -1;
  }
  machine_unlock(lock);
}

void machine_close(void) {
  if (rows_file >= 0) {
    close_rows_unless_owner();
  }
  if (machine) {
    munmap(machine, sizeof *machine);
    machine = NULL;
  }
  if (state_file >= 0) {
    close(state_file);
    state_file = -1;
  }
}

// Each caller opens the file anew, so that the lock excludes threads as well.
int machine_lock(void) {
  int lock = open(state_path, O_RDONLY | O_CLOEXEC);
  while (lock >= 0 && flock(lock, LOCK_EX) != 0 && errno == EINTR) {
  }
  return lock;
}

void machine_unlock(int lock) {
  if (lock >= 0) {
    flock(lock, LOCK_UN); // Closing would not do if another thread has forked meanwhile.
    close(lock);
  }
}

void machine_hold_driver(void) {
  fcntl(state_file, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK, .l_len = 1});
}

bool machine_driver_is_held(void) {
  struct flock lock = {.l_type = F_WRLCK, .l_len = 1};
  return fcntl(state_file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static void forget_row(void) {
  own_row = NOBODY;
}

__attribute__((constructor)) static void forget_row_in_children(void) {
  pthread_atfork(NULL, NULL, forget_row);
}

static void claim_row(void) {
  int lock = machine_lock();
  for (int row = 0; row < MOST_PROCESSES && own_row == NOBODY; row++) {
    struct flock claim = {.l_type = F_WRLCK, .l_start = row, .l_len = 1};
    if (fcntl(rows_file, F_SETLK, &claim) == 0) {
      memset(machine->holdings[row], 0, sizeof machine->holdings[row]);
      own_row = row;
    }
  }
  machine_unlock(lock);
}

void machine_enter(int card, int instance) {
  entered[card] = &machine->cards[card].mig.instances[instance];
}

struct instance *machine_entered(int card) {
  return entered[card];
}

static int own_instance(int card) {
  return entered[card] ? entered[card]->id : WHOLE_CARD;
}

bool machine_attach(int card) {
  if (own_row == NOBODY) {
    claim_row();
  }
  if (own_row == NOBODY) {
    return false;
  }
  struct holding *holding = &machine->holdings[own_row][card];
  if (!holding->attached) {
    int lock = machine_lock();
    holding->instance = own_instance(card);
    holding->attached = !entered[card] || entered[card]->compute.exists;
    machine_unlock(lock);
  }
  return holding->attached;
}

bool machine_attach_graphics(int card) {
  return machine_attach(card) && (machine->holdings[own_row][card].graphics = true);
}

void machine_detach(int card) {
  if (own_row != NOBODY) {
    machine->holdings[own_row][card].attached = false;
    machine->holdings[own_row][card].memory = 0;
  }
}

static bool is_user(int row, int card, int instance) {
  struct holding *holding = &machine->holdings[row][card];
  return holding->attached && (instance == WHOLE_CARD || holding->instance == instance) &&
         owner_of(row) != NOBODY;
}

int machine_count_users(int card, int instance) {
  int count = 0;
  for (int row = 0; row < MOST_PROCESSES; row++) {
    count += is_user(row, card, instance);
  }
  return count;
}

static uint64_t used_while_locked(int card, int instance) {
  uint64_t used = 0;
  for (int row = 0; row < MOST_PROCESSES; row++) {
    if (is_user(row, card, instance)) {
      used += machine->holdings[row][card].memory;
    }
  }
  return used;
}

uint64_t machine_used_in(int card, int instance) {
  int lock = machine_lock();
  uint64_t used = used_while_locked(card, instance);
  machine_unlock(lock);
  return used;
}

uint64_t machine_used(int card) {
  return machine_used_in(card, own_instance(card));
}

uint64_t machine_size(int card) {
  return entered[card] ? entered[card]->profile.memory_mib * MIB
                       : machine->cards[card].memory - machine->cards[card].reserved;
}

bool machine_allocate(int card, uint64_t bytes) {
  if (!machine_attach(card)) {
    return false;
  }
  int lock = machine_lock();
  uint64_t usable = machine_size(card);
  bool fits = bytes <= usable && used_while_locked(card, own_instance(card)) <= usable - bytes;
  if (fits) {
    machine->holdings[own_row][card].memory += bytes;
  }
  machine_unlock(lock);
  return fits;
}

void machine_free(int card, uint64_t bytes) {
  if (own_row == NOBODY) {
    return;
  }
  _Atomic uint64_t *memory = &machine->holdings[own_row][card].memory;
  uint64_t held = *memory;
  while (!atomic_compare_exchange_weak(memory, &held, held > bytes ? held - bytes : 0)) {
  }
}

static uint64_t busy_in(uint64_t entry, uint64_t tick) {
  return entry >> 32 == (uint32_t)tick ? (uint32_t)entry : 0;
}

static void record_work(struct holding *holding, uint64_t start, uint64_t end) {
  while (start < end) {
    uint64_t tick = start / TICK;
    uint64_t stop = end < (tick + 1) * TICK ? end : (tick + 1) * TICK;
    _Atomic uint64_t *entry = &holding->ticks[tick % KEPT_TICKS];
    uint64_t old = *entry;
    while (!atomic_compare_exchange_weak(entry, &old,
                                         tick << 32 | (busy_in(old, tick) + stop - start))) {
    }
    start = stop;
  }
}

uint64_t machine_run(int card, uint64_t nanoseconds) {
  uint64_t length = nanoseconds < LONGEST_WORK ? nanoseconds : LONGEST_WORK;
  _Atomic uint64_t *busy_until =
      entered[card] ? &entered[card]->busy_until : &machine->cards[card].busy_until;
  for (;;) {
    uint64_t until = *busy_until;
    uint64_t now = machine_now();
    uint64_t start = until > now ? until : now;
    if (start > now + SECOND) {
      usleep(1000);
    } else if (atomic_compare_exchange_weak(busy_until, &until, start + length)) {
      if (machine_attach(card)) {
        record_work(&machine->holdings[own_row][card], start, start + length);
      }
      return start + length;
    }
  }
}

static unsigned busy_percent(struct holding *holding) {
  uint64_t current = machine_now() / TICK;
  uint64_t busy = 0;
  for (uint64_t tick = current - SECOND / TICK; tick != current; tick++) {
    busy += busy_in(holding->ticks[tick % KEPT_TICKS], tick);
  }
  return (unsigned)((100 * busy + SECOND / 2) / SECOND);
}

int machine_users(int card, struct card_user users[MOST_PROCESSES]) {
  int count = 0;
  int lock = machine_lock();
  for (int row = 0; row < MOST_PROCESSES; row++) {
    struct holding *holding = &machine->holdings[row][card];
    pid_t pid = holding->attached ? owner_of(row) : NOBODY;
    if (pid != NOBODY) {
      users[count++] = (struct card_user){pid, holding->graphics, holding->instance,
                                          holding->memory, busy_percent(holding)};
    }
  }
  machine_unlock(lock);
  return count;
}
