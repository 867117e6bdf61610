// Plain, pitched and managed memory, and the calls that free any address.
#include "allocations.h"
#include "cards.h"
#include "lanes.h"
#include "memory.h"
#include "pools.h"

WRAPPER(cuMemAlloc, CUdeviceptr_v1 *address, unsigned bytes) {
  PASS_UNLESS_LIMITING(cuMemAlloc, address, bytes);
  RETURN_ALLOCATED(bytes, address, CUDA(cuMemAlloc, address, bytes));
}

WRAPPER(cuMemAlloc_v2, CUdeviceptr *address, size_t bytes) {
  PASS_UNLESS_LIMITING(cuMemAlloc_v2, address, bytes);
  RETURN_ALLOCATED(bytes, address, CUDA(cuMemAlloc_v2, address, bytes));
}

// It is charged whole, although the driver may keep some of its pages on the host.
WRAPPER(cuMemAllocManaged, CUdeviceptr *address, size_t bytes, unsigned flags) {
  PASS_UNLESS_LIMITING(cuMemAllocManaged, address, bytes, flags);
  RETURN_ALLOCATED(bytes, address, CUDA(cuMemAllocManaged, address, bytes, flags));
}

// The usual pitch. The driver chooses it, so the full size is sure only afterwards.
static uint64_t padded(uint64_t width) {
  return times(width / 512 + (width % 512 != 0), 512);
}

#define PITCHED_WRAPPER(name, free_name, address_type, size_type)                           \
  WRAPPER(name, address_type *address, size_type *pitch, size_type width, size_type height, \
          unsigned element) {                                                               \
    PASS_UNLESS_LIMITING(name, address, pitch, width, height, element);                     \
    struct allocation *allocation;                                                          \
    TRY(allocation_begin(times(padded(width), height), &allocation));                       \
    CUresult result = CUDA(name, address, pitch, width, height, element);                   \
    if (result == CUDA_SUCCESS &&                                                           \
        (result = allocation_grow(allocation, times(*pitch, height))) != CUDA_SUCCESS) {    \
      CUDA(free_name, *address);                                                            \
    }                                                                                       \
    return allocation_end(allocation, result, result == CUDA_SUCCESS ? *address : 0);       \
  }

PITCHED_WRAPPER(cuMemAllocPitch, cuMemFree, CUdeviceptr_v1, unsigned)
PITCHED_WRAPPER(cuMemAllocPitch_v2, cuMemFree_v2, CUdeviceptr, size_t)

WRAPPER(cuMemFree, CUdeviceptr_v1 address) {
  PASS_UNLESS_LIMITING(cuMemFree, address);
  RETURN_RELEASED(address, CUDA(cuMemFree, address));
}

WRAPPER(cuMemFree_v2, CUdeviceptr address) {
  PASS_UNLESS_LIMITING(cuMemFree_v2, address);
  struct block *block = block_release_begin(address);
  RETURN_RELEASED(address, block_release_end(block, CUDA(cuMemFree_v2, address)));
}

static CUresult queue_free(CUdeviceptr address, CUstream stream, bool followed) {
  TRY(CUDA(cuMemFreeAsync, address, stream));
  if (followed) {
    lane_follow_free(stream);
  }
  return CUDA_SUCCESS;
}

static CUresult free_in_order(CUdeviceptr address, CUstream stream) {
  if (!stream_runs(stream)) {
    return CUDA(cuMemFreeAsync, address, stream);
  }
  struct block *block = block_release_begin(address);
  RETURN_RELEASED(address,
                  block_release_end(block, queue_free(address, stream, block_is_large(block))));
}

WRAPPER(cuMemFreeAsync, CUdeviceptr address, CUstream stream) {
  PASS_UNLESS_LIMITING(cuMemFreeAsync, address, stream);
  return free_in_order(address, stream);
}

WRAPPER(cuMemFreeAsync_ptsz, CUdeviceptr address, CUstream stream) {
  PASS_UNLESS_LIMITING(cuMemFreeAsync_ptsz, address, stream);
  return free_in_order(address, per_thread(stream));
}
