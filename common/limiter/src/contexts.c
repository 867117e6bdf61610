#include "contexts.h"

#include <stdlib.h>

#include "allocations.h"
#include "cards.h"
#include "lanes.h"
#include "ledger.h"
#include "locked.h"
#include "memory.h"
#include "overhead.h"
#include "table.h"

// The first limits in CUlimit are those that set memory aside.
enum { SIZED_LIMITS = CU_LIMIT_MALLOC_HEAP_SIZE + 1 };

struct context {
  struct entry entry; // By handle, or by primary_key.
  int card;
  unsigned attachments;
  uint64_t charged;
  size_t first_limits[SIZED_LIMITS]; // Which the overhead covers. Zero until a limit is changed.
  uint64_t for_limits[SIZED_LIMITS]; // The part of the charge that is for raising them.
};

// The first is held while the driver makes, changes or ends a context. The second guards the table.
static pthread_mutex_t changes = PTHREAD_MUTEX_INITIALIZER, mutex = PTHREAD_MUTEX_INITIALIZER;
static struct table contexts;

// A green context has a handle of its own, but its memory is the primary context's.
static uint64_t primary_key(int card) {
  return (uint64_t)card + 1;
}

static struct context *find(uint64_t key) {
  LOCKED(mutex);
  return table_find(&contexts, key);
}

// A context's size is known only once it exists. On an error its maker must destroy it.
static CUresult admit(uint64_t key, int card, uint64_t overhead) {
  TRY(memory_take(card, overhead));
  LOCKED(mutex);
  bool known = table_find(&contexts, key);
  struct context *context = known ? NULL : malloc(sizeof *context);
  if (!context) {
    ledger_give(card, overhead);
    return known ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
  }
  *context = (struct context){.card = card, .charged = overhead};
  table_put(&contexts, key, &context->entry);
  return CUDA_SUCCESS;
}

static void ended(uint64_t key) {
  pthread_mutex_lock(&mutex);
  struct context *context = table_remove(&contexts, key);
  pthread_mutex_unlock(&mutex);
  if (context) {
    allocations_end_with(key);
    ledger_give(context->card, context->charged);
    free(context);
    memory_recount();
  }
}

CUresult context_current(uint64_t *key, int *card) {
  CUdevice device;
  CUcontext handle;
  TRY(CUDA(cuCtxGetDevice, &device));
  TRY(CUDA(cuCtxGetCurrent, &handle));
  TRY(card_of_device(device, card));
  *key = find((uint64_t)handle) ? (uint64_t)handle : primary_key(*card);
  // The driver can also start a primary context in ways that we do not see.
  return find(*key) ? CUDA_SUCCESS : admit(*key, *card, usual_overhead(*card));
}

static CUresult prepare(CUdevice device, int *card) {
  TRY(card_of_device(device, card));
  library_load(LIBRARY_NVML);
  return CUDA_SUCCESS;
}

#define RETURN_CREATED(...)          \
  PASS_UNLESS_LIMITING(__VA_ARGS__); \
  int card;                          \
  TRY(prepare(device, &card));       \
  LOCKED(changes);                   \
  struct census census;              \
  census_begin(&census, card);       \
  return created(CUDA(__VA_ARGS__), handle, &census)

static CUresult created(CUresult result, CUcontext *handle, struct census *census) {
  uint64_t overhead = census_end(census, result == CUDA_SUCCESS);
  TRY(result);
  result = admit((uint64_t)*handle, census->card, overhead);
  if (result != CUDA_SUCCESS) {
    CUDA(cuCtxDestroy_v2, *handle);
    *handle = NULL;
  }
  return result;
}

WRAPPER(cuCtxCreate, CUcontext *handle, unsigned flags, CUdevice device) {
  RETURN_CREATED(cuCtxCreate, handle, flags, device);
}

WRAPPER(cuCtxCreate_v2, CUcontext *handle, unsigned flags, CUdevice device) {
  RETURN_CREATED(cuCtxCreate_v2, handle, flags, device);
}

WRAPPER(cuCtxCreate_v3, CUcontext *handle, CUexecAffinityParam *affinities, int count,
        unsigned flags, CUdevice device) {
  RETURN_CREATED(cuCtxCreate_v3, handle, affinities, count, flags, device);
}

WRAPPER(cuCtxCreate_v4, CUcontext *handle, CUctxCreateParams *parameters, unsigned flags,
        CUdevice device) {
  RETURN_CREATED(cuCtxCreate_v4, handle, parameters, flags, device);
}

#define RETURN_DESTROYED(name)        \
  PASS_UNLESS_LIMITING(name, handle); \
  LOCKED(changes);                    \
  lanes_forget(handle, NO_CARD);      \
  TRY(CUDA(name, handle));            \
  ended((uint64_t)handle);            \
  return CUDA_SUCCESS

WRAPPER(cuCtxDestroy, CUcontext handle) {
  RETURN_DESTROYED(cuCtxDestroy);
}

WRAPPER(cuCtxDestroy_v2, CUcontext handle) {
  RETURN_DESTROYED(cuCtxDestroy_v2);
}

WRAPPER(cuCtxAttach, CUcontext *handle, unsigned flags) {
  PASS_UNLESS_LIMITING(cuCtxAttach, handle, flags);
  LOCKED(changes);
  TRY(CUDA(cuCtxAttach, handle, flags));
  struct context *context = find((uint64_t)*handle);
  if (context) {
    context->attachments++;
  }
  return CUDA_SUCCESS;
}

WRAPPER(cuCtxDetach, CUcontext handle) {
  PASS_UNLESS_LIMITING(cuCtxDetach, handle);
  LOCKED(changes);
  lanes_forget(handle, NO_CARD);
  TRY(CUDA(cuCtxDetach, handle));
  struct context *context = find((uint64_t)handle);
  if (context && context->attachments-- == 0) {
    ended((uint64_t)handle);
  }
  return CUDA_SUCCESS;
}

// For the calls that retain the primary context, and so may start it.
#define RETURN_RETAINED(undo, ...)                                           \
  PASS_UNLESS_LIMITING(__VA_ARGS__);                                         \
  int card;                                                                  \
  TRY(prepare(device, &card));                                               \
  LOCKED(changes);                                                           \
  if (find(primary_key(card))) {                                             \
    return CUDA(__VA_ARGS__);                                                \
  }                                                                          \
  struct census census;                                                      \
  census_begin(&census, card);                                               \
  CUresult result = CUDA(__VA_ARGS__);                                       \
  uint64_t overhead = census_end(&census, result == CUDA_SUCCESS);           \
  if (result == CUDA_SUCCESS &&                                              \
      (result = admit(primary_key(card), card, overhead)) != CUDA_SUCCESS) { \
    undo;                                                                    \
    *handle = NULL;                                                          \
  }                                                                          \
  return result

WRAPPER(cuDevicePrimaryCtxRetain, CUcontext *handle, CUdevice device) {
  RETURN_RETAINED(CUDA(cuDevicePrimaryCtxRelease_v2, device), cuDevicePrimaryCtxRetain, handle,
                  device);
}

WRAPPER(cuGreenCtxCreate, CUgreenCtx *handle, CUdevResourceDesc resources, CUdevice device,
        unsigned flags) {
  RETURN_RETAINED(CUDA(cuGreenCtxDestroy, *handle), cuGreenCtxCreate, handle, resources, device,
                  flags);
}

static bool primary_is_inactive(int card) {
  unsigned flags;
  int active;
  return CUDA(cuDevicePrimaryCtxGetState, device_of_card(card), &flags, &active) == CUDA_SUCCESS &&
         !active;
}

static CUresult let_go_of_primary(enum function function, CUdevice device, bool resets) {
  PFN_cuDevicePrimaryCtxRelease_v11000 call = driver_function(function);
  int card;
  if (!call) {
    return CUDA_ERROR_NOT_SUPPORTED;
  }
  if (!limiting() || card_if_granted(device, &card) != CUDA_SUCCESS || card == NO_CARD) {
    return call(device);
  }
  LOCKED(changes);
  lanes_suspend();
  CUresult result = call(device);
  bool is_over = result == CUDA_SUCCESS && (resets || primary_is_inactive(card));
  lanes_resume(is_over ? card : NO_CARD);
  if (is_over) {
    ended(primary_key(card));
  }
  return result;
}

WRAPPER(cuDevicePrimaryCtxRelease, CUdevice device) {
  return let_go_of_primary(FUNCTION_cuDevicePrimaryCtxRelease, device, false);
}

WRAPPER(cuDevicePrimaryCtxRelease_v2, CUdevice device) {
  return let_go_of_primary(FUNCTION_cuDevicePrimaryCtxRelease_v2, device, false);
}

WRAPPER(cuDevicePrimaryCtxReset, CUdevice device) {
  return let_go_of_primary(FUNCTION_cuDevicePrimaryCtxReset, device, true);
}

WRAPPER(cuDevicePrimaryCtxReset_v2, CUdevice device) {
  return let_go_of_primary(FUNCTION_cuDevicePrimaryCtxReset_v2, device, true);
}

WRAPPER(cuGreenCtxDestroy, CUgreenCtx handle) {
  PASS_UNLESS_LIMITING(cuGreenCtxDestroy, handle);
  LOCKED(changes);
  for (int card = 0; card < grants()->count; card++) {
    lanes_forget(NULL, card);
  }
  TRY(CUDA(cuGreenCtxDestroy, handle));
  for (int card = 0; card < grants()->count; card++) {
    if (find(primary_key(card)) && primary_is_inactive(card)) {
      ended(primary_key(card));
    }
  }
  return CUDA_SUCCESS;
}

static uint64_t bytes_beyond(size_t first, size_t value, CUlimit limit, int card) {
  return times(value > first ? value - first : 0,
               limit == CU_LIMIT_STACK_SIZE ? resident_threads(card) : 1);
}

WRAPPER(cuCtxSetLimit, CUlimit limit, size_t value) {
  if (!limiting() || (unsigned)limit >= SIZED_LIMITS) {
    return CUDA(cuCtxSetLimit, limit, value);
  }
  LOCKED(changes);
  uint64_t key;
  int card;
  TRY(context_current(&key, &card));
  struct context *context = find(key);
  if (!context->first_limits[limit]) {
    TRY(CUDA(cuCtxGetLimit, &context->first_limits[limit], limit));
  }
  uint64_t old_bytes = context->for_limits[limit];
  uint64_t new_bytes = bytes_beyond(context->first_limits[limit], value, limit, card);
  uint64_t growth = new_bytes > old_bytes ? new_bytes - old_bytes : 0;
  TRY(memory_take(card, growth));
  CUresult result = CUDA(cuCtxSetLimit, limit, value);
  uint64_t kept = result == CUDA_SUCCESS ? new_bytes : old_bytes;
  ledger_correct(card, old_bytes + growth, kept);
  context->charged += kept - old_bytes;
  context->for_limits[limit] = kept;
  return result;
}
