#include "memory.h"

#include <inttypes.h>

#include "cards.h"
#include "complain.h"
#include "graph_memory.h"
#include "lanes.h"
#include "ledger.h"
#include "pools.h"

#define TOO_MUCH (2 * MOST_BYTES)

uint64_t times(uint64_t first, uint64_t second) {
  uint64_t product;
  return __builtin_mul_overflow(first, second, &product) || product > TOO_MUCH ? TOO_MUCH : product;
}

// Small allocations share the card's pages of 2 MiB. The others get whole pages.
uint64_t rounded(uint64_t bytes) {
  uint64_t unit = bytes > MIB ? 2 * MIB : 512;
  return times(bytes / unit + (bytes % unit != 0), unit);
}

CUresult memory_take(int card, uint64_t bytes) {
  CUresult result = ledger_take(card, bytes);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    memory_reclaim(card);
    result = ledger_take(card, bytes);
  }
  return memory_explain(result, card, bytes);
}

void memory_reclaim(int card) {
  BESIDE_CAPTURES;
  lanes_await_frees();
  pools_trim(card);
  graph_memory_trim(card);
}

void memory_recount(void) {
  pools_recount();
  graph_memory_recount();
}

CUresult memory_explain(CUresult result, int card, uint64_t bytes) {
  uint64_t used;
  if (result == CUDA_ERROR_OUT_OF_MEMORY && ledger_used(card, &used) == CUDA_SUCCESS) {
    const struct grant *grant = &grants()->cards[card];
    COMPLAIN_ONCE("refused %" PRIu64 " bytes of %s: the container uses %" PRIu64 " of its %" PRIu64
                  ", contexts included",
                  bytes, grant->uuid, used, grant->memory);
  }
  return result;
}
