// Events, and the counters and flags that tell of a card's health.
#include <stdlib.h>
#include <unistd.h>

#include "library.h"

#define SUPPORTED_EVENTS \
  (nvmlEventTypeXidCriticalError | nvmlEventTypeSingleBitEccError | nvmlEventTypeDoubleBitEccError)

enum { IDLE_WATTS = 60 };

struct nvmlEventSet_st {
  uint64_t next;
  uint64_t types[MOST_CARDS];
  uint64_t first[MOST_CARDS]; // What happened before a card was registered is not delivered.
};

static _Atomic int listeners[MOST_CARDS];

bool is_listened_to(int card) {
  return listeners[card] > 0;
}

nvmlReturn_t nvmlDeviceGetSupportedEventTypes(nvmlDevice_t device, unsigned long long *types) {
  REQUIRE(check_card(device, types));
  *types = SUPPORTED_EVENTS;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlEventSetCreate(nvmlEventSet_t *set) {
  REQUIRE(check_driver());
  if (!set) {
    return NVML_ERROR_INVALID_ARGUMENT;
  }
  *set = calloc(1, sizeof **set);
  return *set ? NVML_SUCCESS : NVML_ERROR_MEMORY;
}

nvmlReturn_t nvmlEventSetFree(nvmlEventSet_t set) {
  for (int index = 0; set && index < MOST_CARDS; index++) {
    listeners[index] -= set->types[index] != 0;
  }
  free(set);
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceRegisterEvents(nvmlDevice_t device, unsigned long long types,
                                      nvmlEventSet_t set) {
  REQUIRE(check_card(device, set));
  if (types & ~(unsigned long long)SUPPORTED_EVENTS) {
    return NVML_ERROR_NOT_SUPPORTED;
  }
  if (set->types[index_of(device)] == 0 && types != 0) {
    listeners[index_of(device)]++;
    set->first[index_of(device)] = machine->event_count;
  }
  set->types[index_of(device)] |= types;
  return NVML_SUCCESS;
}

static bool take_event(nvmlEventSet_t set, nvmlEventData_t *data) {
  uint64_t count = machine->event_count;
  if (count - set->next > KEPT_EVENTS) {
    set->next = count - KEPT_EVENTS;
  }
  while (set->next < count) {
    uint64_t number = set->next++;
    struct event event = machine->events[number % KEPT_EVENTS];
    if (event.type & set->types[event.card] && number >= set->first[event.card]) {
      *data = (nvmlEventData_t){device_at(event.card), event.type, event.data,
                                (unsigned)event.instance, event.instance == WHOLE_CARD ? ~0u : 0};
      return true;
    }
  }
  return false;
}

static nvmlReturn_t await_event(nvmlEventSet_t set, nvmlEventData_t *data, unsigned milliseconds) {
  uint64_t deadline = machine_now() + milliseconds * MILLISECOND;
  for (;; usleep(10000)) {
    REQUIRE(check_driver());
    if (!set || !data) {
      return NVML_ERROR_INVALID_ARGUMENT;
    }
    if (take_event(set, data)) {
      return NVML_SUCCESS;
    }
    for (int index = 0; index < machine->card_count; index++) {
      if (set->types[index] != 0 && machine->cards[index].lost) {
        return NVML_ERROR_GPU_IS_LOST;
      }
    }
    if (machine_now() >= deadline) {
      return NVML_ERROR_TIMEOUT;
    }
  }
}

nvmlReturn_t nvmlEventSetWait(nvmlEventSet_t set, nvmlEventData_t *data, unsigned milliseconds) {
  nvmlEventData_t event;
  REQUIRE(await_event(set, data ? &event : NULL, milliseconds));
  // In this version the struct ends before the ids of MIG instances.
  data->device = event.device;
  data->eventType = event.eventType;
  data->eventData = event.eventData;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetTotalEccErrors(nvmlDevice_t device, nvmlMemoryErrorType_t type,
                                         nvmlEccCounterType_t counter, unsigned long long *count) {
  REQUIRE(check_working_card(device, count));
  if (counter != NVML_VOLATILE_ECC) {
    return NVML_ERROR_NOT_SUPPORTED;
  }
  struct card *card = card_of(device);
  *count =
      type == NVML_MEMORY_ERROR_TYPE_CORRECTED ? card->corrected_errors : card->uncorrected_errors;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device,
                                                 unsigned long long *millijoules) {
  REQUIRE(check_working_card(device, millijoules));
  *millijoules = (machine_now() - card_of(device)->started_at) / MILLISECOND * IDLE_WATTS;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetFieldValues(nvmlDevice_t device, int count, nvmlFieldValue_t *values) {
  REQUIRE(check_card(device, values));
  for (nvmlFieldValue_t *value = values; value < values + count; value++) {
    value->nvmlReturn = NVML_ERROR_NOT_SUPPORTED;
    value->valueType = NVML_VALUE_TYPE_UNSIGNED_INT;
    if (value->fieldId == NVML_FI_DEV_NVSWITCH_CONNECTED_LINK_COUNT) {
      value->nvmlReturn = NVML_SUCCESS;
      value->value.uiVal = machine->wiring == WIRING_NVSWITCH ? card_of(device)->nvlinks : 0;
    }
#ifndef OLD_DRIVER
    if (value->fieldId == NVML_FI_DEV_GET_GPU_RECOVERY_ACTION) {
      value->nvmlReturn = NVML_SUCCESS;
      value->value.uiVal = card_of(device)->reset_required ? NVML_GPU_RECOVERY_ACTION_GPU_RESET
                                                           : NVML_GPU_RECOVERY_ACTION_NONE;
    }
#endif
  }
  return NVML_SUCCESS;
}

#ifndef OLD_DRIVER
nvmlReturn_t nvmlEventSetWait_v2(nvmlEventSet_t set, nvmlEventData_t *data, unsigned milliseconds) {
  return await_event(set, data, milliseconds);
}

nvmlReturn_t nvmlDeviceGetRemappedRows(nvmlDevice_t device, unsigned *corrected,
                                       unsigned *uncorrected, unsigned *pending, unsigned *failed) {
  REQUIRE(check_working_card(device, corrected && uncorrected && pending ? failed : NULL));
  if (mig_count(&card_of(device)->mig) > 0) {
    return NVML_ERROR_NOT_SUPPORTED;
  }
  *corrected = 0;
  *uncorrected = *pending = card_of(device)->remap_pending;
  *failed = card_of(device)->remap_failed;
  return NVML_SUCCESS;
}
#endif
