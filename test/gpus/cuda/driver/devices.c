// Starting the driver, and the cards that the process sees.
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "simulation.h"

struct machine *simulated_machine;

static atomic_bool started, forked;
static unsigned driver_load;
static int cards[MOST_CARDS], device_count;

bool initialized(void) {
  return started && !forked;
}

// The variable makes it an older driver.
int cuda_version(void) {
  const char *chosen = getenv("MERAPI_SIMULATED_CUDA_VERSION");
  return chosen ? atoi(chosen) : simulated_machine ? simulated_machine->cuda_version : CUDA_VERSION;
}

// Where the simulation stands in for an installed driver, a container sees the cards whose device
// files it has.
static bool sees_everything(void) {
  return getenv("MERAPI_SIMULATED_GPUS") || access("/dev/nvidiactl", F_OK) != 0;
}

static bool has_device_file(const struct card *card) {
  char path[32];
  snprintf(path, sizeof path, "/dev/nvidia%u", card->minor);
  return sees_everything() || access(path, F_OK) == 0;
}

static bool has_capability(unsigned number) {
  char path[48];
  struct stat node;
  snprintf(path, sizeof path, "/dev/nvidia-caps/nvidia-cap%u", number);
  return sees_everything() || (stat(path, &node) == 0 && access(path, R_OK) == 0 &&
                               node.st_rdev == makedev(CAPABILITY_MAJOR, number));
}

// A process works on one instance of a card in MIG mode: the first that it may, unless it names
// one.
static bool enter_instance(int index, const char *visible) {
  struct card *card = &simulated_machine->cards[index];
  FOR_EACH_INSTANCE(instance, &card->mig) {
    unsigned capability = mig_capability(card->minor, instance->id);
    bool chosen =
        !visible || !strstr(visible, "MIG-") || strstr(visible, instance->compute.uuid.text);
    if (instance->compute.exists && chosen && has_capability(capability) &&
        has_capability(capability + 1)) {
      machine_enter(index, instance->id);
      return true;
    }
  }
  return false;
}

static const struct uuid *uuid_of(int card) {
  const struct instance *instance = machine_entered(card);
  return instance ? &instance->compute.uuid : &simulated_machine->cards[card].uuid;
}

static int choose(const char *word, const int *present, int count) {
  char *end;
  long index = strtol(word, &end, 10);
  for (int i = 0; i < count; i++) {
    const char *uuid = uuid_of(present[i])->text;
    if (*end ? strncmp(uuid, word, strlen(word)) == 0 : index == i) {
      return present[i];
    }
  }
  return HOST;
}

// CUDA_VISIBLE_DEVICES lists indexes or beginnings of UUIDs, and ends at the first that is wrong.
static void enumerate(void) {
  int present[MOST_CARDS], count = 0;
  const char *visible = getenv("CUDA_VISIBLE_DEVICES");
  for (int index = 0; index < simulated_machine->card_count; index++) {
    const struct card *card = &simulated_machine->cards[index];
    if (!card->lost && has_device_file(card) && (!card->mig.on || enter_instance(index, visible))) {
      present[count++] = index;
    }
  }
  if (!visible) {
    memcpy(cards, present, (size_t)count * sizeof *cards);
    device_count = count;
    return;
  }
  char *list = strdup(visible), *rest = NULL;
  for (char *word = strtok_r(list, ",", &rest); word && device_count < count;
       word = strtok_r(NULL, ",", &rest)) {
    if ((cards[device_count] = choose(word, present, count)) == HOST) {
      break;
    }
    device_count++;
  }
  free(list);
}

static void in_child(void) {
  forked = true;
}

static CUresult start(void) {
  simulated_machine = machine_open();
  REQUIRE(simulated_machine, NO_DEVICE);
  while (simulated_machine->driver == DRIVER_HUNG) {
    usleep(10000);
  }
  REQUIRE(simulated_machine->driver != DRIVER_ABSENT, NO_DEVICE);
  REQUIRE(simulated_machine->driver != DRIVER_MISMATCHED, SYSTEM_DRIVER_MISMATCH);
  enumerate();
  REQUIRE(device_count > 0, NO_DEVICE);
  driver_load = simulated_machine->driver_loads;
  pthread_atfork(NULL, NULL, in_child);
  started = true;
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
  REQUIRE(flags == 0, INVALID_VALUE);
  REQUIRE(!forked, NOT_INITIALIZED);
  lock_driver();
  CUresult result = started ? CUDA_SUCCESS : start();
  unlock_driver();
  return result;
}

CUresult cuDriverGetVersion(int *version) {
  REQUIRE(version, INVALID_VALUE);
  *version = cuda_version();
  return CUDA_SUCCESS;
}

CUresult find_card(CUdevice device, int *card) {
  REQUIRE(device >= 0 && device < device_count, INVALID_DEVICE);
  *card = cards[device];
  return CUDA_SUCCESS;
}

CUresult card_at(const CUmemLocation *location, int *card) {
  *card = HOST;
  return location->type == CU_MEM_LOCATION_TYPE_DEVICE ? find_card(location->id, card)
                                                       : CUDA_SUCCESS;
}

CUresult card_health(int card) {
  const struct machine *machine = simulated_machine;
  REQUIRE(machine->driver != DRIVER_ABSENT && machine->driver_loads == driver_load, UNKNOWN);
  REQUIRE(!machine->cards[card].lost, LAUNCH_FAILED);
  REQUIRE(!machine->cards[card].reset_required, ECC_UNCORRECTABLE);
  return CUDA_SUCCESS;
}

#define ENTER_DEVICE(output)      \
  ENTER;                          \
  int index;                      \
  TRY(find_card(device, &index)); \
  REQUIRE(output, INVALID_VALUE); \
  __attribute__((unused)) const struct card *card = &simulated_machine->cards[index]

CUresult cuDeviceGetCount(int *count) {
  ENTER;
  REQUIRE(count, INVALID_VALUE);
  *count = device_count;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *handle, int device) {
  ENTER_DEVICE(handle);
  *handle = device;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  ENTER_DEVICE(name && length > 0);
  const struct instance *instance = machine_entered(index);
  snprintf(name, (size_t)length, "%s%s%s", card->model, instance ? " MIG " : "",
           instance ? instance->profile.name : "");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device) {
  ENTER_DEVICE(uuid);
  memcpy(uuid->bytes, uuid_of(index)->bytes, sizeof uuid->bytes);
  return CUDA_SUCCESS;
}

// This version knows nothing of MIG.
CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
  ENTER_DEVICE(uuid);
  memcpy(uuid->bytes, card->uuid.bytes, sizeof uuid->bytes);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  ENTER_DEVICE(value);
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
      *value = machine_entered(index) ? (int)machine_entered(index)->compute.multiprocessors
                                      : card->multiprocessors;
      return CUDA_SUCCESS;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR:
      *value = 2048;
      return CUDA_SUCCESS;
    default:
      return CUDA_ERROR_NOT_SUPPORTED;
  }
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice device) {
  ENTER_DEVICE(bytes);
  *bytes = machine_size(index);
  return CUDA_SUCCESS;
}

CUresult cuMemGetInfo_v2(size_t *free_bytes, size_t *total) {
  ENTER_CONTEXT;
  int card = context->object.card;
  if (total) {
    *total = machine_size(card);
  }
  if (free_bytes) {
    *free_bytes = machine_size(card) - machine_used(card);
  }
  return CUDA_SUCCESS;
}

static void narrow(unsigned *output, size_t bytes) {
  if (output) {
    *output = bytes < UINT32_MAX ? (unsigned)bytes : UINT32_MAX;
  }
}

CUresult cuDeviceTotalMem(unsigned *bytes, CUdevice device) {
  size_t wide;
  TRY(cuDeviceTotalMem_v2(bytes ? &wide : NULL, device));
  narrow(bytes, wide);
  return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(unsigned *free_bytes, unsigned *total) {
  size_t wide_free, wide_total;
  TRY(cuMemGetInfo_v2(&wide_free, &wide_total));
  narrow(free_bytes, wide_free);
  narrow(total, wide_total);
  return CUDA_SUCCESS;
}
