// Compute instances, and the MIG devices that stand for them.
#include "mig.h"

#ifndef OLD_DRIVER
static struct instance *instance_around(nvmlComputeInstance_t handle) {
  return (struct instance *)((char *)handle - offsetof(struct instance, compute));
}

// Hopper's second kind of one slice is for 1g with twice the memory, and has more multiprocessors.
// It is listed for the plain 1g too, where it does not fit. 0 if the kind is not listed.
static unsigned multiprocessors_of(const struct instance *instance, unsigned kind) {
  const struct mig *mig = mig_of(instance);
  unsigned slices = MIG_COMPUTE_SLICES[kind], own = instance->profile.compute_slices;
  unsigned least = mig->profiles[0].multiprocessors;
  if (kind == NVML_COMPUTE_INSTANCE_PROFILE_1_SLICE_REV1) {
    FOR_EACH_PROFILE(profile, mig) {
      if (own == 1 && profile->compute_slices == 1 && profile->multiprocessors > least) {
        return profile->multiprocessors;
      }
    }
    return 0;
  }
  return slices > own               ? 0
         : slices == own && own > 1 ? instance->profile.multiprocessors
                                    : slices * least;
}

static nvmlReturn_t check_kind(const struct instance *instance, unsigned kind, const void *result) {
  REQUIRE(check_instance(instance, kind < COMPUTE_KINDS ? result : NULL));
  return multiprocessors_of(instance, kind) > 0 ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlGpuInstanceGetComputeInstanceProfileInfo(nvmlGpuInstance_t handle, unsigned kind,
                                                          unsigned engines,
                                                          nvmlComputeInstanceProfileInfo_t *info) {
  const struct instance *instance = instance_of(handle);
  REQUIRE(check_kind(instance, kind,
                     engines == NVML_COMPUTE_INSTANCE_ENGINE_PROFILE_SHARED ? info : NULL));
  *info = (nvmlComputeInstanceProfileInfo_t){
      .id = kind,
      .sliceCount = MIG_COMPUTE_SLICES[kind],
      .instanceCount = instance->profile.compute_slices / MIG_COMPUTE_SLICES[kind],
      .multiprocessorCount = multiprocessors_of(instance, kind),
  };
  return NVML_SUCCESS;
}

static nvmlReturn_t create(struct instance *instance, unsigned id, nvmlComputeInstance_t *handle) {
  struct card *card = card_of(parent_of(instance));
  unsigned multiprocessors = multiprocessors_of(instance, id);
  if (instance->compute.exists || multiprocessors > instance->profile.multiprocessors ||
      card->mig.refusal == REFUSE_COMPUTE_INSTANCES) {
    return NVML_ERROR_INSUFFICIENT_RESOURCES;
  }
  mig_create_compute(&card->mig, instance, &card->uuid, id, multiprocessors);
  *handle = (nvmlComputeInstance_t)&instance->compute;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlGpuInstanceCreateComputeInstance(nvmlGpuInstance_t parent, unsigned id,
                                                  nvmlComputeInstance_t *handle) {
  REQUIRE(check_kind(instance_of(parent), id, handle));
  CHANGE(create(instance_of(parent), id, handle));
}

nvmlReturn_t nvmlGpuInstanceGetComputeInstances(nvmlGpuInstance_t parent, unsigned id,
                                                nvmlComputeInstance_t *handles, unsigned *count) {
  struct compute_instance *compute = &instance_of(parent)->compute;
  REQUIRE(check_kind(instance_of(parent), id, handles ? count : NULL));
  *count = compute->exists && compute->profile_id == id;
  if (*count > 0) {
    *handles = (nvmlComputeInstance_t)compute;
  }
  return NVML_SUCCESS;
}

static nvmlReturn_t destroy(struct instance *instance) {
  instance->compute.exists = machine_count_users(index_of(parent_of(instance)), instance->id) > 0;
  return instance->compute.exists ? NVML_ERROR_IN_USE : NVML_SUCCESS;
}

nvmlReturn_t nvmlComputeInstanceDestroy(nvmlComputeInstance_t handle) {
  REQUIRE(check_driver());
  struct instance *instance = instance_around(handle);
  REQUIRE(check_instance(instance, instance->compute.exists ? handle : NULL));
  CHANGE(destroy(instance));
}

nvmlReturn_t nvmlDeviceGetMaxMigDeviceCount(nvmlDevice_t device, unsigned *count) {
  REQUIRE(pass_call());
  REQUIRE(check_card(device, count));
  const struct mig *mig = &card_of(device)->mig;
  *count = mig->on ? mig_largest(mig)->compute_slices : 0;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMigDeviceHandleByIndex(nvmlDevice_t device, unsigned index,
                                                 nvmlDevice_t *handle) {
  REQUIRE(check_mig_card(device, handle));
  struct mig *mig = &card_of(device)->mig;
  FOR_EACH_INSTANCE(instance, mig) {
    if (instance->compute.exists && instance->compute.device_index == index) {
      *handle = device_for(instance);
      return NVML_SUCCESS;
    }
  }
  return index < mig_largest(mig)->compute_slices ? NVML_ERROR_NOT_FOUND
                                                  : NVML_ERROR_INVALID_ARGUMENT;
}

static nvmlReturn_t check_mig_device(nvmlDevice_t device, const void *result) {
  REQUIRE(check_driver());
  const struct instance *instance = instance_behind(device);
  return instance ? check_instance(instance, result) : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetGpuInstanceId(nvmlDevice_t device, unsigned *id) {
  const struct instance *instance = instance_behind(device);
  REQUIRE(check_mig_device(device, instance ? id : NULL));
  *id = (unsigned)instance->id;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetComputeInstanceId(nvmlDevice_t device, unsigned *id) {
  REQUIRE(check_mig_device(device, id));
  *id = 0;
  return NVML_SUCCESS;
}
#endif
