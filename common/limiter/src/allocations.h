// The allocations that end with their context: plain, pitched and managed memory, and arrays.
// They are known by address or handle, which share the process's address space.
#pragma once

#include "driver.h"

struct allocation;

// Charges the bytes to the current context's card, before the driver is asked for them.
CUresult allocation_begin(uint64_t bytes, struct allocation **allocation);

// Raises the charge, if the driver turns out to have taken more.
CUresult allocation_grow(struct allocation *allocation, uint64_t bytes);

// Keeps the charge under the key if the result is a success, and passes the result on.
CUresult allocation_end(struct allocation *allocation, CUresult result, uint64_t key);

// Forgets the key before the driver frees it, because another thread may then be given it at once.
// Null if it is not known.
struct allocation *release_begin(uint64_t key);
CUresult release_end(struct allocation *allocation, CUresult result);

void allocations_end_with(uint64_t context_key);

// The whole of a wrapper's work, for a call that leaves the allocation's key in *output.
#define RETURN_ALLOCATED(bytes, output, call) \
  struct allocation *allocation;              \
  TRY(allocation_begin(bytes, &allocation));  \
  CUresult result = call;                     \
  return allocation_end(allocation, result, result == CUDA_SUCCESS ? (uint64_t)*output : 0)

#define RETURN_RELEASED(key, call)                              \
  struct allocation *allocation = release_begin((uint64_t)key); \
  return release_end(allocation, call)
