// Contexts: made, primary and green.
#include "simulation.h"

#define OVERHEAD (256 * MIB)

enum { DEEPEST_STACK = 16 };

struct CUgreenCtx_st {
  CUdevice device;
};

static __thread CUcontext stack[DEEPEST_STACK];
static __thread int depth;
static CUcontext primaries[MOST_CARDS];

static bool is_active(CUcontext context) {
  return find(CONTEXT, (uint64_t)context) && context->active;
}

CUresult current_context(CUcontext *context) {
  REQUIRE(depth > 0, INVALID_CONTEXT);
  *context = stack[depth - 1];
  REQUIRE(is_active(*context), CONTEXT_IS_DESTROYED);
  return CUDA_SUCCESS;
}

static CUcontext new_context(CUdevice device, int card) {
  CUcontext context = create(sizeof *context, (struct object){.kind = CONTEXT, .card = card});
  context->device = device;
  return context;
}

static CUresult activate(CUcontext context) {
  if (!context->active) {
    TRY(resize_memory(context->object.card, &context->object.bytes, OVERHEAD));
    context->active = true;
    context->limits[CU_LIMIT_STACK_SIZE] = 1024;
    context->limits[CU_LIMIT_PRINTF_FIFO_SIZE] = MIB;
    context->limits[CU_LIMIT_MALLOC_HEAP_SIZE] = 8 * MIB;
  }
  return CUDA_SUCCESS;
}

static void deactivate(CUcontext context) {
  destroy_all_in(context);
  resize_memory(context->object.card, &context->object.bytes, 0);
  context->active = false;
  context->legacy_stream = NULL;
}

static CUresult push(CUcontext context) {
  REQUIRE(find(CONTEXT, (uint64_t)context), INVALID_CONTEXT);
  REQUIRE(depth < DEEPEST_STACK, OUT_OF_MEMORY);
  stack[depth++] = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxCreate_v2(CUcontext *handle, unsigned flags, CUdevice device) {
  ENTER;
  int card;
  TRY(find_card(device, &card));
  REQUIRE(handle && !(flags & ~(unsigned)CU_CTX_FLAGS_MASK), INVALID_VALUE);
  CUcontext context = new_context(device, card);
  CUresult result = activate(context);
  if (result != CUDA_SUCCESS) {
    destroy(context);
    return result;
  }
  context->references = 1;
  return push(*handle = context);
}

CUresult cuCtxCreate(CUcontext *handle, unsigned flags, CUdevice device) {
  return cuCtxCreate_v2(handle, flags, device);
}

CUresult cuCtxCreate_v3(CUcontext *handle, CUexecAffinityParam *affinities, int count,
                        unsigned flags, CUdevice device) {
  REQUIRE(!affinities || count == 0, UNSUPPORTED_EXEC_AFFINITY);
  return cuCtxCreate_v2(handle, flags, device);
}

CUresult cuCtxCreate_v4(CUcontext *handle, CUctxCreateParams *parameters, unsigned flags,
                        CUdevice device) {
  REQUIRE(!parameters || !parameters->execAffinityParams, UNSUPPORTED_EXEC_AFFINITY);
  return cuCtxCreate_v2(handle, flags, device);
}

static CUresult let_go(CUcontext context, bool of_all) {
  ENTER;
  REQUIRE(is_active(context) && !context->primary, INVALID_CONTEXT);
  if (of_all || --context->references == 0) {
    depth -= depth > 0 && stack[depth - 1] == context;
    deactivate(context);
    destroy(context);
  }
  return CUDA_SUCCESS;
}

CUresult cuCtxDestroy_v2(CUcontext context) {
  return let_go(context, true);
}

CUresult cuCtxDestroy(CUcontext context) {
  return let_go(context, true);
}

CUresult cuCtxDetach(CUcontext context) {
  return let_go(context, false);
}

CUresult cuCtxAttach(CUcontext *handle, unsigned flags) {
  ENTER_CONTEXT;
  REQUIRE(handle && flags == 0, INVALID_VALUE);
  context->references++;
  *handle = context;
  return CUDA_SUCCESS;
}

#define ENTER_PRIMARY                              \
  ENTER;                                           \
  int card;                                        \
  TRY(find_card(device, &card));                   \
  if (!primaries[device]) {                        \
    primaries[device] = new_context(device, card); \
    primaries[device]->primary = true;             \
  }                                                \
  CUcontext primary = primaries[device]

CUresult cuDevicePrimaryCtxRetain(CUcontext *handle, CUdevice device) {
  ENTER_PRIMARY;
  REQUIRE(handle, INVALID_VALUE);
  TRY(activate(primary));
  primary->references++;
  *handle = primary;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
  ENTER_PRIMARY;
  REQUIRE(primary->references > 0, INVALID_CONTEXT);
  if (--primary->references == 0) {
    deactivate(primary);
  }
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return cuDevicePrimaryCtxRelease_v2(device);
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice device) {
  ENTER_PRIMARY;
  deactivate(primary);
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return cuDevicePrimaryCtxReset_v2(device);
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
  ENTER_PRIMARY;
  REQUIRE(flags && active, INVALID_VALUE);
  *flags = 0;
  *active = primary->active;
  return CUDA_SUCCESS;
}

// Of a green context, only its hold on the primary one is simulated.
CUresult cuGreenCtxCreate(CUgreenCtx *handle, CUdevResourceDesc resources, CUdevice device,
                          unsigned flags) {
  (void)resources;
  REQUIRE(handle && flags == CU_GREEN_CTX_DEFAULT_STREAM, INVALID_VALUE);
  CUcontext primary;
  TRY(cuDevicePrimaryCtxRetain(&primary, device));
  *handle = malloc(sizeof **handle);
  (*handle)->device = device;
  return CUDA_SUCCESS;
}

CUresult cuGreenCtxDestroy(CUgreenCtx handle) {
  REQUIRE(handle, INVALID_VALUE);
  CUdevice device = handle->device;
  free(handle);
  return cuDevicePrimaryCtxRelease_v2(device);
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
  ENTER;
  return push(context);
}

CUresult cuCtxPopCurrent_v2(CUcontext *context) {
  ENTER;
  REQUIRE(depth > 0, INVALID_CONTEXT);
  depth--;
  if (context) {
    *context = stack[depth];
  }
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  ENTER;
  depth -= depth > 0;
  return context ? push(context) : CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
  ENTER;
  REQUIRE(context, INVALID_VALUE);
  *context = depth > 0 ? stack[depth - 1] : NULL;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
  ENTER_CONTEXT;
  REQUIRE(device, INVALID_VALUE);
  *device = context->device;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit) {
  ENTER_CONTEXT;
  REQUIRE(limit <= CU_LIMIT_MALLOC_HEAP_SIZE, UNSUPPORTED_LIMIT);
  *value = context->limits[limit];
  return CUDA_SUCCESS;
}

// There is a stack for every thread that the card can run at once.
CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  ENTER_CONTEXT;
  REQUIRE(limit <= CU_LIMIT_MALLOC_HEAP_SIZE, UNSUPPORTED_LIMIT);
  int card = context->object.card;
  uint64_t copies = limit == CU_LIMIT_STACK_SIZE
                        ? 2048 * (uint64_t)simulated_machine->cards[card].multiprocessors
                        : 1;
  uint64_t bytes = context->object.bytes + value * copies - context->limits[limit] * copies;
  TRY(resize_memory(card, &context->object.bytes, bytes));
  context->limits[limit] = value;
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize_v2(CUcontext context) {
  ENTER;
  if (!context) {
    TRY(current_context(&context));
  }
  REQUIRE(is_active(context), INVALID_CONTEXT);
  TRY(check_unsafe_call());
  return await(context->busy_until, context, NULL);
}

CUresult cuCtxSynchronize(void) {
  return cuCtxSynchronize_v2(NULL);
}
