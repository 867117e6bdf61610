// Arrays and mipmapped arrays. Their rows are padded, so they take more than their elements do.
#include "simulation.h"

#define UNBACKED (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING)

struct CUarray_st {
  struct object object;
  unsigned flags;
  uint64_t size;
};

static unsigned channel_bytes(CUarray_format format) {
  switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8:
      return 1;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF:
      return 2;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT:
      return 4;
    default:
      return 0;
  }
}

static uint64_t size_of(const CUDA_ARRAY3D_DESCRIPTOR *shape, unsigned levels) {
  bool layered = shape->Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP);
  uint64_t width = shape->Width, height = shape->Height, depth = shape->Depth, bytes = 0;
  do {
    uint64_t row = round_up((width ?: 1) * channel_bytes(shape->Format) * shape->NumChannels, 64);
    bytes += row * round_up(height ?: 1, height ? 8 : 1) * (depth ?: 1);
    width /= 2;
    height /= 2;
    depth /= layered ? 1 : 2;
  } while (levels-- > 1 && (width || height || (depth && !layered)));
  return round_up(bytes, bytes > PAGE / 2 ? PAGE : 512);
}

static void end_array(void *ended) {
  const struct object *object = ended;
  give_memory(object->card, object->bytes);
  unmap_array(object);
}

static CUresult create_array(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape,
                             unsigned levels) {
  ENTER_CONTEXT;
  REQUIRE(array && shape && channel_bytes(shape->Format), INVALID_VALUE);
  REQUIRE(shape->NumChannels == 1 || shape->NumChannels == 2 || shape->NumChannels == 4,
          INVALID_VALUE);
  REQUIRE(shape->Width && shape->Width <= 131072 && shape->Height <= 65536 && shape->Depth <= 16384,
          INVALID_VALUE);
  REQUIRE(!(shape->Flags & CUDA_ARRAY3D_DEFERRED_MAPPING) || cuda_version() >= 11060,
          INVALID_VALUE);
  TRY(check_unsafe_call());
  uint64_t size = size_of(shape, levels), bytes = shape->Flags & UNBACKED ? 0 : size;
  TRY(take_memory(context->object.card, bytes));
  *array = create(sizeof **array, (struct object){.kind = ARRAY,
                                                  .context = context,
                                                  .card = context->object.card,
                                                  .bytes = bytes,
                                                  .end = end_array});
  (*array)->flags = shape->Flags;
  (*array)->size = size;
  return CUDA_SUCCESS;
}

#define WIDENED(shape, depth, flags)                                                     \
  (shape ? &(CUDA_ARRAY3D_DESCRIPTOR){shape->Width, shape->Height, depth, shape->Format, \
                                      shape->NumChannels, flags}                         \
         : NULL)

CUresult cuArrayCreate(CUarray *array, const CUDA_ARRAY_DESCRIPTOR_v1 *shape) {
  return create_array(array, WIDENED(shape, 0, 0), 1);
}

CUresult cuArrayCreate_v2(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *shape) {
  return create_array(array, WIDENED(shape, 0, 0), 1);
}

CUresult cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR_v1 *shape) {
  return create_array(array, WIDENED(shape, shape->Depth, shape->Flags), 1);
}

CUresult cuArray3DCreate_v2(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape) {
  return create_array(array, shape, 1);
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray *handle, const CUDA_ARRAY3D_DESCRIPTOR *shape,
                                unsigned levels) {
  CUarray array;
  TRY(create_array(handle ? &array : NULL, shape, levels));
  *handle = (CUmipmappedArray)array;
  return CUDA_SUCCESS;
}

CUresult cuArrayDestroy(CUarray array) {
  ENTER;
  REQUIRE(find(ARRAY, (uint64_t)array), INVALID_HANDLE);
  destroy(array);
  return CUDA_SUCCESS;
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray array) {
  return cuArrayDestroy((CUarray)array);
}

CUresult cuArrayGetMemoryRequirements(CUDA_ARRAY_MEMORY_REQUIREMENTS *needs, CUarray array,
                                      CUdevice device) {
  ENTER;
  int card;
  TRY(find_card(device, &card));
  REQUIRE(find(ARRAY, (uint64_t)array) && array->flags & CUDA_ARRAY3D_DEFERRED_MAPPING,
          INVALID_VALUE);
  *needs = (CUDA_ARRAY_MEMORY_REQUIREMENTS){.size = array->size, .alignment = 512};
  return CUDA_SUCCESS;
}

CUresult cuMipmappedArrayGetMemoryRequirements(CUDA_ARRAY_MEMORY_REQUIREMENTS *needs,
                                               CUmipmappedArray array, CUdevice device) {
  return cuArrayGetMemoryRequirements(needs, (CUarray)array, device);
}
