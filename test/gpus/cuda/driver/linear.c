// Plain, pitched and managed memory.
#include "simulation.h"

// Allocations of up to half a page share their context's pages.
static bool is_small(uint64_t bytes) {
  return bytes <= PAGE / 2;
}

static void end_linear(void *ended) {
  const struct object *object = ended;
  if (is_small(object->bytes)) {
    uint64_t pages = round_up(object->context->small_bytes, PAGE);
    object->context->small_bytes -= object->bytes;
    give_memory(object->card, pages - round_up(object->context->small_bytes, PAGE));
  } else {
    give_memory(object->card, object->bytes);
  }
}

static CUresult allocate(CUdeviceptr *address, uint64_t bytes, bool in_32_bits) {
  static CUdeviceptr last_short_address;
  ENTER_CONTEXT;
  REQUIRE(address && bytes, INVALID_VALUE);
  TRY(check_unsafe_call());
  int card = context->object.card;
  bytes = round_up(bytes, is_small(bytes) ? 512 : PAGE);
  if (is_small(bytes)) {
    TRY(take_memory(
        card, round_up(context->small_bytes + bytes, PAGE) - round_up(context->small_bytes, PAGE)));
    context->small_bytes += bytes;
  } else {
    TRY(take_memory(card, bytes));
  }
  *address = in_32_bits ? last_short_address += 512 : new_address(bytes);
  create(sizeof(struct object), (struct object){.kind = LINEAR,
                                                .key = *address,
                                                .context = context,
                                                .card = card,
                                                .bytes = bytes,
                                                .end = end_linear});
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
  return allocate(address, bytes, false);
}

CUresult cuMemAlloc(CUdeviceptr_v1 *address, unsigned bytes) {
  CUdeviceptr wide;
  TRY(allocate(address ? &wide : NULL, bytes, true));
  *address = (CUdeviceptr_v1)wide;
  return CUDA_SUCCESS;
}

// It behaves as if the card touched every page at once.
CUresult cuMemAllocManaged(CUdeviceptr *address, size_t bytes, unsigned flags) {
  REQUIRE(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST, INVALID_VALUE);
  return allocate(address, bytes, false);
}

CUresult cuMemAllocPitch_v2(CUdeviceptr *address, size_t *pitch, size_t width, size_t height,
                            unsigned element) {
  REQUIRE(pitch && (element == 4 || element == 8 || element == 16), INVALID_VALUE);
  *pitch = round_up(width, 512);
  size_t bytes;
  REQUIRE(!__builtin_mul_overflow(*pitch, height, &bytes), OUT_OF_MEMORY);
  return allocate(address, bytes, false);
}

CUresult cuMemAllocPitch(CUdeviceptr_v1 *address, unsigned *pitch, unsigned width, unsigned height,
                         unsigned element) {
  REQUIRE(pitch && (element == 4 || element == 8 || element == 16), INVALID_VALUE);
  *pitch = (unsigned)round_up(width, 512);
  REQUIRE((uint64_t)*pitch * height <= UINT32_MAX, OUT_OF_MEMORY);
  return cuMemAlloc(address, *pitch * height);
}

CUresult free_address(CUdeviceptr address) {
  void *object = find(LINEAR, address) ?: find(BLOCK, address) ?: find(GRAPH_BLOCK, address);
  REQUIRE(object || !address, INVALID_VALUE);
  if (object) {
    destroy(object);
  }
  return CUDA_SUCCESS;
}

CUresult cuMemFree_v2(CUdeviceptr address) {
  ENTER_CONTEXT;
  TRY(check_unsafe_call());
  return free_address(address);
}

CUresult cuMemFree(CUdeviceptr_v1 address) {
  return cuMemFree_v2(address);
}
