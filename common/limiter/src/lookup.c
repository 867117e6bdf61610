// Gives the wrappers to programs that look functions up, by dlsym or cuGetProcAddress.
#include <dlfcn.h>
#include <string.h>

#include "cards.h"
#include "complain.h"

struct wrapper {
  const char *name;
  void *address;
  enum function function;
  const char *base_name; // This and the rest are what cuGetProcAddress knows it by.
  int version;
  cuuint64_t flags;
};

#define LEGACY(name, base, version) \
  {#name, limited_##name, FUNCTION_##name, #base, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM},
#define PER_THREAD(name, base, version)    \
  {#name, limited_##name, FUNCTION_##name, \
   #base, version,        CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM},
#define OF_NVML(name) {#name, limited_##name, FUNCTION_##name, "", 0, 0},
static const struct wrapper WRAPPERS[] = {WRAPPED_CUDA(LEGACY) WRAPPED_PER_THREAD(PER_THREAD)
                                              WRAPPED_NVML(OF_NVML)};
static const struct wrapper *const WRAPPERS_END = WRAPPERS + sizeof WRAPPERS / sizeof *WRAPPERS;

static bool in_one_file(void *address, void *other) {
  Dl_info first, second;
  return dladdr(address, &first) && dladdr(other, &second) && first.dli_fbase == second.dli_fbase;
}

// A library that was opened with RTLD_LOCAL sees its own dependencies, which we do not.
static void *find_from(void *caller, const char *name) {
  Dl_info file;
  void *handle = dladdr(caller, &file) ? dlopen(file.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  if (!handle) {
    return NULL;
  }
  void *found = true_dlsym()(handle, name);
  dlclose(handle);
  return found;
}

static bool would_find(void *target, void *handle, const char *name, void *caller) {
  void *found = true_dlsym()(handle, name);
  if (handle != RTLD_DEFAULT && handle != RTLD_NEXT) {
    return found == target;
  }
  if (!found) {
    found = find_from(caller, name);
  }
  // Another interposer finds itself first, and wants what lies behind it.
  return found == target || (handle == RTLD_NEXT && found && in_one_file(found, caller));
}

__attribute__((noinline)) static void *substitute(void *handle, const char *name, void *caller) {
  const struct wrapper *wrapper = WRAPPERS;
  while (wrapper < WRAPPERS_END && strcmp(wrapper->name, name) != 0) {
    wrapper++;
  }
  if (wrapper == WRAPPERS_END || !library_find(name[0] == 'n' ? LIBRARY_NVML : LIBRARY_CUDA)) {
    return NULL;
  }
  void *target = driver_function(wrapper->function);
  if (!target || !grants()->apply || in_one_file(target, caller) ||
      !would_find(target, handle, name, caller)) {
    return NULL;
  }
  dlerror(); // A lookup that succeeds leaves no error.
  return wrapper->address;
}

// Returned in two registers.
struct route {
  void *substitute;
  lookup_function *otherwise;
};

struct route route_dlsym(void *handle, const char *name, void *caller);

// Allocators and sanitizers come here while they start, so other names must touch nothing.
__attribute__((no_sanitize("address", "thread", "undefined"))) struct route route_dlsym(
    void *handle, const char *name, void *caller) {
  bool nvidias = (name[0] == 'c' && name[1] == 'u') || (name[0] == 'n' && name[1] == 'v');
  return (struct route){nvidias ? substitute(handle, name, caller) : NULL, true_dlsym()};
}

// Asks the driver which version it gave, rather than guessing from the caller's version and flags:
// a wrapper with another signature would crash.
static bool wraps(const struct wrapper *wrapper, void *given) {
  void *exported = driver_function(wrapper->function);
  void *offered = NULL;
  if (exported && exported != given) {
    CUDA(cuGetProcAddress, wrapper->base_name, &offered, wrapper->version, wrapper->flags);
  }
  return given == exported || given == offered || given == wrapper->address;
}

static CUresult wrap_result(CUresult result, const char *name, void **function, int version) {
  if (result != CUDA_SUCCESS || !limiting() || !*function) {
    return result;
  }
  bool wrapped_in_other_versions = false;
  for (const struct wrapper *wrapper = WRAPPERS; wrapper < WRAPPERS_END; wrapper++) {
    if (strcmp(wrapper->base_name, name) == 0) {
      wrapped_in_other_versions = true;
      if (wraps(wrapper, *function)) {
        *function = wrapper->address;
        return result;
      }
    }
  }
  if (wrapped_in_other_versions) {
    complain("%s of CUDA %d is newer than this limiter, which cannot count its calls", name,
             version);
  }
  return result;
}

WRAPPER(cuGetProcAddress, const char *name, void **function, int version, cuuint64_t flags) {
  return wrap_result(CUDA(cuGetProcAddress, name, function, version, flags), name, function,
                     version);
}

WRAPPER(cuGetProcAddress_v2, const char *name, void **function, int version, cuuint64_t flags,
        CUdriverProcAddressQueryResult *status) {
  CUresult result = CUDA(cuGetProcAddress_v2, name, function, version, flags, status);
  return wrap_result(result, name, function, version);
}
