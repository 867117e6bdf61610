// The steps that tests take on a card. They call each version of a function by its exported name.
#pragma once

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// clang-format off
#include "driver.h" // It chooses what cuda.h declares, so it comes first.
#include "paths.h"
// clang-format on
#include "harness.h"

#define CAP (4 * GIB)
#define SOME_UUID "GPU-00000000-1111-2222-3333-444444444444"
#define MILLISECONDS UINT64_C(1000000)

#define OK(call) EQUAL(call, CUDA_SUCCESS)
#define REFUSED(call) EQUAL(call, CUDA_ERROR_OUT_OF_MEMORY)

#define EVERY_PATH                                                                          \
  "plain", "pitched", "managed", "virtual", "async", "pool", "array", "mipmapped", "graph", \
      "captured"

// Starts CUDA, and adds a line for the device to the limits file.
void grant(CUdevice device, uint64_t bytes, unsigned cores);

// Makes the device's primary context current.
CUcontext use(CUdevice device);

// Grants and uses device 0, with CAP and no throttle, and gives the room that there is.
uint64_t begin(void);

// The free memory that CUDA reports.
uint64_t room(void);

// What the container uses, as a process without a context learns it.
uint64_t used_by_nvml(CUdevice device);

// What all processes hold of the card, by NVML's list, which the limiter leaves alone.
uint64_t truly_used(CUdevice device);

nvmlDevice_t nvml_device(CUdevice device);
CUdeviceptr allocated(uint64_t bytes);
CUstream new_stream(void);
CUmemPoolProps pool_on(CUdevice device);
