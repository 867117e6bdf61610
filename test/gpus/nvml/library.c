// Starting and stopping the library, and the state of the driver.
#include "library.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

struct machine *machine;

static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
static unsigned starts;
static unsigned driver_load;

static void wait_while_hung(void) {
  while (machine && machine->driver == DRIVER_HUNG) {
    usleep(5000);
  }
}

nvmlReturn_t check_driver(void) {
  if (!machine) {
    return NVML_ERROR_UNINITIALIZED;
  }
  wait_while_hung();
  if (machine->driver == DRIVER_ABSENT || machine->driver_loads != driver_load) {
    return NVML_ERROR_DRIVER_NOT_LOADED;
  }
  return machine->driver == DRIVER_MISMATCHED ? NVML_ERROR_LIB_RM_VERSION_MISMATCH : NVML_SUCCESS;
}

nvmlReturn_t check_card(nvmlDevice_t device, const void *result) {
  REQUIRE(check_driver());
  for (int index = 0; index < machine->card_count && result; index++) {
    if (device == device_at(index)) {
      return card_of(device)->lost ? NVML_ERROR_GPU_IS_LOST : NVML_SUCCESS;
    }
  }
  return NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t check_working_card(nvmlDevice_t device, const void *result) {
  REQUIRE(check_card(device, result));
  return card_of(device)->reset_required ? NVML_ERROR_RESET_REQUIRED : NVML_SUCCESS;
}

nvmlReturn_t check_privilege(nvmlDevice_t device) {
  const struct mig *mig = &card_of(device)->mig;
  return mig->on && mig->withheld ? NVML_ERROR_NO_PERMISSION : NVML_SUCCESS;
}

struct instance *instance_behind(nvmlDevice_t device) {
  for (int index = 0; machine && index < machine->card_count; index++) {
    FOR_EACH_INSTANCE(instance, &machine->cards[index].mig) {
      if (device == device_for(instance) && instance->compute.exists) {
        return instance;
      }
    }
  }
  return NULL;
}

nvmlDevice_t parent_of(const struct instance *instance) {
  return device_at((int)(((const char *)instance - (const char *)machine->cards) /
                         (ptrdiff_t)sizeof(struct card)));
}

nvmlReturn_t copy_text(const char *text, char *buffer, unsigned length) {
  if (!buffer) {
    return NVML_ERROR_INVALID_ARGUMENT;
  }
  if (strlen(text) >= length) {
    return NVML_ERROR_INSUFFICIENT_SIZE;
  }
  strcpy(buffer, text);
  return NVML_SUCCESS;
}

static void let_go(void) {
  machine = NULL;
  machine_close();
}

static nvmlReturn_t start(void) {
  if (!(machine = machine_open())) {
    return NVML_ERROR_DRIVER_NOT_LOADED;
  }
  driver_load = machine->driver_loads;
  machine_hold_driver();
  nvmlReturn_t result = check_driver();
  if (result != NVML_SUCCESS) {
    let_go();
  }
  return result;
}

nvmlReturn_t nvmlInit_v2(void) {
  pthread_mutex_lock(&starting);
  nvmlReturn_t result = starts > 0 ? NVML_SUCCESS : start();
  starts += result == NVML_SUCCESS;
  pthread_mutex_unlock(&starting);
  return result;
}

nvmlReturn_t nvmlShutdown(void) {
  pthread_mutex_lock(&starting);
  wait_while_hung();
  nvmlReturn_t result = starts > 0 ? NVML_SUCCESS : NVML_ERROR_UNINITIALIZED;
  if (starts > 0 && --starts == 0) {
    let_go();
  }
  pthread_mutex_unlock(&starting);
  return result;
}

nvmlReturn_t nvmlSystemGetDriverVersion(char *version, unsigned length) {
  REQUIRE(check_driver());
  return copy_text(machine->driver_version, version, length);
}

nvmlReturn_t nvmlSystemGetCudaDriverVersion(int *version) {
  REQUIRE(check_driver());
  if (!version) {
    return NVML_ERROR_INVALID_ARGUMENT;
  }
  *version = machine->cuda_version;
  return NVML_SUCCESS;
}
