// Stream-ordered memory. A pool is charged for what it has reserved of the card, not for what it
// has handed out, because nobody else can use the difference.
#pragma once

#include "driver.h"

// An allocation from a pool.
struct block;

// As release_begin and release_end.
struct block *block_release_begin(CUdeviceptr address);
CUresult block_release_end(struct block *block, CUresult result);

// Whether it is worth the event by which we can wait for its free. False for null.
bool block_is_large(const struct block *block);

void pools_trim(int card);
void pools_recount(void);
