#include "allocations.h"

#include <stdlib.h>

#include "contexts.h"
#include "ledger.h"
#include "locked.h"
#include "memory.h"
#include "table.h"
#include "virtual.h"

struct allocation {
  struct entry entry;
  uint64_t context_key, bytes;
  int card;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct table allocations;

static void discard(struct allocation *allocation) {
  if (allocation) {
    ledger_give(allocation->card, allocation->bytes);
    if (allocation->bytes == 0) {
      virtual_unmap_array(allocation->entry.key); // An array with no memory of its own.
    }
    free(allocation);
  }
}

static void keep(struct allocation *allocation, uint64_t key) {
  LOCKED(mutex);
  discard(table_put(&allocations, key, &allocation->entry));
}

CUresult allocation_begin(uint64_t bytes, struct allocation **allocation) {
  struct allocation begun = {.bytes = rounded(bytes)};
  TRY(context_current(&begun.context_key, &begun.card));
  TRY(memory_take(begun.card, begun.bytes));
  *allocation = malloc(sizeof begun);
  if (!*allocation) {
    ledger_give(begun.card, begun.bytes);
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
  **allocation = begun;
  return CUDA_SUCCESS;
}

CUresult allocation_grow(struct allocation *allocation, uint64_t bytes) {
  if (rounded(bytes) > allocation->bytes) {
    TRY(memory_take(allocation->card, rounded(bytes) - allocation->bytes));
    allocation->bytes = rounded(bytes);
  }
  return CUDA_SUCCESS;
}

CUresult allocation_end(struct allocation *allocation, CUresult result, uint64_t key) {
  if (result == CUDA_SUCCESS) {
    keep(allocation, key);
  } else {
    discard(allocation);
  }
  return result;
}

struct allocation *release_begin(uint64_t key) {
  LOCKED(mutex);
  return table_remove(&allocations, key);
}

CUresult release_end(struct allocation *allocation, CUresult result) {
  if (result == CUDA_SUCCESS) {
    discard(allocation);
  } else if (allocation) {
    keep(allocation, allocation->entry.key);
  }
  return result;
}

void allocations_end_with(uint64_t context_key) {
  LOCKED(mutex);
  FOR_EACH (struct allocation, allocation, &allocations) {
    if (allocation->context_key == context_key) {
      discard(table_remove(&allocations, allocation->entry.key));
    }
  }
}
