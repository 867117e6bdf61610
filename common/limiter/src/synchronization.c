// The calls in which pools give memory back, which the container's other processes may then use.
#include "cards.h"
#include "pools.h"

static CUresult recounted(CUresult result) {
  if (limiting()) {
    pools_recount();
  }
  return result;
}

WRAPPER(cuMemPoolTrimTo, CUmemoryPool pool, size_t bytes_to_keep) {
  return recounted(CUDA(cuMemPoolTrimTo, pool, bytes_to_keep));
}

WRAPPER(cuCtxSynchronize, void) {
  return recounted(CUDA(cuCtxSynchronize));
}

WRAPPER(cuCtxSynchronize_v2, CUcontext context) {
  return recounted(CUDA(cuCtxSynchronize_v2, context));
}

WRAPPER(cuStreamSynchronize, CUstream stream) {
  return recounted(CUDA(cuStreamSynchronize, stream));
}

WRAPPER(cuStreamSynchronize_ptsz, CUstream stream) {
  return recounted(CUDA(cuStreamSynchronize_ptsz, stream));
}

WRAPPER(cuEventSynchronize, CUevent event) {
  return recounted(CUDA(cuEventSynchronize, event));
}
