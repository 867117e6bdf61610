#include "driver.h"

#include <dlfcn.h>
#include <stdatomic.h>

#if defined(__x86_64__)
#define FIRST_GLIBC "GLIBC_2.2.5"
#elif defined(__aarch64__)
#define FIRST_GLIBC "GLIBC_2.17"
#endif

#define NAME(name, ...) [FUNCTION_##name] = #name,
static const char *const NAMES[] = {WRAPPED_CUDA(NAME) WRAPPED_PER_THREAD(NAME) CALLED_CUDA(NAME)
                                        WRAPPED_NVML(NAME) CALLED_NVML(NAME)};
static const char *const FILES[] = {[LIBRARY_CUDA] = "libcuda.so.1",
                                    [LIBRARY_NVML] = "libnvidia-ml.so.1"};

// Threads that race here write the same values. A lock could deadlock with the loader's.
static void *_Atomic functions[FUNCTION_COUNT];
static atomic_bool found[2];

UNSANITIZED lookup_function *true_dlsym(void) {
  static lookup_function *_Atomic known;
  if (!known) {
    known = (lookup_function *)dlvsym(RTLD_NEXT, "dlsym", FIRST_GLIBC);
  }
  return known;
}

enum library library_of(enum function function) {
  return NAMES[function][0] == 'n' ? LIBRARY_NVML : LIBRARY_CUDA;
}

// The handle is never closed, so that the addresses stay valid.
static bool open_library(enum library library, int flags) {
  void *handle = dlopen(FILES[library], RTLD_LAZY | flags);
  for (enum function function = 0; handle && function < FUNCTION_COUNT; function++) {
    if (library_of(function) == library) {
      functions[function] = true_dlsym()(handle, NAMES[function]);
    }
  }
  dlerror(); // What an older driver lacks is not the program's error.
  if (handle) {
    found[library] = true;
  }
  return handle;
}

bool library_find(enum library library) {
  return found[library] || open_library(library, RTLD_NOLOAD);
}

bool library_load(enum library library) {
  return found[library] || open_library(library, 0);
}

void *driver_function(enum function function) {
  if (library_load(library_of(function))) {
    return functions[function];
  }
  // With no driver, the name may be that of some other library's function.
  void *other = true_dlsym()(RTLD_NEXT, NAMES[function]);
  dlerror();
  return other;
}
