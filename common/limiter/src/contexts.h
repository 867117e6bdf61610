// Contexts, which take memory themselves, and free their allocations when they end.
#pragma once

#include "driver.h"

// Gives a key that stands for the calling thread's context, and its card.
CUresult context_current(uint64_t *key, int *card);
