#pragma once

#include "driver.h"
#include "grants.h"

// How much of each card a graph's allocation nodes need when it runs.
struct footprint {
  bool any;
  uint64_t bytes[MOST_CARDS];
};

CUresult footprint_of(CUgraph graph, struct footprint *footprint);
