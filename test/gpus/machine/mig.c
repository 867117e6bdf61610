#include "mig.h"

const unsigned MIG_COMPUTE_SLICES[COMPUTE_KINDS] = {1, 2, 3, 4, 7, 8, 6, 1};

unsigned mig_compute_kind(unsigned slices) {
  unsigned kind = 0;
  while (MIG_COMPUTE_SLICES[kind] != slices) {
    kind++;
  }
  return kind;
}

int mig_count(struct mig *mig) {
  int count = 0;
  FOR_EACH_INSTANCE(instance, mig) {
    count++;
  }
  return count;
}

static bool fits(struct mig *mig, const struct mig_profile *profile, unsigned start) {
  unsigned compute_slices = profile->compute_slices, alike = 1;
  FOR_EACH_INSTANCE(other, mig) {
    if (start < other->start + other->profile.memory_slices &&
        other->start < start + profile->memory_slices) {
      return false;
    }
    compute_slices += other->profile.compute_slices;
    alike += other->profile.id == profile->id;
  }
  return compute_slices <= mig_largest(mig)->compute_slices && alike <= profile->most;
}

struct instance *mig_create(struct mig *mig, const struct mig_profile *profile, unsigned start) {
  if (!fits(mig, profile, start)) {
    return NULL;
  }
  // As on real cards, each size has its range of ids, and an id is given again once it is free.
  int id = (int)(mig_largest(mig)->memory_slices / profile->memory_slices) - 1;
  while (mig->instances[id].exists) {
    id = (id + 1) % MOST_INSTANCES;
  }
  struct instance *instance = &mig->instances[id];
  *instance = (struct instance){.id = id, .start = start, .profile = *profile};
  instance->exists = true;
  return instance;
}

static unsigned free_device_index(struct mig *mig) {
  unsigned taken = 0;
  FOR_EACH_INSTANCE(instance, mig) {
    taken |= instance->compute.exists ? 1u << instance->compute.device_index : 0;
  }
  return (unsigned)__builtin_ctz(~taken);
}

void mig_create_compute(struct mig *mig, struct instance *instance, const struct uuid *card_uuid,
                        unsigned profile_id, unsigned multiprocessors) {
  struct compute_instance *compute = &instance->compute;
  compute->profile_id = profile_id;
  compute->multiprocessors = multiprocessors;
  compute->device_index = free_device_index(mig);
  // The driver derives the UUID, so it does not tell an instance from its successor.
  compute->uuid = *card_uuid;
  compute->uuid.bytes[0] ^= (unsigned char)(1 + instance->id);
  spell_uuid(&compute->uuid, "MIG-");
  compute->exists = true;
}

void mig_restart(struct mig *mig) {
  FOR_EACH_INSTANCE(instance, mig) {
    instance->exists = instance->compute.exists = false;
  }
  mig->on = mig->on_after_reset;
}
