// Arrays and mipmapped arrays, whose layout only the driver knows.
#include "allocations.h"
#include "cards.h"
#include "memory.h"

enum { NOT_MIPMAPPED = 0 };

// Asks about a twin that has no memory behind it. Drivers can tell since CUDA 11.6.
static CUresult ask_size(CUDA_ARRAY3D_DESCRIPTOR shape, unsigned levels, uint64_t *bytes) {
  BESIDE_CAPTURES;
  CUdevice device;
  TRY(CUDA(cuCtxGetDevice, &device));
  shape.Flags |= CUDA_ARRAY3D_DEFERRED_MAPPING;
  CUDA_ARRAY_MEMORY_REQUIREMENTS needs = {0};
  CUresult result;
  if (levels == NOT_MIPMAPPED) {
    CUarray twin;
    TRY(CUDA(cuArray3DCreate_v2, &twin, &shape));
    result = CUDA(cuArrayGetMemoryRequirements, &needs, twin, device);
    CUDA(cuArrayDestroy, twin);
  } else {
    CUmipmappedArray twin;
    TRY(CUDA(cuMipmappedArrayCreate, &twin, &shape, levels));
    result = CUDA(cuMipmappedArrayGetMemoryRequirements, &needs, twin, device);
    CUDA(cuMipmappedArrayDestroy, twin);
  }
  *bytes = needs.size;
  return result;
}

// The packed and compressed formats take at most two bytes for a channel.
static uint64_t channel_bytes(CUarray_format format) {
  switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8:
      return 1;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT:
      return 4;
    default:
      return 2;
  }
}

static uint64_t at_least_one(uint64_t extent) {
  return extent ? extent : 1;
}

static uint64_t estimate_size(const CUDA_ARRAY3D_DESCRIPTOR *shape, unsigned levels) {
  bool layered = shape->Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP);
  uint64_t element = channel_bytes(shape->Format) * shape->NumChannels, bytes = 0;
  for (unsigned level = 0; level < at_least_one(levels) && level < 32; level++) {
    uint64_t row = times(at_least_one(shape->Width >> level), element);
    uint64_t slice = times(row, at_least_one(shape->Height >> level));
    bytes += times(slice, at_least_one(layered ? shape->Depth : shape->Depth >> level));
  }
  return bytes;
}

static uint64_t size_of(const CUDA_ARRAY3D_DESCRIPTOR *shape, unsigned levels) {
  if (!shape || shape->Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING)) {
    return 0; // Their memory comes from cuMemCreate.
  }
  uint64_t bytes;
  return ask_size(*shape, levels, &bytes) == CUDA_SUCCESS ? bytes : estimate_size(shape, levels);
}

// Takes any version of a descriptor.
#define SIZE_OF(shape, depth, flags)                                                             \
  (shape ? size_of(&(CUDA_ARRAY3D_DESCRIPTOR){shape->Width, shape->Height, depth, shape->Format, \
                                              shape->NumChannels, flags},                        \
                   NOT_MIPMAPPED)                                                                \
         : 0)

WRAPPER(cuArrayCreate, CUarray *array, const CUDA_ARRAY_DESCRIPTOR_v1 *shape) {
  PASS_UNLESS_LIMITING(cuArrayCreate, array, shape);
  RETURN_ALLOCATED(SIZE_OF(shape, 0, 0), array, CUDA(cuArrayCreate, array, shape));
}

WRAPPER(cuArrayCreate_v2, CUarray *array, const CUDA_ARRAY_DESCRIPTOR *shape) {
  PASS_UNLESS_LIMITING(cuArrayCreate_v2, array, shape);
  RETURN_ALLOCATED(SIZE_OF(shape, 0, 0), array, CUDA(cuArrayCreate_v2, array, shape));
}

WRAPPER(cuArray3DCreate, CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR_v1 *shape) {
  PASS_UNLESS_LIMITING(cuArray3DCreate, array, shape);
  RETURN_ALLOCATED(SIZE_OF(shape, shape->Depth, shape->Flags), array,
                   CUDA(cuArray3DCreate, array, shape));
}

WRAPPER(cuArray3DCreate_v2, CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape) {
  PASS_UNLESS_LIMITING(cuArray3DCreate_v2, array, shape);
  RETURN_ALLOCATED(size_of(shape, NOT_MIPMAPPED), array, CUDA(cuArray3DCreate_v2, array, shape));
}

WRAPPER(cuMipmappedArrayCreate, CUmipmappedArray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape,
        unsigned levels) {
  PASS_UNLESS_LIMITING(cuMipmappedArrayCreate, array, shape, levels);
  RETURN_ALLOCATED(size_of(shape, levels ? levels : 1), array,
                   CUDA(cuMipmappedArrayCreate, array, shape, levels));
}

WRAPPER(cuArrayDestroy, CUarray array) {
  PASS_UNLESS_LIMITING(cuArrayDestroy, array);
  RETURN_RELEASED(array, CUDA(cuArrayDestroy, array));
}

WRAPPER(cuMipmappedArrayDestroy, CUmipmappedArray array) {
  PASS_UNLESS_LIMITING(cuMipmappedArrayDestroy, array);
  RETURN_RELEASED(array, CUDA(cuMipmappedArrayDestroy, array));
}
