// Memory, processes and utilisation.
#include <sys/time.h>

#include "library.h"

// Of a card, or of a MIG device.
static nvmlReturn_t measure(nvmlDevice_t device, const void *result, nvmlMemory_v2_t *memory) {
  struct instance *instance = instance_behind(device);
  nvmlDevice_t card = instance ? parent_of(instance) : device;
  REQUIRE(check_card(card, result));
  REQUIRE(instance ? NVML_SUCCESS : check_privilege(card));
  memory->total = instance ? instance->profile.memory_mib * MIB : card_of(card)->memory;
  memory->reserved = instance ? 0 : card_of(card)->reserved;
  memory->used = machine_used_in(index_of(card), instance ? instance->id : WHOLE_CARD);
  memory->free = memory->total - memory->reserved - memory->used;
  return NVML_SUCCESS;
}

// This version counts the reserved part as used.
nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory) {
  nvmlMemory_v2_t parts;
  REQUIRE(measure(device, memory, &parts));
  *memory = (nvmlMemory_t){parts.total, parts.free, parts.reserved + parts.used};
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *utilization) {
  REQUIRE(check_working_card(device, utilization));
  if (card_of(device)->mig.on) {
    return NVML_ERROR_NOT_SUPPORTED;
  }
  struct card_user users[MOST_PROCESSES];
  unsigned busy = 0;
  for (int i = machine_users(index_of(device), users) - 1; i >= 0; i--) {
    busy += users[i].busy_percent;
  }
  *utilization = (nvmlUtilization_t){.gpu = busy < 100 ? busy : 100};
  return NVML_SUCCESS;
}

enum selection { COMPUTE, GRAPHICS, BUSY };

static bool is_selected(const struct card_user *user, enum selection selection) {
  return selection == BUSY ? user->busy_percent > 0 : user->graphics == (selection == GRAPHICS);
}

// Turns *count from the caller's room into the number found. Processes outside the caller's PID
// namespace are left out.
static nvmlReturn_t select_users(nvmlDevice_t device, enum selection selection, unsigned *count,
                                 const void *buffer, struct card_user *users) {
  REQUIRE(check_card(device, count));
  REQUIRE(check_privilege(device));
  unsigned room = buffer ? *count : 0;
  int all = machine_users(index_of(device), users);
  *count = 0;
  for (int i = 0; i < all; i++) {
    if (users[i].pid > 0 && is_selected(&users[i], selection)) {
      users[(*count)++] = users[i];
    }
  }
  return *count > room ? NVML_ERROR_INSUFFICIENT_SIZE : NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetProcessUtilization(nvmlDevice_t device,
                                             nvmlProcessUtilizationSample_t *samples,
                                             unsigned *count, unsigned long long last_seen) {
  REQUIRE(check_working_card(device, count));
  if (card_of(device)->mig.on) {
    return NVML_ERROR_NOT_SUPPORTED;
  }
  struct card_user users[MOST_PROCESSES];
  REQUIRE(select_users(device, BUSY, count, samples, users));
  struct timeval time;
  gettimeofday(&time, NULL);
  uint64_t now = (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_usec;
  if (*count == 0 || now <= last_seen) {
    return NVML_ERROR_NOT_FOUND;
  }
  for (unsigned i = 0; i < *count; i++) {
    samples[i] = (nvmlProcessUtilizationSample_t){
        .pid = (unsigned)users[i].pid, .timeStamp = now, .smUtil = users[i].busy_percent};
  }
  return NVML_SUCCESS;
}

static nvmlReturn_t list_processes_v1(nvmlDevice_t device, enum selection selection,
                                      unsigned *count, nvmlProcessInfo_v1_t *infos) {
  struct card_user users[MOST_PROCESSES];
  REQUIRE(select_users(device, selection, count, infos, users));
  for (unsigned i = 0; i < *count; i++) {
    infos[i] = (nvmlProcessInfo_v1_t){(unsigned)users[i].pid, users[i].memory};
  }
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses(nvmlDevice_t device, unsigned *count,
                                                  nvmlProcessInfo_v1_t *infos) {
  return list_processes_v1(device, COMPUTE, count, infos);
}

nvmlReturn_t nvmlDeviceGetGraphicsRunningProcesses(nvmlDevice_t device, unsigned *count,
                                                   nvmlProcessInfo_v1_t *infos) {
  return list_processes_v1(device, GRAPHICS, count, infos);
}

#ifndef OLD_DRIVER
nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory) {
  if (memory && memory->version != nvmlMemory_v2) {
    return NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
  }
  return measure(device, memory, memory);
}

static nvmlReturn_t list_processes(nvmlDevice_t device, enum selection selection, unsigned *count,
                                   nvmlProcessInfo_t *infos) {
  struct card_user users[MOST_PROCESSES];
  REQUIRE(select_users(device, selection, count, infos, users));
  for (unsigned i = 0; i < *count; i++) {
    infos[i] =
        (nvmlProcessInfo_t){(unsigned)users[i].pid, users[i].memory, (unsigned)users[i].instance,
                            users[i].instance == WHOLE_CARD ? ~0u : 0};
  }
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v2(nvmlDevice_t device, unsigned *count,
                                                     nvmlProcessInfo_t *infos) {
  return list_processes(device, COMPUTE, count, infos);
}

nvmlReturn_t nvmlDeviceGetGraphicsRunningProcesses_v2(nvmlDevice_t device, unsigned *count,
                                                      nvmlProcessInfo_t *infos) {
  return list_processes(device, GRAPHICS, count, infos);
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t device, unsigned *count,
                                                     nvmlProcessInfo_t *infos) {
  return list_processes(device, COMPUTE, count, infos);
}

nvmlReturn_t nvmlDeviceGetGraphicsRunningProcesses_v3(nvmlDevice_t device, unsigned *count,
                                                      nvmlProcessInfo_t *infos) {
  return list_processes(device, GRAPHICS, count, infos);
}
#endif
