// Calls into NVIDIA's libraries, which the limiter is not linked with, and wraps their functions.
#pragma once

// Declares every version of each function under the name by which the driver exports it.
#define __CUDA_API_VERSION_INTERNAL
#include <cuda.h>
#include <cudaTypedefs.h>
#include <nvml.h>
#include <stdbool.h>
#include <stdint.h>

#include "functions.h"

#define DECLARE(name, base, version) extern __typeof__(*(PFN_##base##_v##version)0) name;
#define DECLARE_PER_THREAD(name, base, version) DECLARE(name, base, version##_ptsz)
WRAPPED_PER_THREAD(DECLARE_PER_THREAD)

// The compiler thereby checks each signature against both of NVIDIA's headers.
WRAPPED_CUDA(DECLARE)
#define DECLARE_WRAPPER(name, ...) \
  __attribute__((visibility("default"))) __typeof__(name) limited_##name;
WRAPPED_CUDA(DECLARE_WRAPPER)
WRAPPED_PER_THREAD(DECLARE_WRAPPER)
WRAPPED_NVML(DECLARE_WRAPPER)

// Begins a wrapper. It is exported under a version that is not the default: the loader binds a
// program's calls to it, but dlsym does not see it, and so finds nothing where there is no driver.
#define WRAPPER(name, ...)                               \
  __asm__(".symver limited_" #name "," #name "@MERAPI"); \
  CUresult limited_##name(__VA_ARGS__)
#define NVML_WRAPPER(name, ...)                          \
  __asm__(".symver limited_" #name "," #name "@MERAPI"); \
  nvmlReturn_t limited_##name(__VA_ARGS__)

#define NUMBER(name, ...) FUNCTION_##name,
// clang-format off
enum function {
  WRAPPED_CUDA(NUMBER) WRAPPED_PER_THREAD(NUMBER) CALLED_CUDA(NUMBER)
  WRAPPED_NVML(NUMBER) CALLED_NVML(NUMBER)
  FUNCTION_COUNT
};
// clang-format on

enum library { LIBRARY_CUDA, LIBRARY_NVML };

enum library library_of(enum function function);

// Looks up the library's functions if the program has loaded it. The first call of this or the
// next takes the loader's lock, so it must not be made under one of ours.
bool library_find(enum library library);

// The same, but loads the library if need be.
bool library_load(enum library library);

// Null if there is no such function.
void *driver_function(enum function function);

#define CALL(absent, name, ...)                                         \
  ({                                                                    \
    __typeof__(name) *called_##name = driver_function(FUNCTION_##name); \
    called_##name ? called_##name(__VA_ARGS__) : absent;                \
  })
#define CUDA(...) CALL(CUDA_ERROR_NOT_SUPPORTED, __VA_ARGS__)
#define NVML(...) CALL(NVML_ERROR_FUNCTION_NOT_FOUND, __VA_ARGS__)

// Returns the result of the step if it is an error.
#define TRY(step)                \
  do {                           \
    CUresult tried = (step);     \
    if (tried != CUDA_SUCCESS) { \
      return tried;              \
    }                            \
  } while (0)

// For what sanitizers call before their own state exists.
#define UNSANITIZED __attribute__((no_sanitize("address", "thread", "undefined")))

// The C library's dlsym. It is safe to call before any constructor has run.
typedef void *lookup_function(void *handle, const char *name);
lookup_function *true_dlsym(void);
