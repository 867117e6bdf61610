#pragma once

#include <cuda.h>

// Returns the result of the step if it is an error.
#define TRY(step)                \
  do {                           \
    CUresult tried = (step);     \
    if (tried != CUDA_SUCCESS) { \
      return tried;              \
    }                            \
  } while (0)
