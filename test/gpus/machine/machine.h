// The state of one simulated machine, which the simulated libraries and the command share.
//
// It is a file that every process maps, in the folder $MERAPI_SIMULATED_GPUS. Only file locks guard
// it, because they work for any user, across PID namespaces, and end with a killed process.
// Every function but machine_open and machine_close is safe on any thread.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "mig.h"
#include "uuid.h"

#pragma GCC visibility push(hidden)

enum {
  MACHINE_FORMAT = 0x4d475003,
  MOST_CARDS = 16,
  MOST_PROCESSES = 256,
  KEPT_EVENTS = 256,
  KEPT_TICKS = 64,
};

#define MIB (UINT64_C(1) << 20)
#define MILLISECOND UINT64_C(1000000)
#define SECOND (1000 * MILLISECOND)

enum driver_state { DRIVER_LOADED, DRIVER_ABSENT, DRIVER_MISMATCHED, DRIVER_HUNG };

enum wiring { WIRING_PCIE, WIRING_BRIDGES, WIRING_NVSWITCH };

struct card {
  struct uuid uuid;
  char model[64];
  uint64_t memory;   // In bytes, with the reserved part.
  uint64_t reserved; // What the driver keeps. CUDA reports the rest as the card's size.
  int capability_major, capability_minor, multiprocessors;
  unsigned minor;
  unsigned pci_bus, pci_device_id; // The domain and the device number are 0.
  int pci_switch, numa_node;
  unsigned nvlinks;
  unsigned char fabric_cluster[16]; // Zeros if the fabric ends at this machine.
  unsigned fabric_clique;
  _Atomic bool fabric_registering;

  _Atomic bool lost; // It has fallen off the bus.
  _Atomic bool reset_required;
  _Atomic bool remap_pending, remap_failed;
  _Atomic uint64_t corrected_errors, uncorrected_errors;
  _Atomic uint64_t started_at; // When it was last reset.
  _Atomic uint64_t busy_until;
  struct mig mig;
};

struct event {
  int card;
  uint64_t type, data; // As in nvmlEventData_t.
  int instance;
};

// What one process has of one card.
struct holding {
  _Atomic bool attached, graphics;
  _Atomic int instance;
  _Atomic uint64_t memory;
  _Atomic uint64_t ticks[KEPT_TICKS]; // A tick's number above, its busy nanoseconds below.
};

enum trap_action { TRAP_OFF, TRAP_KILL, TRAP_STOP, TRAP_FAIL };

// Counts the points that NVML's MIG calls pass, and springs at one of them.
struct trap {
  _Atomic enum trap_action action;
  _Atomic bool at_changes; // The points are before and after each change, not before each call.
  _Atomic uint64_t passed, springs_at;
};

struct machine {
  _Atomic uint32_t format;
  _Atomic enum driver_state driver;
  _Atomic unsigned driver_loads; // Clients of an earlier load are cut off.
  char driver_version[32];
  int cuda_version; // 12080 for 12.8.
  enum wiring wiring;
  int card_count;
  struct card cards[MOST_CARDS]; // In PCI order, which is NVML's index and not the minor.
  struct trap trap;
  _Atomic uint64_t event_count;
  struct event events[KEPT_EVENTS];
  struct holding holdings[MOST_PROCESSES][MOST_CARDS];
};

// A live process that is attached to a card.
struct card_user {
  pid_t pid; // In the caller's PID namespace, or 0 if it cannot be seen from there.
  bool graphics;
  int instance;
  uint64_t memory;
  unsigned busy_percent; // Over the last second.
};

const char *machine_folder(void);

// Makes the files of a machine, or blanks those that are there, and opens it.
struct machine *machine_create(void);

// Null, with errno set, if there is no machine. A second call gives the same mapping.
struct machine *machine_open(void);

// Leaves nothing open or mapped, unless this process has attached to a card.
void machine_close(void);

// Nanoseconds of CLOCK_MONOTONIC, in which all times here are given.
uint64_t machine_now(void);

// Excludes every other thread and process, until the result is passed to machine_unlock.
int machine_lock(void);
void machine_unlock(int lock);

// Counts this process as a client of the driver, and of every card, until machine_close.
void machine_hold_driver(void);
bool machine_driver_is_held(void);

// Confines what this process does on the card to one MIG instance, before it attaches.
void machine_enter(int card, int instance);
// Null unless it has entered one.
struct instance *machine_entered(int card);

// Lists this process on the card, as a context does. False if the machine has too many processes,
// or the instance is gone. The child of a fork starts with nothing.
bool machine_attach(int card);

// The same, as a graphics context does.
bool machine_attach_graphics(int card);

// Takes this process off the card's list, and gives back all its memory there.
void machine_detach(int card);

// Attaches if need be. False if the card has not that much free.
bool machine_allocate(int card, uint64_t bytes);
void machine_free(int card, uint64_t bytes);

// The memory that this process can reach, and what live processes hold of it. Both are without the
// reserved part.
uint64_t machine_size(int card);
uint64_t machine_used(int card);
uint64_t machine_used_in(int card, int instance);

// The live processes on an instance or on the WHOLE_CARD. The caller holds the lock.
int machine_count_users(int card, int instance);

// Queues work of at most 4 seconds behind the card's other work, and gives the time of its end.
// Like a full launch queue, it blocks while over a second of work is waiting. Otherwise it makes no
// system call once attached.
uint64_t machine_run(int card, uint64_t nanoseconds);

// Gives their number.
int machine_users(int card, struct card_user users[MOST_PROCESSES]);

#pragma GCC visibility pop
