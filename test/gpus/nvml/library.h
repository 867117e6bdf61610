// What the parts of the simulated libnvidia-ml.so.1 share.
//
// With OLD_DRIVER defined, it lacks what came with the driver series 450 and later.
#pragma once

#define NVML_NO_UNVERSIONED_FUNC_DEFS
#include <nvml.h>
#include <stddef.h>

#include "machine.h"

#pragma GCC visibility push(hidden)

// Null unless the library is initialised. A device handle is the address of one of its cards.
extern struct machine *machine;

// Each gives the error that stops a call, if any, and blocks while the driver hangs.
nvmlReturn_t check_driver(void);
nvmlReturn_t check_card(nvmlDevice_t device, const void *result);
// For what the card itself must answer, which it does not while it waits for a reset.
nvmlReturn_t check_working_card(nvmlDevice_t device, const void *result);

// Fails where only a privileged caller gets an answer, if the card takes this one for none.
nvmlReturn_t check_privilege(nvmlDevice_t device);

// The instance that a MIG device's handle stands for, if it is one, and that instance's card.
struct instance *instance_behind(nvmlDevice_t device);
nvmlDevice_t parent_of(const struct instance *instance);

// Whether an event set of this process is registered with the card.
bool is_listened_to(int card);

// The points of the trap: before a MIG call, and before or after a change that it makes.
nvmlReturn_t pass_call(void);
nvmlReturn_t pass_change(void);

nvmlReturn_t copy_text(const char *text, char *buffer, unsigned length);

#pragma GCC visibility pop

#define REQUIRE(check)            \
  do {                            \
    nvmlReturn_t error = (check); \
    if (error != NVML_SUCCESS) {  \
      return error;               \
    }                             \
  } while (0)

static inline struct card *card_of(nvmlDevice_t device) {
  return (struct card *)device;
}

static inline int index_of(nvmlDevice_t device) {
  return (int)(card_of(device) - machine->cards);
}

static inline nvmlDevice_t device_for(struct instance *instance) {
  return (nvmlDevice_t)&instance->compute.uuid;
}

static inline nvmlDevice_t device_at(int index) {
  return (nvmlDevice_t)&machine->cards[index];
}
