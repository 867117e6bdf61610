// cuGetProcAddress.
#include <string.h>

#include "simulation.h"

struct offer {
  const char *name;
  int version;
  bool per_thread;
  void *function;
};

// The conditional makes the compiler check the function against its type in cudaTypedefs.h.
#define LEGACY(function, name, version) \
  {#name, version, false, 1 ? function : (PFN_##name##_v##version)0}
#define PER_THREAD(function, name, version) \
  {#name, version, true, 1 ? function : (PFN_##name##_v##version##_ptsz)0}

// Nothing promises that the address which a program is given is the exported one.
static CUresult unexported_allocation(CUdeviceptr *address, size_t bytes) {
  return cuMemAlloc_v2(address, bytes);
}

// The versions of a function are in ascending order.
static const struct offer OFFERS[] = {
    LEGACY(cuArray3DCreate, cuArray3DCreate, 2000),
    LEGACY(cuArray3DCreate_v2, cuArray3DCreate, 3020),
    LEGACY(cuArrayCreate, cuArrayCreate, 2000),
    LEGACY(cuArrayCreate_v2, cuArrayCreate, 3020),
    LEGACY(cuArrayDestroy, cuArrayDestroy, 2000),
    LEGACY(cuArrayGetMemoryRequirements, cuArrayGetMemoryRequirements, 11060),
    LEGACY(cuCtxAttach, cuCtxAttach, 2000),
    LEGACY(cuCtxCreate, cuCtxCreate, 2000),
    LEGACY(cuCtxCreate_v2, cuCtxCreate, 3020),
    LEGACY(cuCtxCreate_v3, cuCtxCreate, 11040),
    LEGACY(cuCtxCreate_v4, cuCtxCreate, 12050),
    LEGACY(cuCtxDestroy, cuCtxDestroy, 2000),
    LEGACY(cuCtxDestroy_v2, cuCtxDestroy, 4000),
    LEGACY(cuCtxDetach, cuCtxDetach, 2000),
    LEGACY(cuCtxGetCurrent, cuCtxGetCurrent, 4000),
    LEGACY(cuCtxGetDevice, cuCtxGetDevice, 2000),
    LEGACY(cuCtxGetLimit, cuCtxGetLimit, 3010),
    LEGACY(cuCtxPopCurrent_v2, cuCtxPopCurrent, 4000),
    LEGACY(cuCtxPushCurrent_v2, cuCtxPushCurrent, 4000),
    LEGACY(cuCtxSetCurrent, cuCtxSetCurrent, 4000),
    LEGACY(cuCtxSetLimit, cuCtxSetLimit, 3010),
    LEGACY(cuCtxSynchronize, cuCtxSynchronize, 2000),
    LEGACY(cuCtxSynchronize_v2, cuCtxSynchronize, 13000),
    LEGACY(cuDeviceGet, cuDeviceGet, 2000),
    LEGACY(cuDeviceGetAttribute, cuDeviceGetAttribute, 2000),
    LEGACY(cuDeviceGetCount, cuDeviceGetCount, 2000),
    LEGACY(cuDeviceGetDefaultMemPool, cuDeviceGetDefaultMemPool, 11020),
    LEGACY(cuDeviceGetGraphMemAttribute, cuDeviceGetGraphMemAttribute, 11040),
    LEGACY(cuDeviceGetMemPool, cuDeviceGetMemPool, 11020),
    LEGACY(cuDeviceGetName, cuDeviceGetName, 2000),
    LEGACY(cuDeviceGetUuid, cuDeviceGetUuid, 9020),
    LEGACY(cuDeviceGetUuid_v2, cuDeviceGetUuid, 11040),
    LEGACY(cuDeviceGraphMemTrim, cuDeviceGraphMemTrim, 11040),
    LEGACY(cuDevicePrimaryCtxGetState, cuDevicePrimaryCtxGetState, 7000),
    LEGACY(cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease, 7000),
    LEGACY(cuDevicePrimaryCtxRelease_v2, cuDevicePrimaryCtxRelease, 11000),
    LEGACY(cuDevicePrimaryCtxReset, cuDevicePrimaryCtxReset, 7000),
    LEGACY(cuDevicePrimaryCtxReset_v2, cuDevicePrimaryCtxReset, 11000),
    LEGACY(cuDevicePrimaryCtxRetain, cuDevicePrimaryCtxRetain, 7000),
    LEGACY(cuDeviceSetMemPool, cuDeviceSetMemPool, 11020),
    LEGACY(cuDeviceTotalMem, cuDeviceTotalMem, 2000),
    LEGACY(cuDeviceTotalMem_v2, cuDeviceTotalMem, 3020),
    LEGACY(cuDriverGetVersion, cuDriverGetVersion, 2020),
    LEGACY(cuEventCreate, cuEventCreate, 2000),
    LEGACY(cuEventDestroy_v2, cuEventDestroy, 4000),
    LEGACY(cuEventQuery, cuEventQuery, 2000),
    LEGACY(cuEventRecord, cuEventRecord, 2000),
    PER_THREAD(cuEventRecord_ptsz, cuEventRecord, 7000),
    LEGACY(cuEventSynchronize, cuEventSynchronize, 2000),
    LEGACY(cuGetErrorName, cuGetErrorName, 6000),
    LEGACY(cuGetProcAddress, cuGetProcAddress, 11030),
    LEGACY(cuGetProcAddress_v2, cuGetProcAddress, 12000),
    LEGACY(cuGraphAddMemAllocNode, cuGraphAddMemAllocNode, 11040),
    LEGACY(cuGraphAddMemFreeNode, cuGraphAddMemFreeNode, 11040),
    LEGACY(cuGraphAddNode, cuGraphAddNode, 12020),
    LEGACY(cuGraphChildGraphNodeGetGraph, cuGraphChildGraphNodeGetGraph, 10000),
    LEGACY(cuGraphCreate, cuGraphCreate, 10000),
    LEGACY(cuGraphDestroy, cuGraphDestroy, 10000),
    LEGACY(cuGraphExecDestroy, cuGraphExecDestroy, 10000),
    LEGACY(cuGraphExecUpdate, cuGraphExecUpdate, 10020),
    LEGACY(cuGraphExecUpdate_v2, cuGraphExecUpdate, 12000),
    LEGACY(cuGraphGetNodes, cuGraphGetNodes, 10000),
    LEGACY(cuGraphInstantiate, cuGraphInstantiate, 10000),
    LEGACY(cuGraphInstantiateWithFlags, cuGraphInstantiateWithFlags, 11040),
    LEGACY(cuGraphInstantiateWithParams, cuGraphInstantiateWithParams, 12000),
    PER_THREAD(cuGraphInstantiateWithParams_ptsz, cuGraphInstantiateWithParams, 12000),
    LEGACY(cuGraphInstantiate_v2, cuGraphInstantiate, 11000),
    LEGACY(cuGraphLaunch, cuGraphLaunch, 10000),
    PER_THREAD(cuGraphLaunch_ptsz, cuGraphLaunch, 10000),
    LEGACY(cuGraphMemAllocNodeGetParams, cuGraphMemAllocNodeGetParams, 11040),
    LEGACY(cuGraphNodeGetType, cuGraphNodeGetType, 10000),
    LEGACY(cuGraphUpload, cuGraphUpload, 11010),
    PER_THREAD(cuGraphUpload_ptsz, cuGraphUpload, 11010),
    LEGACY(cuGreenCtxCreate, cuGreenCtxCreate, 12040),
    LEGACY(cuGreenCtxDestroy, cuGreenCtxDestroy, 12040),
    LEGACY(cuInit, cuInit, 2000),
    LEGACY(cuLaunch, cuLaunch, 2000),
    LEGACY(cuLaunchCooperativeKernel, cuLaunchCooperativeKernel, 9000),
    LEGACY(cuLaunchCooperativeKernelMultiDevice, cuLaunchCooperativeKernelMultiDevice, 9000),
    PER_THREAD(cuLaunchCooperativeKernel_ptsz, cuLaunchCooperativeKernel, 9000),
    LEGACY(cuLaunchGrid, cuLaunchGrid, 2000),
    LEGACY(cuLaunchGridAsync, cuLaunchGridAsync, 2000),
    LEGACY(cuLaunchKernel, cuLaunchKernel, 4000),
    LEGACY(cuLaunchKernelEx, cuLaunchKernelEx, 11060),
    PER_THREAD(cuLaunchKernelEx_ptsz, cuLaunchKernelEx, 11060),
    PER_THREAD(cuLaunchKernel_ptsz, cuLaunchKernel, 7000),
    LEGACY(cuMemAddressFree, cuMemAddressFree, 10020),
    LEGACY(cuMemAddressReserve, cuMemAddressReserve, 10020),
    LEGACY(cuMemAlloc, cuMemAlloc, 2000),
    LEGACY(cuMemAllocAsync, cuMemAllocAsync, 11020),
    PER_THREAD(cuMemAllocAsync_ptsz, cuMemAllocAsync, 11020),
    LEGACY(cuMemAllocFromPoolAsync, cuMemAllocFromPoolAsync, 11020),
    PER_THREAD(cuMemAllocFromPoolAsync_ptsz, cuMemAllocFromPoolAsync, 11020),
    LEGACY(cuMemAllocManaged, cuMemAllocManaged, 6000),
    LEGACY(cuMemAllocPitch, cuMemAllocPitch, 2000),
    LEGACY(cuMemAllocPitch_v2, cuMemAllocPitch, 3020),
    LEGACY(unexported_allocation, cuMemAlloc, 3020),
    LEGACY(cuMemCreate, cuMemCreate, 10020),
    LEGACY(cuMemExportToShareableHandle, cuMemExportToShareableHandle, 10020),
    LEGACY(cuMemFree, cuMemFree, 2000),
    LEGACY(cuMemFreeAsync, cuMemFreeAsync, 11020),
    PER_THREAD(cuMemFreeAsync_ptsz, cuMemFreeAsync, 11020),
    LEGACY(cuMemFree_v2, cuMemFree, 3020),
    LEGACY(cuMemGetAllocationGranularity, cuMemGetAllocationGranularity, 10020),
    LEGACY(cuMemGetDefaultMemPool, cuMemGetDefaultMemPool, 13000),
    LEGACY(cuMemGetInfo, cuMemGetInfo, 2000),
    LEGACY(cuMemGetInfo_v2, cuMemGetInfo, 3020),
    LEGACY(cuMemGetMemPool, cuMemGetMemPool, 13000),
    LEGACY(cuMemImportFromShareableHandle, cuMemImportFromShareableHandle, 10020),
    LEGACY(cuMemMap, cuMemMap, 10020),
    LEGACY(cuMemMapArrayAsync, cuMemMapArrayAsync, 11010),
    PER_THREAD(cuMemMapArrayAsync_ptsz, cuMemMapArrayAsync, 11010),
    LEGACY(cuMemPoolCreate, cuMemPoolCreate, 11020),
    LEGACY(cuMemPoolDestroy, cuMemPoolDestroy, 11020),
    LEGACY(cuMemPoolGetAttribute, cuMemPoolGetAttribute, 11020),
    LEGACY(cuMemPoolSetAttribute, cuMemPoolSetAttribute, 11020),
    LEGACY(cuMemPoolTrimTo, cuMemPoolTrimTo, 11020),
    LEGACY(cuMemRelease, cuMemRelease, 10020),
    LEGACY(cuMemRetainAllocationHandle, cuMemRetainAllocationHandle, 11000),
    LEGACY(cuMemUnmap, cuMemUnmap, 10020),
    LEGACY(cuMipmappedArrayCreate, cuMipmappedArrayCreate, 5000),
    LEGACY(cuMipmappedArrayDestroy, cuMipmappedArrayDestroy, 5000),
    LEGACY(cuMipmappedArrayGetMemoryRequirements, cuMipmappedArrayGetMemoryRequirements, 11060),
    LEGACY(cuModuleGetFunction, cuModuleGetFunction, 2000),
    LEGACY(cuModuleLoadData, cuModuleLoadData, 2000),
    LEGACY(cuParamSetv, cuParamSetv, 2000),
    LEGACY(cuStreamBeginCapture_v2, cuStreamBeginCapture, 10010),
    LEGACY(cuStreamCreate, cuStreamCreate, 2000),
    LEGACY(cuStreamDestroy_v2, cuStreamDestroy, 4000),
    LEGACY(cuStreamEndCapture, cuStreamEndCapture, 10000),
    LEGACY(cuStreamGetCtx, cuStreamGetCtx, 9020),
    LEGACY(cuStreamIsCapturing, cuStreamIsCapturing, 10000),
    LEGACY(cuStreamSynchronize, cuStreamSynchronize, 2000),
    PER_THREAD(cuStreamSynchronize_ptsz, cuStreamSynchronize, 7000),
    LEGACY(cuStreamWaitValue32_v2, cuStreamWaitValue32, 11070),
    LEGACY(cuThreadExchangeStreamCaptureMode, cuThreadExchangeStreamCaptureMode, 10010),
};

CUresult cuGetProcAddress_v2(const char *name, void **function, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *status) {
  REQUIRE(name && function && version <= cuda_version() &&
              flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM,
          INVALID_VALUE);
  const struct offer *best = NULL;
  bool known = false;
  for (const struct offer *offer = OFFERS; offer < OFFERS + sizeof OFFERS / sizeof *OFFERS;
       offer++) {
    if (strcmp(offer->name, name) == 0) {
      known = true;
      bool suits = offer->version <= version &&
                   (!offer->per_thread || flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
      best = suits && (!best || offer->per_thread >= best->per_thread) ? offer : best;
    }
  }
  *function = best ? best->function : NULL;
  if (status) {
    *status = best    ? CU_GET_PROC_ADDRESS_SUCCESS
              : known ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT
                      : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  }
  return CUDA_SUCCESS;
}

CUresult cuGetProcAddress(const char *name, void **function, int version, cuuint64_t flags) {
  TRY(cuGetProcAddress_v2(name, function, version, flags, NULL));
  return *function ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}
