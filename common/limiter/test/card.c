#include "card.h"

#include <inttypes.h>

void grant(CUdevice device, uint64_t bytes, unsigned cores) {
  char uuid[NVML_DEVICE_UUID_V2_BUFFER_SIZE];
  OK(cuInit(0));
  OK(read_uuid(device, uuid));
  FILE *limits = fopen(in_folder("limits"), "a");
  fprintf(limits, "%s %" PRIu64 " %u\n", uuid, bytes, cores);
  fclose(limits);
}

CUcontext use(CUdevice device) {
  CUcontext context;
  OK(cuInit(0));
  OK(cuDevicePrimaryCtxRetain(&context, device));
  OK(cuCtxSetCurrent(context));
  return context;
}

uint64_t begin(void) {
  grant(0, CAP, 0);
  use(0);
  return room();
}

uint64_t room(void) {
  size_t free_bytes, total;
  OK(cuMemGetInfo_v2(&free_bytes, &total));
  return free_bytes;
}

nvmlDevice_t nvml_device(CUdevice device) {
  char uuid[NVML_DEVICE_UUID_V2_BUFFER_SIZE];
  nvmlDevice_t handle;
  OK(read_uuid(device, uuid));
  EQUAL(nvmlInit_v2(), NVML_SUCCESS);
  EQUAL(nvmlDeviceGetHandleByUUID(uuid, &handle), NVML_SUCCESS);
  return handle;
}

uint64_t used_by_nvml(CUdevice device) {
  nvmlMemory_t memory;
  EQUAL(nvmlDeviceGetMemoryInfo(nvml_device(device), &memory), NVML_SUCCESS);
  return memory.used;
}

uint64_t truly_used(CUdevice device) {
  nvmlProcessInfo_t processes[64];
  unsigned count = 64;
  EQUAL(nvmlDeviceGetComputeRunningProcesses_v3(nvml_device(device), &count, processes),
        NVML_SUCCESS);
  uint64_t bytes = 0;
  while (count--) {
    bytes += processes[count].usedGpuMemory;
  }
  return bytes;
}

CUdeviceptr allocated(uint64_t bytes) {
  CUdeviceptr address;
  OK(cuMemAlloc_v2(&address, bytes));
  return address;
}

CUstream new_stream(void) {
  CUstream stream;
  OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  return stream;
}

CUmemPoolProps pool_on(CUdevice device) {
  return (CUmemPoolProps){.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                          .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device}};
}
