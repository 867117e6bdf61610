// A driver that lacks nearly every function, and has a version of one that the headers do not know.
#include <cuda.h>

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
  return address && bytes ? CUDA_ERROR_NOT_INITIALIZED : CUDA_ERROR_INVALID_VALUE;
}

static void future_allocation(void) {
}

CUresult cuGetProcAddress_v2(const char *name, void **function, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *status) {
  (void)name, (void)flags, (void)status;
  *function = version > CUDA_VERSION ? (void *)future_allocation : (void *)cuMemAlloc_v2;
  return CUDA_SUCCESS;
}
