// The other tests call the wrappers by linking. These show that lookups lead to the same ones.
#include <dlfcn.h>

#include "card.h"

struct wrapped {
  const char *name, *base_name;
  void *linked;
  int version;
  cuuint64_t flags;
};

#define LEGACY(name, base, version) {#name, #base, name, version, CU_GET_PROC_ADDRESS_DEFAULT},
#define PER_THREAD(name, base, version) \
  {#name, #base, name, version, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM},
static const struct wrapped FUNCTIONS[] = {WRAPPED_CUDA(LEGACY) WRAPPED_PER_THREAD(PER_THREAD){0}};

static bool in_limiter(void *address) {
  Dl_info file;
  return dladdr(address, &file) && strstr(file.dli_fname, "libmerapi-limiter.so");
}

static void expect_wrapper(const struct wrapped *function, void *found) {
  if (found != function->linked || !in_limiter(found)) {
    FAIL("%s does not lead to its wrapper", function->name);
  }
}

static void *address_of(const char *name, int version, cuuint64_t flags) {
  void *found;
  OK(cuGetProcAddress_v2(name, &found, version, flags, NULL));
  return found;
}

TEST(SIMULATED, dlsym_finds_every_wrapper) {
  begin();
  void *handles[] = {dlopen("libcuda.so.1", RTLD_NOW), dlopen(NULL, RTLD_NOW), RTLD_DEFAULT,
                     RTLD_NEXT};
  for (const struct wrapped *function = FUNCTIONS; function->name; function++) {
    for (int i = 0; i < 4; i++) {
      expect_wrapper(function, dlsym(handles[i], function->name));
      CHECK(!dlerror());
    }
  }
  void *nvml = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  CHECK(dlsym(nvml, "nvmlDeviceGetMemoryInfo") == nvmlDeviceGetMemoryInfo);
  CHECK(dlsym(nvml, "nvmlDeviceGetMemoryInfo_v2") == nvmlDeviceGetMemoryInfo_v2);
  CHECK(!dlsym(nvml, "cuMemAlloc_v2") && dlerror());
  CHECK(!in_limiter(dlsym(handles[0], "cuInit")));
}

TEST(SIMULATED, cuGetProcAddress_finds_every_wrapper_by_version_and_flags) {
  begin();
  for (const struct wrapped *function = FUNCTIONS; function->name; function++) {
    void *found;
    OK(cuGetProcAddress(function->base_name, &found, function->version, function->flags));
    expect_wrapper(function, found);
    expect_wrapper(function, address_of(function->base_name, function->version, function->flags));
  }
}

// It needs the driver's library, but no card.
TEST(ANY_DRIVER, nothing_that_the_driver_offers_is_unwrapped) {
  shell("echo '" SOME_UUID " 0 0' >%s", in_folder("limits"));
  int newest;
  OK(cuDriverGetVersion(&newest));
  for (const struct wrapped *function = FUNCTIONS; function->name; function++) {
    for (int version = function->version; version <= newest; version += 10) {
      void *found = address_of(function->base_name, version, function->flags);
      if (found && !in_limiter(found)) {
        FAIL("%s of CUDA %d is not wrapped", function->base_name, version);
      }
    }
  }
}

TEST(SIMULATED, versions_between_and_failures_keep_their_meaning) {
  begin();
  CHECK(address_of("cuCtxCreate", 12040, 0) == cuCtxCreate_v3);
  CHECK(address_of("cuMemAlloc", 12040, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) ==
        cuMemAlloc_v2);
  CHECK(address_of("cuLaunchKernel", 6050, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) ==
        cuLaunchKernel);
  void *found;
  CUdriverProcAddressQueryResult status;
  OK(cuGetProcAddress_v2("cuMemAllocAsync", &found, 11000, 0, &status));
  CHECK(!found && status == CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
  OK(cuGetProcAddress_v2("cuNothing", &found, 12000, 0, &status));
  CHECK(!found && status == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  EQUAL(cuGetProcAddress_v2(NULL, NULL, 12000, 0, NULL), CUDA_ERROR_INVALID_VALUE);
}
