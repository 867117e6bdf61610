// What a context itself takes of a card, which no CUDA call tells.
#pragma once

#include "driver.h"

enum { MOST_NEIGHBOURS = 256 };

// The card's processes as NVML lists them. It knows them by the host's ids, which a container
// cannot see, so ours is the one that appears while the context is made.
struct census {
  int card;
  bool nvml_started, taken;
  nvmlDevice_t device;
  unsigned count;
  nvmlProcessInfo_t processes[MOST_NEIGHBOURS];
};

// Call these before and after making a context. The second gives its size, if it was made.
void census_begin(struct census *census, int card);
uint64_t census_end(struct census *census, bool made);

// The size of this process's first context on the card, or else an estimate.
uint64_t usual_overhead(int card);

// How many threads the card can run at once. A context keeps a stack for each.
uint64_t resident_threads(int card);
