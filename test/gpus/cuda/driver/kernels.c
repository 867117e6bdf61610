// Modules and launches. A kernel named spin keeps the card busy for as many nanoseconds as its
// first argument says, as cuda-probe's does on a real card. Any other takes 10 microseconds.
#include <stdio.h>
#include <string.h>

#include "simulation.h"

struct CUfunc_st {
  bool spins;
  uint64_t argument; // For the launches of CUDA 2.
};

struct CUmod_st {
  struct object object;
  struct CUfunc_st spin, other;
  char text[];
};

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  ENTER_CONTEXT;
  REQUIRE(module && image, INVALID_VALUE);
  REQUIRE(strstr(image, ".version"), INVALID_IMAGE); // Only PTX is understood.
  *module = create(sizeof **module + strlen(image) + 1,
                   (struct object){.kind = MODULE, .context = context});
  (*module)->spin.spins = true;
  strcpy((*module)->text, image);
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *kernel, CUmodule module, const char *name) {
  ENTER;
  REQUIRE(find(MODULE, (uint64_t)module), INVALID_HANDLE);
  char entry[256];
  snprintf(entry, sizeof entry, ".entry %s(", name);
  REQUIRE(strstr(module->text, entry), NOT_FOUND);
  *kernel = strcmp(name, "spin") == 0 ? &module->spin : &module->other;
  return CUDA_SUCCESS;
}

CUresult kernel_time(CUfunction kernel, void **arguments, uint64_t *nanoseconds) {
  REQUIRE(kernel, INVALID_HANDLE);
  REQUIRE(arguments || !kernel->spins, INVALID_VALUE);
  *nanoseconds = kernel->spins ? *(uint64_t *)arguments[0] : 10000;
  return CUDA_SUCCESS;
}

static CUresult launch(CUfunction kernel, CUstream stream, void **arguments) {
  ENTER_STREAM(stream);
  uint64_t nanoseconds;
  TRY(kernel_time(kernel, arguments, &nanoseconds));
  if (!stream->capture) {
    return run_on(stream, nanoseconds);
  }
  REQUIRE(!stream->invalidated, STREAM_CAPTURE_INVALIDATED);
  capture_kernel(stream->capture, nanoseconds);
  return CUDA_SUCCESS;
}

#define SHAPE_PARAMETERS                                                                 \
  unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y, \
      unsigned block_z, unsigned shared_bytes
#define SHAPE grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes

CUresult cuLaunchCooperativeKernel(CUfunction kernel, SHAPE_PARAMETERS, CUstream stream,
                                   void **arguments) {
  uint64_t threads = (uint64_t)block_x * block_y * block_z;
  REQUIRE(grid_x && grid_y && grid_z && threads && threads <= 1024 && shared_bytes <= 48 * 1024,
          INVALID_VALUE);
  return launch(kernel, stream, arguments);
}

CUresult cuLaunchCooperativeKernel_ptsz(CUfunction kernel, SHAPE_PARAMETERS, CUstream stream,
                                        void **arguments) {
  return cuLaunchCooperativeKernel(kernel, SHAPE, per_thread(stream), arguments);
}

CUresult cuLaunchKernel(CUfunction kernel, SHAPE_PARAMETERS, CUstream stream, void **arguments,
                        void **extra) {
  REQUIRE(!extra, NOT_SUPPORTED);
  return cuLaunchCooperativeKernel(kernel, SHAPE, stream, arguments);
}

CUresult cuLaunchKernel_ptsz(CUfunction kernel, SHAPE_PARAMETERS, CUstream stream, void **arguments,
                             void **extra) {
  return cuLaunchKernel(kernel, SHAPE, per_thread(stream), arguments, extra);
}

#define SHAPE_OF(launch)                                                           \
  (launch)->gridDimX, (launch)->gridDimY, (launch)->gridDimZ, (launch)->blockDimX, \
      (launch)->blockDimY, (launch)->blockDimZ, (launch)->sharedMemBytes

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction kernel, void **arguments,
                          void **extra) {
  REQUIRE(config, INVALID_VALUE);
  return cuLaunchKernel(kernel, SHAPE_OF(config), config->hStream, arguments, extra);
}

CUresult cuLaunchKernelEx_ptsz(const CUlaunchConfig *config, CUfunction kernel, void **arguments,
                               void **extra) {
  REQUIRE(config, INVALID_VALUE);
  return cuLaunchKernel_ptsz(kernel, SHAPE_OF(config), config->hStream, arguments, extra);
}

CUresult cuLaunchCooperativeKernelMultiDevice(CUDA_LAUNCH_PARAMS *launches, unsigned count,
                                              unsigned flags) {
  REQUIRE(launches && count && flags < 4, INVALID_VALUE);
  for (const CUDA_LAUNCH_PARAMS *each = launches; each < launches + count; each++) {
    REQUIRE(each->hStream, INVALID_VALUE);
    TRY(cuLaunchCooperativeKernel(each->function, SHAPE_OF(each), each->hStream,
                                  each->kernelParams));
  }
  return CUDA_SUCCESS;
}

CUresult cuParamSetv(CUfunction kernel, int offset, void *value, unsigned bytes) {
  REQUIRE(kernel && offset == 0 && bytes == sizeof kernel->argument, INVALID_VALUE);
  memcpy(&kernel->argument, value, bytes);
  return CUDA_SUCCESS;
}

CUresult cuLaunchGridAsync(CUfunction kernel, int width, int height, CUstream stream) {
  REQUIRE(kernel && width > 0 && height > 0, INVALID_VALUE);
  return launch(kernel, stream, (void *[]){&kernel->argument});
}

CUresult cuLaunchGrid(CUfunction kernel, int width, int height) {
  return cuLaunchGridAsync(kernel, width, height, NULL);
}

CUresult cuLaunch(CUfunction kernel) {
  return cuLaunchGrid(kernel, 1, 1);
}
