// The MIG state of one card, and the rules for changing it. Whoever changes it holds the lock.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "uuid.h"

#pragma GCC visibility push(hidden)

enum {
  WHOLE_CARD = -1, // In place of an instance's id.
  MOST_MIG_PROFILES = 8,
  MOST_INSTANCES = 15, // Their ids, of which no more than the compute slices are taken at once.
  COMPUTE_KINDS = 8,
  CAPABILITY_MAJOR = 236,
  CAPABILITIES_PER_INSTANCE = 9,
};

struct mig_profile {
  char name[24];
  unsigned kind; // One of NVML_GPU_INSTANCE_PROFILE_*, by which it is asked for.
  unsigned id;   // By which it is made.
  unsigned compute_slices, memory_slices;
  unsigned starts; // A bit for each memory slice at which it may start.
  unsigned most, memory_mib, multiprocessors;
  struct engines {
    unsigned copy, decoders, jpeg, optical_flow;
  } engines;
};

// A GPU instance has at most one here, with the id 0.
struct compute_instance {
  _Atomic bool exists;
  unsigned profile_id, multiprocessors;
  unsigned device_index;
  struct uuid uuid;
};

struct instance {
  _Atomic bool exists;
  int id;
  unsigned start;
  struct mig_profile profile;
  struct compute_instance compute;
  _Atomic uint64_t busy_until;
};

enum refusal { REFUSE_NOTHING, REFUSE_GPU_INSTANCES, REFUSE_COMPUTE_INSTANCES };

struct mig {
  _Atomic bool on, on_after_reset;
  _Atomic bool switch_needs_reset;
  _Atomic bool withheld; // From NVML's callers, as from a process without privileges.
  _Atomic enum refusal refusal;
  int profile_count;
  struct mig_profile profiles[MOST_MIG_PROFILES]; // The smallest first, and the whole card last.
  struct instance instances[MOST_INSTANCES];      // By id.
};

#define FOR_EACH_INSTANCE(name, mig)                                                               \
  for (struct instance *name = (mig)->instances; name < (mig)->instances + MOST_INSTANCES; name++) \
    if (name->exists)

#define FOR_EACH_PROFILE(name, mig)                      \
  for (const struct mig_profile *name = (mig)->profiles; \
       name < (mig)->profiles + (mig)->profile_count; name++)

static inline const struct mig_profile *mig_largest(const struct mig *mig) {
  return &mig->profiles[mig->profile_count - 1];
}

static inline bool mig_may_start(const struct mig_profile *profile, unsigned start) {
  return start < 32 && profile->starts >> start & 1;
}

// The minor of a GPU instance's capability. That of its compute instance is the next.
static inline unsigned mig_capability(unsigned card_minor, int instance) {
  return 3 + (card_minor * MOST_INSTANCES + (unsigned)instance) * CAPABILITIES_PER_INSTANCE;
}

// The slices of each of NVML_COMPUTE_INSTANCE_PROFILE_*, and the first kind that has so many.
extern const unsigned MIG_COMPUTE_SLICES[COMPUTE_KINDS];
unsigned mig_compute_kind(unsigned slices);

int mig_count(struct mig *mig);

// Null if the slices are taken, or the card has as many of that profile as it can have.
struct instance *mig_create(struct mig *mig, const struct mig_profile *profile, unsigned start);

void mig_create_compute(struct mig *mig, struct instance *instance, const struct uuid *card_uuid,
                        unsigned profile_id, unsigned multiprocessors);

// As a reset does: the instances go, and the pending mode takes effect.
void mig_restart(struct mig *mig);

#pragma GCC visibility pop
