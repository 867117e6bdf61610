// MIG mode, and the profiles and life of GPU instances.
#include "mig.h"

#ifndef OLD_DRIVER
nvmlReturn_t check_mig_card(nvmlDevice_t device, const void *result) {
  REQUIRE(pass_call());
  REQUIRE(check_working_card(device, result));
  return card_of(device)->mig.on ? check_privilege(device) : NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t check_instance(const struct instance *instance, const void *result) {
  REQUIRE(check_driver());
  REQUIRE(check_mig_card(parent_of(instance), result));
  return instance->exists ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetMigMode(nvmlDevice_t device, unsigned *current, unsigned *pending) {
  REQUIRE(check_card(device, pending ? current : NULL));
  *current = card_of(device)->mig.on;
  *pending = card_of(device)->mig.on_after_reset;
  return NVML_SUCCESS;
}

// The mode stays pending if it cannot take effect.
static nvmlReturn_t switch_mode(int card, bool on, nvmlReturn_t *activation) {
  struct mig *mig = &machine->cards[card].mig;
  if (!on && mig_count(mig) > 0) {
    return NVML_ERROR_IN_USE;
  }
  mig->on_after_reset = on;
  if (mig->on == on) {
    *activation = NVML_SUCCESS;
  } else if (machine_count_users(card, WHOLE_CARD) > 0 || is_listened_to(card)) {
    *activation = NVML_ERROR_IN_USE;
  } else if (mig->switch_needs_reset) {
    *activation = NVML_ERROR_RESET_REQUIRED;
  } else {
    mig_restart(mig);
    *activation = NVML_SUCCESS;
  }
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceSetMigMode(nvmlDevice_t device, unsigned mode, nvmlReturn_t *activation) {
  REQUIRE(pass_call());
  REQUIRE(check_working_card(device, mode <= NVML_DEVICE_MIG_ENABLE ? activation : NULL));
  if (card_of(device)->mig.withheld) {
    return NVML_ERROR_NO_PERMISSION;
  }
  CHANGE(switch_mode(index_of(device), mode, activation));
}

nvmlReturn_t nvmlDeviceGetGpuInstanceProfileInfoV(nvmlDevice_t device, unsigned kind,
                                                  nvmlGpuInstanceProfileInfo_v2_t *info) {
  REQUIRE(
      check_mig_card(device, info && info->version == nvmlGpuInstanceProfileInfo_v2 ? info : NULL));
  bool known = kind < NVML_GPU_INSTANCE_PROFILE_COUNT;
  FOR_EACH_PROFILE(profile, &card_of(device)->mig) {
    known |= kind < profile->kind;
    if (profile->kind == kind) {
      *info = (nvmlGpuInstanceProfileInfo_v2_t){
          .version = info->version,
          .id = profile->id,
          .sliceCount = profile->compute_slices,
          .instanceCount = profile->most,
          .multiprocessorCount = profile->multiprocessors,
          .copyEngineCount = profile->engines.copy,
          .decoderCount = profile->engines.decoders,
          .jpegCount = profile->engines.jpeg,
          .ofaCount = profile->engines.optical_flow,
          .memorySizeMB = profile->memory_mib,
      };
      sprintf(info->name, "MIG %s", profile->name);
      return NVML_SUCCESS;
    }
  }
  return known ? NVML_ERROR_NOT_SUPPORTED : NVML_ERROR_INVALID_ARGUMENT;
}

static nvmlReturn_t find_profile(nvmlDevice_t device, unsigned id, const void *result,
                                 const struct mig_profile **found) {
  REQUIRE(check_mig_card(device, result));
  FOR_EACH_PROFILE(profile, &card_of(device)->mig) {
    if (profile->id == id) {
      *found = profile;
      return NVML_SUCCESS;
    }
  }
  return NVML_ERROR_INVALID_ARGUMENT;
}

// Like the real one, this and the next take it on trust that the caller has room.
nvmlReturn_t nvmlDeviceGetGpuInstancePossiblePlacements_v2(nvmlDevice_t device, unsigned id,
                                                           nvmlGpuInstancePlacement_t *placements,
                                                           unsigned *count) {
  const struct mig_profile *profile;
  REQUIRE(find_profile(device, id, count, &profile));
  *count = 0;
  for (unsigned start = 0; profile->starts >> start; start++) {
    if (mig_may_start(profile, start) && placements) {
      placements[*count] = (nvmlGpuInstancePlacement_t){start, profile->memory_slices};
    }
    *count += mig_may_start(profile, start);
  }
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetGpuInstances(nvmlDevice_t device, unsigned id, nvmlGpuInstance_t *handles,
                                       unsigned *count) {
  const struct mig_profile *profile;
  REQUIRE(find_profile(device, id, handles ? count : NULL, &profile));
  *count = 0;
  FOR_EACH_INSTANCE(instance, &card_of(device)->mig) {
    if (instance->profile.id == id) {
      handles[(*count)++] = (nvmlGpuInstance_t)instance;
    }
  }
  return NVML_SUCCESS;
}

static nvmlReturn_t create(struct mig *mig, const struct mig_profile *profile, unsigned start,
                           nvmlGpuInstance_t *handle) {
  *handle = mig->refusal == REFUSE_GPU_INSTANCES
                ? NULL
                : (nvmlGpuInstance_t)mig_create(mig, profile, start);
  return *handle ? NVML_SUCCESS : NVML_ERROR_INSUFFICIENT_RESOURCES;
}

nvmlReturn_t nvmlDeviceCreateGpuInstanceWithPlacement(nvmlDevice_t device, unsigned id,
                                                      const nvmlGpuInstancePlacement_t *placement,
                                                      nvmlGpuInstance_t *handle) {
  const struct mig_profile *profile;
  REQUIRE(find_profile(device, id, placement ? handle : NULL, &profile));
  if (!mig_may_start(profile, placement->start) || placement->size != profile->memory_slices) {
    return NVML_ERROR_INVALID_ARGUMENT;
  }
  CHANGE(create(&card_of(device)->mig, profile, placement->start, handle));
}

nvmlReturn_t nvmlGpuInstanceGetInfo(nvmlGpuInstance_t handle, nvmlGpuInstanceInfo_t *info) {
  const struct instance *instance = instance_of(handle);
  REQUIRE(check_instance(instance, info));
  *info = (nvmlGpuInstanceInfo_t){parent_of(instance),
                                  (unsigned)instance->id,
                                  instance->profile.id,
                                  {instance->start, instance->profile.memory_slices}};
  return NVML_SUCCESS;
}

static nvmlReturn_t destroy(struct instance *instance) {
  instance->exists = instance->compute.exists;
  return instance->exists ? NVML_ERROR_IN_USE : NVML_SUCCESS;
}

nvmlReturn_t nvmlGpuInstanceDestroy(nvmlGpuInstance_t handle) {
  REQUIRE(check_instance(instance_of(handle), handle));
  CHANGE(destroy(instance_of(handle)));
}
#endif
