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

static bool is_substituted(const struct wrapper *wrapper, void *handle, void *caller) {
  if (!library_find(library_of(wrapper->function))) {
    return false;
  }
  void *target = driver_function(wrapper->function);
  return target && grants()->apply && !in_one_file(target, caller) &&
         would_find(target, handle, wrapper->name, caller);
}

// The variable keeps the call from becoming a jump, so that the search starts behind the limiter.
static void *look_past_wrappers(void *handle, const char *name) {
  void *volatile found = true_dlsym()(handle, name);
  return found;
}

// Returned in two registers.
struct route {
  void *substitute;
  lookup_function *otherwise;
};

__attribute__((noinline)) static struct route route_nvidias(void *handle, const char *name,
                                                            void *caller) {
  const struct wrapper *wrapper = WRAPPERS;
  while (wrapper < WRAPPERS_END && strcmp(wrapper->name, name) != 0) {
    wrapper++;
  }
  if (wrapper == WRAPPERS_END) {
    return (struct route){.otherwise = true_dlsym()};
  }
  if (is_substituted(wrapper, handle, caller)) {
    dlerror(); // A lookup that succeeds leaves no error.
    return (struct route){.substitute = wrapper->address};
  }
  // Older glibc shows RTLD_NEXT even a version that is not the default.
  bool only_ours =
      handle == RTLD_NEXT && !true_dlsym()(RTLD_DEFAULT, name) && !find_from(caller, name);
  return (struct route){.otherwise = only_ours ? look_past_wrappers : true_dlsym()};
}

struct route route_dlsym(void *handle, const char *name, void *caller);

// Allocators and sanitizers come here while they start, so other names must touch nothing.
UNSANITIZED struct route route_dlsym(void *handle, const char *name, void *caller) {
  if ((name[0] == 'c' && name[1] == 'u') || (name[0] == 'n' && name[1] == 'v')) {
    return route_nvidias(handle, name, caller);
  }
  return (struct route){.otherwise = true_dlsym()};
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
