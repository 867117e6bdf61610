// Reports the cap as the card's size, and the container's memory as all that is used.
#include "cards.h"
#include "contexts.h"
#include "ledger.h"
#include "memory.h"

static uint64_t least(uint64_t first, uint64_t second) {
  return first < second ? first : second;
}

// Never more than the card itself has, of either.
static CUresult shrink(int card, uint64_t *free_bytes, uint64_t *total) {
  uint64_t used, cap = grants()->cards[card].memory;
  TRY(ledger_used(card, &used));
  *total = least(*total, cap);
  *free_bytes = least(*free_bytes, cap - least(used, cap));
  return CUDA_SUCCESS;
}

static CUresult total_memory(CUdevice device, uint64_t *total) {
  int card;
  TRY(card_if_granted(device, &card));
  if (card != NO_CARD) {
    *total = least(*total, grants()->cards[card].memory);
  }
  return CUDA_SUCCESS;
}

static CUresult memory_of_context(uint64_t *free_bytes, uint64_t *total) {
  uint64_t key;
  int card;
  TRY(context_current(&key, &card));
  memory_recount();
  return shrink(card, free_bytes, total);
}

// The driver lets either of cuMemGetInfo's pointers be null.
#define SIZE_WRAPPERS(total_name, info_name, size_type)                                 \
  WRAPPER(total_name, size_type *total, CUdevice device) {                              \
    PASS_UNLESS_LIMITING(total_name, total, device);                                    \
    TRY(CUDA(total_name, total, device));                                               \
    uint64_t wide_total = *total;                                                       \
    TRY(total_memory(device, &wide_total));                                             \
    *total = (size_type)wide_total;                                                     \
    return CUDA_SUCCESS;                                                                \
  }                                                                                     \
  WRAPPER(info_name, size_type *free_bytes, size_type *total) {                         \
    PASS_UNLESS_LIMITING(info_name, free_bytes, total);                                 \
    TRY(CUDA(info_name, free_bytes, total));                                            \
    uint64_t wide_free = free_bytes ? *free_bytes : 0, wide_total = total ? *total : 0; \
    TRY(memory_of_context(&wide_free, &wide_total));                                    \
    if (free_bytes) {                                                                   \
      *free_bytes = (size_type)wide_free;                                               \
    }                                                                                   \
    if (total) {                                                                        \
      *total = (size_type)wide_total;                                                   \
    }                                                                                   \
    return CUDA_SUCCESS;                                                                \
  }

SIZE_WRAPPERS(cuDeviceTotalMem, cuMemGetInfo, unsigned)
SIZE_WRAPPERS(cuDeviceTotalMem_v2, cuMemGetInfo_v2, size_t)

// Sets limited if the figures have been replaced by the container's.
static nvmlReturn_t shrink_for_nvml(nvmlDevice_t device, nvmlMemory_t *memory, bool *limited) {
  *limited = false;
  if (!library_find(LIBRARY_NVML) || !grants()->apply) {
    return NVML_SUCCESS;
  }
  char uuid[NVML_DEVICE_UUID_V2_BUFFER_SIZE];
  nvmlReturn_t result = NVML(nvmlDeviceGetUUID, device, uuid, sizeof uuid);
  if (result != NVML_SUCCESS) {
    return result;
  }
  int card = card_with_uuid(uuid);
  if (card == NO_CARD) {
    return grants()->damaged ? NVML_ERROR_NO_PERMISSION : NVML_SUCCESS;
  }
  uint64_t free_bytes = memory->free, total = memory->total;
  if (shrink(card, &free_bytes, &total) != CUDA_SUCCESS) {
    return NVML_ERROR_NO_PERMISSION;
  }
  *memory = (nvmlMemory_t){.total = total, .free = free_bytes, .used = total - free_bytes};
  *limited = true;
  return NVML_SUCCESS;
}

NVML_WRAPPER(nvmlDeviceGetMemoryInfo, nvmlDevice_t device, nvmlMemory_t *memory) {
  bool limited;
  nvmlReturn_t result = NVML(nvmlDeviceGetMemoryInfo, device, memory);
  return result == NVML_SUCCESS ? shrink_for_nvml(device, memory, &limited) : result;
}

NVML_WRAPPER(nvmlDeviceGetMemoryInfo_v2, nvmlDevice_t device, nvmlMemory_v2_t *memory) {
  nvmlReturn_t result = NVML(nvmlDeviceGetMemoryInfo_v2, device, memory);
  if (result != NVML_SUCCESS) {
    return result;
  }
  bool limited;
  nvmlMemory_t shrunk = {.total = memory->total, .free = memory->free};
  result = shrink_for_nvml(device, &shrunk, &limited);
  if (limited) {
    *memory = (nvmlMemory_v2_t){memory->version, .total = shrunk.total, .free = shrunk.free,
                                .used = shrunk.used};
  }
  return result;
}
