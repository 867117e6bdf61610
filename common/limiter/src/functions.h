// The driver's functions that the limiter knows.
#pragma once

// X(exported name, name for cuGetProcAddress, version in cudaTypedefs.h)
#define WRAPPED_CUDA(X)                                                \
  X(cuGetProcAddress, cuGetProcAddress, 11030)                         \
  X(cuGetProcAddress_v2, cuGetProcAddress, 12000)                      \
  X(cuDeviceTotalMem, cuDeviceTotalMem, 2000)                          \
  X(cuDeviceTotalMem_v2, cuDeviceTotalMem, 3020)                       \
  X(cuMemGetInfo, cuMemGetInfo, 2000)                                  \
  X(cuMemGetInfo_v2, cuMemGetInfo, 3020)                               \
  X(cuCtxCreate, cuCtxCreate, 2000)                                    \
  X(cuCtxCreate_v2, cuCtxCreate, 3020)                                 \
  X(cuCtxCreate_v3, cuCtxCreate, 11040)                                \
  X(cuCtxCreate_v4, cuCtxCreate, 12050)                                \
  X(cuCtxDestroy, cuCtxDestroy, 2000)                                  \
  X(cuCtxDestroy_v2, cuCtxDestroy, 4000)                               \
  X(cuCtxAttach, cuCtxAttach, 2000)                                    \
  X(cuCtxDetach, cuCtxDetach, 2000)                                    \
  X(cuCtxSetLimit, cuCtxSetLimit, 3010)                                \
  X(cuDevicePrimaryCtxRetain, cuDevicePrimaryCtxRetain, 7000)          \
  X(cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease, 7000)        \
  X(cuDevicePrimaryCtxRelease_v2, cuDevicePrimaryCtxRelease, 11000)    \
  X(cuDevicePrimaryCtxReset, cuDevicePrimaryCtxReset, 7000)            \
  X(cuDevicePrimaryCtxReset_v2, cuDevicePrimaryCtxReset, 11000)        \
  X(cuGreenCtxCreate, cuGreenCtxCreate, 12040)                         \
  X(cuGreenCtxDestroy, cuGreenCtxDestroy, 12040)                       \
  X(cuMemAlloc, cuMemAlloc, 2000)                                      \
  X(cuMemAlloc_v2, cuMemAlloc, 3020)                                   \
  X(cuMemAllocPitch, cuMemAllocPitch, 2000)                            \
  X(cuMemAllocPitch_v2, cuMemAllocPitch, 3020)                         \
  X(cuMemAllocManaged, cuMemAllocManaged, 6000)                        \
  X(cuMemFree, cuMemFree, 2000)                                        \
  X(cuMemFree_v2, cuMemFree, 3020)                                     \
  X(cuMemFreeAsync, cuMemFreeAsync, 11020)                             \
  X(cuArrayCreate, cuArrayCreate, 2000)                                \
  X(cuArrayCreate_v2, cuArrayCreate, 3020)                             \
  X(cuArray3DCreate, cuArray3DCreate, 2000)                            \
  X(cuArray3DCreate_v2, cuArray3DCreate, 3020)                         \
  X(cuArrayDestroy, cuArrayDestroy, 2000)                              \
  X(cuMipmappedArrayCreate, cuMipmappedArrayCreate, 5000)              \
  X(cuMipmappedArrayDestroy, cuMipmappedArrayDestroy, 5000)            \
  X(cuMemCreate, cuMemCreate, 10020)                                   \
  X(cuMemRelease, cuMemRelease, 10020)                                 \
  X(cuMemRetainAllocationHandle, cuMemRetainAllocationHandle, 11000)   \
  X(cuMemMap, cuMemMap, 10020)                                         \
  X(cuMemUnmap, cuMemUnmap, 10020)                                     \
  X(cuMemMapArrayAsync, cuMemMapArrayAsync, 11010)                     \
  X(cuMemAllocAsync, cuMemAllocAsync, 11020)                           \
  X(cuMemAllocFromPoolAsync, cuMemAllocFromPoolAsync, 11020)           \
  X(cuMemPoolCreate, cuMemPoolCreate, 11020)                           \
  X(cuMemGetDefaultMemPool, cuMemGetDefaultMemPool, 13000)             \
  X(cuMemGetMemPool, cuMemGetMemPool, 13000)                           \
  X(cuMemPoolTrimTo, cuMemPoolTrimTo, 11020)                           \
  X(cuMemPoolDestroy, cuMemPoolDestroy, 11020)                         \
  X(cuCtxSynchronize, cuCtxSynchronize, 2000)                          \
  X(cuCtxSynchronize_v2, cuCtxSynchronize, 13000)                      \
  X(cuStreamSynchronize, cuStreamSynchronize, 2000)                    \
  X(cuEventSynchronize, cuEventSynchronize, 2000)                      \
  X(cuGraphInstantiate, cuGraphInstantiate, 10000)                     \
  X(cuGraphInstantiate_v2, cuGraphInstantiate, 11000)                  \
  X(cuGraphInstantiateWithFlags, cuGraphInstantiateWithFlags, 11040)   \
  X(cuGraphInstantiateWithParams, cuGraphInstantiateWithParams, 12000) \
  X(cuGraphExecUpdate, cuGraphExecUpdate, 10020)                       \
  X(cuGraphExecUpdate_v2, cuGraphExecUpdate, 12000)                    \
  X(cuGraphExecDestroy, cuGraphExecDestroy, 10000)                     \
  X(cuGraphUpload, cuGraphUpload, 11010)                               \
  X(cuGraphLaunch, cuGraphLaunch, 10000)                               \
  X(cuDeviceGraphMemTrim, cuDeviceGraphMemTrim, 11040)                 \
  X(cuLaunch, cuLaunch, 2000)                                          \
  X(cuLaunchGrid, cuLaunchGrid, 2000)                                  \
  X(cuLaunchGridAsync, cuLaunchGridAsync, 2000)                        \
  X(cuLaunchKernel, cuLaunchKernel, 4000)                              \
  X(cuLaunchKernelEx, cuLaunchKernelEx, 11060)                         \
  X(cuLaunchCooperativeKernel, cuLaunchCooperativeKernel, 9000)        \
  X(cuLaunchCooperativeKernelMultiDevice, cuLaunchCooperativeKernelMultiDevice, 9000)

// The variants whose null stream is the calling thread's own.
#define WRAPPED_PER_THREAD(X)                                               \
  X(cuMemAllocAsync_ptsz, cuMemAllocAsync, 11020)                           \
  X(cuMemAllocFromPoolAsync_ptsz, cuMemAllocFromPoolAsync, 11020)           \
  X(cuMemFreeAsync_ptsz, cuMemFreeAsync, 11020)                             \
  X(cuMemMapArrayAsync_ptsz, cuMemMapArrayAsync, 11010)                     \
  X(cuStreamSynchronize_ptsz, cuStreamSynchronize, 7000)                    \
  X(cuGraphInstantiateWithParams_ptsz, cuGraphInstantiateWithParams, 12000) \
  X(cuGraphUpload_ptsz, cuGraphUpload, 11010)                               \
  X(cuGraphLaunch_ptsz, cuGraphLaunch, 10000)                               \
  X(cuLaunchKernel_ptsz, cuLaunchKernel, 7000)                              \
  X(cuLaunchKernelEx_ptsz, cuLaunchKernelEx, 11060)                         \
  X(cuLaunchCooperativeKernel_ptsz, cuLaunchCooperativeKernel, 9000)

#define WRAPPED_NVML(X)      \
  X(nvmlDeviceGetMemoryInfo) \
  X(nvmlDeviceGetMemoryInfo_v2)

// Those that it only calls.
#define CALLED_CUDA(X)                     \
  X(cuArrayGetMemoryRequirements)          \
  X(cuCtxGetCurrent)                       \
  X(cuCtxGetDevice)                        \
  X(cuCtxGetLimit)                         \
  X(cuCtxPopCurrent_v2)                    \
  X(cuCtxPushCurrent_v2)                   \
  X(cuDeviceGetAttribute)                  \
  X(cuDeviceGetCount)                      \
  X(cuDeviceGetDefaultMemPool)             \
  X(cuDeviceGetGraphMemAttribute)          \
  X(cuDeviceGetMemPool)                    \
  X(cuDeviceGetUuid)                       \
  X(cuDevicePrimaryCtxGetState)            \
  X(cuEventCreate)                         \
  X(cuEventDestroy_v2)                     \
  X(cuEventQuery)                          \
  X(cuEventRecord)                         \
  X(cuGraphChildGraphNodeGetGraph)         \
  X(cuGraphGetNodes)                       \
  X(cuGraphMemAllocNodeGetParams)          \
  X(cuGraphNodeGetType)                    \
  X(cuMemPoolGetAttribute)                 \
  X(cuMipmappedArrayGetMemoryRequirements) \
  X(cuStreamGetCtx)                        \
  X(cuStreamIsCapturing)                   \
  X(cuThreadExchangeStreamCaptureMode)

#define CALLED_NVML(X)                       \
  X(nvmlDeviceGetComputeRunningProcesses_v3) \
  X(nvmlDeviceGetHandleByUUID)               \
  X(nvmlDeviceGetUUID)                       \
  X(nvmlInit_v2)                             \
  X(nvmlShutdown)
