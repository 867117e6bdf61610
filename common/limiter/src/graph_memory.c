#include "graph_memory.h"

#include <stdatomic.h>

#include "cards.h"
#include "ledger.h"
#include "locked.h"
#include "memory.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint64_t charged[MOST_CARDS];

// If the driver cannot tell, the advance stays.
static uint64_t recount(int card, uint64_t advance) {
  LOCKED(mutex);
  uint64_t entered = charged[card] + advance;
  cuuint64_t reserved;
  if (CUDA(cuDeviceGetGraphMemAttribute, device_of_card(card),
           CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT, &reserved) != CUDA_SUCCESS) {
    reserved = entered;
  }
  ledger_correct(card, entered, reserved);
  return charged[card] = reserved;
}

// What the stream's earlier graphs use can be trimmed only when they have ended.
static void drain_and_reclaim(int card, CUstream stream) {
  BESIDE_CAPTURES;
  CUDA(cuStreamSynchronize, stream);
  memory_reclaim(card);
}

static CUresult take_for_card(struct advance *advance, int card, bool uploaded_before) {
  uint64_t needed = advance->footprint->bytes[card];
  CUresult result = CUDA_ERROR_OUT_OF_MEMORY;
  for (int round = 0; round < 2 && result == CUDA_ERROR_OUT_OF_MEMORY; round++) {
    if (round > 0) {
      drain_and_reclaim(card, advance->stream);
    }
    advance->before[card] = charged[card];
    uint64_t usable = uploaded_before ? advance->before[card] : 0;
    advance->bytes[card] = needed > usable ? needed - usable : 0;
    result = ledger_take(card, advance->bytes[card]);
  }
  return memory_explain(result, card, needed);
}

CUresult advance_take(struct advance *advance, bool uploaded_before) {
  for (int card = 0; card < MOST_CARDS; card++) {
    CUresult result = advance->footprint->bytes[card]
                          ? take_for_card(advance, card, uploaded_before)
                          : CUDA_SUCCESS;
    if (result != CUDA_SUCCESS) {
      while (card-- > 0) {
        ledger_give(card, advance->bytes[card]);
      }
      return result;
    }
  }
  return CUDA_SUCCESS;
}

static CUresult settle_card(const struct advance *advance, int card, CUgraphExec uploaded) {
  uint64_t expected = advance->before[card] + advance->bytes[card];
  if (recount(card, advance->bytes[card]) <= expected) {
    return CUDA_SUCCESS;
  }
  CUresult result = ledger_check(card);
  if (result == CUDA_ERROR_OUT_OF_MEMORY && uploaded) {
    drain_and_reclaim(card, advance->stream); // This takes the graph's own memory too.
    result = CUDA(cuGraphUpload, uploaded, advance->stream);
    recount(card, 0);
    result = result == CUDA_SUCCESS ? ledger_check(card) : result;
  }
  if (result != CUDA_SUCCESS) {
    drain_and_reclaim(card, advance->stream);
  }
  return memory_explain(result, card, advance->footprint->bytes[card]);
}

CUresult advance_settle(struct advance *advance, CUgraphExec uploaded) {
  BESIDE_CAPTURES;
  CUresult result = CUDA_SUCCESS;
  for (int card = 0; card < MOST_CARDS; card++) {
    CUresult settled =
        advance->footprint->bytes[card] ? settle_card(advance, card, uploaded) : CUDA_SUCCESS;
    result = result == CUDA_SUCCESS ? settled : result;
  }
  return result;
}

void graph_memory_trim(int card) {
  if (charged[card]) {
    CUDA(cuDeviceGraphMemTrim, device_of_card(card));
    recount(card, 0);
  }
}

void graph_memory_recount(void) {
  for (int card = 0; card < MOST_CARDS; card++) {
    if (charged[card]) {
      BESIDE_CAPTURES;
      recount(card, 0);
    }
  }
}

WRAPPER(cuDeviceGraphMemTrim, CUdevice device) {
  PASS_UNLESS_LIMITING(cuDeviceGraphMemTrim, device);
  TRY(CUDA(cuDeviceGraphMemTrim, device));
  graph_memory_recount();
  return CUDA_SUCCESS;
}
