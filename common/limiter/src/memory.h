// Charges memory to the container, making room as the driver does on a full card.
// None of these may be called under a lock of the pools or the graphs.
#pragma once

#include "driver.h"

#define MIB (UINT64_C(1) << 20)

// The product, or more than any cap if that would overflow.
uint64_t times(uint64_t first, uint64_t second);

// What the driver takes for an allocation of this size.
uint64_t rounded(uint64_t bytes);

CUresult memory_take(int card, uint64_t bytes);

// Gives back what this process's pools and graphs hold but do not use, or are about to free.
void memory_reclaim(int card);

// Enters what they hold now.
void memory_recount(void);

// Passes the result on. The first refusal in a process is explained on the standard error stream.
CUresult memory_explain(CUresult result, int card, uint64_t bytes);
