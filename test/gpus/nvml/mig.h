// What the calls for GPU instances and for compute instances share.
#pragma once

#include "library.h"

#pragma GCC visibility push(hidden)

// Each passes the trap, and gives the error that stops a MIG call, if any.
nvmlReturn_t check_mig_card(nvmlDevice_t device, const void *result);
nvmlReturn_t check_instance(const struct instance *instance, const void *result);

#pragma GCC visibility pop

// Makes a change, an expression that gives a result, under the lock and between the trap's points.
#define CHANGE(change)               \
  do {                               \
    REQUIRE(pass_change());          \
    int lock = machine_lock();       \
    nvmlReturn_t outcome = (change); \
    machine_unlock(lock);            \
    REQUIRE(pass_change());          \
    return outcome;                  \
  } while (0)

// A handle is an address in the card, so the next instance with that id has the same handle.
static inline struct instance *instance_of(nvmlGpuInstance_t handle) {
  return (struct instance *)handle;
}

static inline struct mig *mig_of(const struct instance *instance) {
  return &card_of(parent_of(instance))->mig;
}
