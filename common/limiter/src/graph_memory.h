// The memory behind graphs' allocation nodes. The driver takes it when a graph is uploaded or
// launched, lends it from graph to graph, and keeps it until it is trimmed.
#pragma once

#include "footprint.h"

// What is charged ahead of an upload.
struct advance {
  const struct footprint *footprint;
  CUstream stream;
  uint64_t before[MOST_CARDS], bytes[MOST_CARDS];
};

// A graph that has been uploaded before may still have its memory. A new one is charged in full.
CUresult advance_take(struct advance *advance, bool uploaded_before);

// Replaces the advance by what the driver took. If that is over the cap, even once all else has
// made way, it is given back. The graph is null if its upload failed.
CUresult advance_settle(struct advance *advance, CUgraphExec uploaded);

void graph_memory_trim(int card);
void graph_memory_recount(void);
