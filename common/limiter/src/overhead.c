#include "overhead.h"

#include <stdatomic.h>
#include <unistd.h>

#include "cards.h"
#include "memory.h"

enum { DEFAULT_STACK_BYTES = 1024 };

static _Atomic uint64_t measured[MOST_CARDS];

uint64_t resident_threads(int card) {
  int processors = 0, threads = 0;
  CUdevice device = device_of_card(card);
  CUDA(cuDeviceGetAttribute, &processors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
  CUDA(cuDeviceGetAttribute, &threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, device);
  return (uint64_t)processors * (uint64_t)threads;
}

// The threads' stacks, and as much again for the rest.
static uint64_t estimate(int card) {
  return rounded(2 * resident_threads(card) * DEFAULT_STACK_BYTES);
}

uint64_t usual_overhead(int card) {
  return measured[card] ? measured[card] : estimate(card);
}

static bool list_processes(struct census *census) {
  census->count = MOST_NEIGHBOURS;
  return NVML(nvmlDeviceGetComputeRunningProcesses_v3, census->device, &census->count,
              census->processes) == NVML_SUCCESS;
}

void census_begin(struct census *census, int card) {
  census->card = card;
  census->nvml_started =
      !measured[card] && library_find(LIBRARY_NVML) && NVML(nvmlInit_v2) == NVML_SUCCESS;
  census->taken = census->nvml_started &&
                  NVML(nvmlDeviceGetHandleByUUID, grants()->cards[card].uuid, &census->device) ==
                      NVML_SUCCESS &&
                  list_processes(census);
}

static bool lists(const struct census *census, unsigned pid) {
  for (unsigned i = 0; i < census->count; i++) {
    if (census->processes[i].pid == pid) {
      return true;
    }
  }
  return false;
}

// Zero if several processes came at once, and none has our own id.
static uint64_t newcomers_memory(const struct census *before) {
  struct census after = {.device = before->device};
  if (!list_processes(&after)) {
    return 0;
  }
  uint64_t bytes = 0;
  int newcomers = 0;
  for (const nvmlProcessInfo_t *process = after.processes; process < after.processes + after.count;
       process++) {
    if (!lists(before, process->pid)) {
      if (process->pid == (unsigned)getpid()) {
        return process->usedGpuMemory;
      }
      bytes = process->usedGpuMemory;
      newcomers++;
    }
  }
  return newcomers == 1 ? bytes : 0;
}

// Only the first context makes us a newcomer, so its size serves for all later ones.
uint64_t census_end(struct census *census, bool made) {
  int card = census->card;
  if (made && !measured[card]) {
    uint64_t bytes = census->taken ? newcomers_memory(census) : 0;
    // Far more than the estimate is NVML's "not available", or somebody else's memory.
    measured[card] = bytes && bytes <= 8 * estimate(card) ? rounded(bytes) : estimate(card);
  }
  if (census->nvml_started) {
    NVML(nvmlShutdown);
  }
  return measured[card];
}
