// What all of a container's processes use of each card.
#pragma once

#include "driver.h"

// Where these give an error, it is CUDA_ERROR_OUT_OF_MEMORY for the cap, and
// CUDA_ERROR_NOT_PERMITTED if the ledger cannot be used.

// Enters the bytes for this process, if they fit under the cap.
CUresult ledger_take(int card, uint64_t bytes);

void ledger_give(int card, uint64_t bytes);

// Changes an entry to what the driver has in fact allocated, whether or not that fits.
void ledger_correct(int card, uint64_t entered, uint64_t actual);

// Succeeds if the container is within its cap.
CUresult ledger_check(int card);

CUresult ledger_used(int card, uint64_t *bytes);

// Times that only move forward, in microseconds of CLOCK_MONOTONIC.
enum mark { MARK_COUNTED, MARK_PAID, MARK_COUNT };

// Moves the mark to the time, unless some process has it later, and gives where it then stands.
int64_t ledger_advance(int card, enum mark mark, int64_t time);
