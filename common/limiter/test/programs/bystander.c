// A program that is not linked with the driver. Its argument chooses what it checks.
#include <assert.h>
#include <cuda.h>
#include <cudaTypedefs.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <gnu/libc-version.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "neighbour.h"

#pragma weak cuInit
#pragma weak cuMemAlloc_v2

#ifdef UNDER_QEMU
enum { THREADS = 2 }; // One is the emulator's own.
#else
enum { THREADS = 1 };
#endif

static bool lies_in(void *address, const char *file_name) {
  Dl_info file;
  return address && dladdr(address, &file) && strstr(file.dli_fname, file_name);
}

static bool is_missing(void *handle, const char *name) {
  if (dlsym(handle, name)) {
    return false;
  }
  const char *error = dlerror();
  if (handle == RTLD_NEXT && strcmp(gnu_get_libc_version(), "2.17") == 0) {
    return !error; // It sets none there, with or without the limiter.
  }
  return error && strstr(error, name) && !dlerror() &&
         (handle == RTLD_NEXT || !strstr(error, "libmerapi"));
}

static int count_in(const char *path) {
  int count = 0;
  DIR *folder = opendir(path);
  for (struct dirent *entry; (entry = readdir(folder));) {
    count += entry->d_name[0] != '.';
  }
  closedir(folder);
  return count;
}

static void ordinary(void) {
  int files = count_in("/proc/self/fd");
  assert(!dlerror());
  errno = EDOM;
  assert(lies_in(dlsym(RTLD_NEXT, "look_up"), "libfirst.so") && errno == EDOM);
  assert(lies_in(look_up(RTLD_NEXT, "look_up"), "libsecond.so"));
  assert(lies_in(look_up(RTLD_DEFAULT, "look_up"), "libfirst.so"));
  assert(is_missing(RTLD_DEFAULT, "nothing") && is_missing(RTLD_NEXT, "curl_nothing"));
  assert(!dlsym(RTLD_DEFAULT, "nothing") && dlsym(RTLD_DEFAULT, "puts") && !dlerror());

  look_up_function *in_local = dlsym(dlopen("liblocal.so", RTLD_NOW | RTLD_LOCAL), "look_up");
  assert(lies_in(in_local(RTLD_DEFAULT, "only_local"), "liblocal.so"));
  assert(is_missing(RTLD_DEFAULT, "only_local"));
  assert(count_in("/proc/self/task") == THREADS && count_in("/proc/self/fd") == files);
  assert(!dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD));
}

static void fork_and_wait(int unused) {
  (void)unused;
  pid_t child = fork();
  if (child == 0) {
    _exit(0);
  }
  assert(waitpid(child, NULL, 0) == child);
}

// A program with one thread may fork in a signal handler, even one that interrupts a fork.
static void forks(void) {
  signal(SIGALRM, fork_and_wait);
  for (unsigned delay = 5; delay < 200; delay += 5) {
    ualarm(delay, 0);
    fork_and_wait(0);
  }
}

static void search(void) {
  void *handles[] = {RTLD_DEFAULT, RTLD_NEXT, dlopen(NULL, RTLD_NOW)};
  for (int i = 0; i < 3; i++) {
    assert(is_missing(handles[i], "cuMemAlloc_v2") && is_missing(handles[i], "cuGetProcAddress"));
    assert(is_missing(handles[i], "nvmlDeviceGetMemoryInfo"));
  }
  assert(!dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD));
  // A weak reference does find a wrapper, which must then fail as a call may.
  assert(!cuInit && cuMemAlloc_v2(&(CUdeviceptr){0}, 1) != CUDA_SUCCESS);
}

static void plugin(void) {
  look_up_function *in_plugin = dlsym(dlopen("libplugin.so", RTLD_NOW | RTLD_LOCAL), "look_up");
  assert(lies_in(in_plugin(RTLD_DEFAULT, "cuMemAlloc_v2"), "libmerapi"));
  assert(lies_in(in_plugin(RTLD_NEXT, "cuMemAlloc_v2"), "libmerapi"));
  assert(is_missing(RTLD_DEFAULT, "cuMemAlloc_v2"));
  // As a tracer does, it has a function of the driver's name, and looks for the one behind it.
  assert(lies_in(in_plugin(RTLD_DEFAULT, "cuMemFree_v2"), "libplugin.so"));
  assert(lies_in(in_plugin(RTLD_NEXT, "cuMemFree_v2"), "libmerapi"));
}

static PFN_cuGetProcAddress_v12000 get_address;

static void *address_of(const char *name, int version) {
  void *found;
  assert(get_address(name, &found, version, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, NULL) ==
         CUDA_SUCCESS);
  return found;
}

#define DRIVER(name, version) ((PFN_##name##_v##version)address_of(#name, 12000))

// What the CUDA runtime does.
static void runtime(void) {
  get_address = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetProcAddress_v2");
  get_address = address_of("cuGetProcAddress", 12000);
  CUcontext context;
  CUmodule module;
  CUfunction kernel;
  size_t total;
  assert(!DRIVER(cuInit, 2000)(0) && !DRIVER(cuDevicePrimaryCtxRetain, 7000)(&context, 0));
  assert(!DRIVER(cuCtxSetCurrent, 4000)(context) && !DRIVER(cuDeviceTotalMem, 3020)(&total, 0));
  assert(!DRIVER(cuModuleLoadData, 2000)(&module, ".version 6.3 .entry work()"));
  assert(!DRIVER(cuModuleGetFunction, 2000)(&kernel, module, "work"));
  assert(lies_in(DRIVER(cuLaunchKernel, 4000), "libmerapi"));
  assert(!DRIVER(cuLaunchKernel, 4000)(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
  assert(DRIVER(cuMemAlloc, 3020)(&(CUdeviceptr){0}, total) == CUDA_ERROR_OUT_OF_MEMORY);
  printf("total %zu, launched, refused\n", total);
}

static void other_driver(void) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  assert(is_missing(driver, "cuMemAllocAsync"));
  get_address = dlsym(driver, "cuGetProcAddress_v2");
  assert(lies_in(address_of("cuMemAlloc", 12000), "libmerapi"));
  assert(lies_in(address_of("cuMemAlloc", 99000), "libcuda.so.1") && !dlerror());
}

int main(int count, char **words) {
  static const struct {
    const char *name;
    void (*run)(void);
  } CHECKS[] = {{"ordinary", ordinary}, {"forks", forks},     {"search", search},
                {"plugin", plugin},     {"runtime", runtime}, {"other-driver", other_driver}};
  for (size_t i = 0; count == 2 && i < sizeof CHECKS / sizeof *CHECKS; i++) {
    if (strcmp(words[1], CHECKS[i].name) == 0) {
      CHECKS[i].run();
      return puts("fine") < 0;
    }
  }
  return 2;
}
