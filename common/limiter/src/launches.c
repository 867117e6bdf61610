// Every way to launch a kernel.
#include "cards.h"
#include "throttle.h"

#define SHAPE_PARAMETERS                                                                 \
  unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y, \
      unsigned block_z, unsigned shared_bytes
#define SHAPE grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes

WRAPPER(cuLaunchKernel, CUfunction kernel, SHAPE_PARAMETERS, CUstream stream, void **arguments,
        void **extra) {
  return THROTTLED(stream, CUDA(cuLaunchKernel, kernel, SHAPE, stream, arguments, extra));
}

WRAPPER(cuLaunchKernel_ptsz, CUfunction kernel, SHAPE_PARAMETERS, CUstream stream, void **arguments,
        void **extra) {
  return THROTTLED(per_thread(stream),
                   CUDA(cuLaunchKernel_ptsz, kernel, SHAPE, stream, arguments, extra));
}

WRAPPER(cuLaunchKernelEx, const CUlaunchConfig *launch, CUfunction kernel, void **arguments,
        void **extra) {
  CUstream stream = launch ? launch->hStream : NULL;
  return THROTTLED(stream, CUDA(cuLaunchKernelEx, launch, kernel, arguments, extra));
}

WRAPPER(cuLaunchKernelEx_ptsz, const CUlaunchConfig *launch, CUfunction kernel, void **arguments,
        void **extra) {
  CUstream stream = per_thread(launch ? launch->hStream : NULL);
  return THROTTLED(stream, CUDA(cuLaunchKernelEx_ptsz, launch, kernel, arguments, extra));
}

WRAPPER(cuLaunchCooperativeKernel, CUfunction kernel, SHAPE_PARAMETERS, CUstream stream,
        void **arguments) {
  return THROTTLED(stream, CUDA(cuLaunchCooperativeKernel, kernel, SHAPE, stream, arguments));
}

WRAPPER(cuLaunchCooperativeKernel_ptsz, CUfunction kernel, SHAPE_PARAMETERS, CUstream stream,
        void **arguments) {
  return THROTTLED(per_thread(stream),
                   CUDA(cuLaunchCooperativeKernel_ptsz, kernel, SHAPE, stream, arguments));
}

WRAPPER(cuLaunchCooperativeKernelMultiDevice, CUDA_LAUNCH_PARAMS *launches, unsigned count,
        unsigned flags) {
  struct lane_name lanes[MOST_CARDS];
  int throttled = 0;
  for (unsigned i = 0; launches && i < count && throttled < MOST_CARDS; i++) {
    throttled += throttle_admit(launches[i].hStream, &lanes[throttled]);
  }
  TRY(CUDA(cuLaunchCooperativeKernelMultiDevice, launches, count, flags));
  for (int i = 0; i < throttled; i++) {
    throttle_follow(&lanes[i]);
  }
  return CUDA_SUCCESS;
}

WRAPPER(cuLaunch, CUfunction kernel) {
  return THROTTLED(NULL, CUDA(cuLaunch, kernel));
}

WRAPPER(cuLaunchGrid, CUfunction kernel, int width, int height) {
  return THROTTLED(NULL, CUDA(cuLaunchGrid, kernel, width, height));
}

WRAPPER(cuLaunchGridAsync, CUfunction kernel, int width, int height, CUstream stream) {
  return THROTTLED(stream, CUDA(cuLaunchGridAsync, kernel, width, height, stream));
}
