// cuda-probe: a small CUDA program that tells what it may do with a card.
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <nvml.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "paths.h"

enum { FAILED = 1, MISUSED = 2, REFUSED = 3 };

static CUdevice device;

static _Noreturn __attribute__((format(printf, 2, 3))) void quit(int status, const char *format,
                                                                 ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("cuda-probe: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(status);
}

static const char *name_of(CUresult result) {
  const char *name;
  return cuGetErrorName(result, &name) == CUDA_SUCCESS ? name : "an unknown error";
}

static void check(CUresult result, const char *action) {
  if (result != CUDA_SUCCESS) {
    quit(result == CUDA_ERROR_OUT_OF_MEMORY ? REFUSED : FAILED, "cannot %s: %s", action,
         name_of(result));
  }
}

static uint64_t read_size(const char *word) {
  static const char *const UNITS[] = {"", "KiB", "MiB", "GiB"};
  char *unit;
  errno = 0;
  uint64_t number = strtoull(word, &unit, 10);
  for (int i = 0; i < 4 && isdigit((unsigned char)*word) && !errno; i++) {
    if (strcmp(unit, UNITS[i]) == 0 && number <= UINT64_MAX >> 10 * i) {
      return number << 10 * i;
    }
  }
  quit(MISUSED, "'%s' is not a size, such as 4096 or 4GiB", word);
}

static int read_number(const char *word) {
  if (!*word || word[strspn(word, "0123456789")] || strlen(word) > 9) {
    quit(MISUSED, "'%s' is not a whole number", word);
  }
  return atoi(word);
}

static void open_device(void) {
  CUcontext context;
  check(cuInit(0), "start CUDA");
  check(cuDevicePrimaryCtxRetain(&context, device), "make a context");
  check(cuCtxSetCurrent(context), "use the context");
}

#define FROM(library, function) ((__typeof__(function) *)dlsym(library, #function))

static void print_nvml_size(const char *uuid) {
  void *nvml = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  nvmlDevice_t card;
  nvmlMemory_t memory;
  if (nvml && FROM(nvml, nvmlInit_v2)() == NVML_SUCCESS &&
      FROM(nvml, nvmlDeviceGetHandleByUUID)(uuid, &card) == NVML_SUCCESS &&
      FROM(nvml, nvmlDeviceGetMemoryInfo)(card, &memory) == NVML_SUCCESS) {
    printf(" nvml_total=%llu nvml_used=%llu\n", memory.total, memory.used);
  } else {
    puts(" nvml=unavailable");
  }
}

static int size(char **words) {
  (void)words;
  int count;
  check(cuInit(0), "start CUDA");
  check(cuDeviceGetCount(&count), "count the cards");
  for (device = 0; device < count; device++) {
    char uuid[NVML_DEVICE_UUID_V2_BUFFER_SIZE];
    size_t total, free_bytes, contexts_total;
    open_device();
    check(read_uuid(device, uuid), "read the UUID");
    check(cuDeviceTotalMem(&total, device), "read the size");
    check(cuMemGetInfo(&free_bytes, &contexts_total), "read the free memory");
    printf("card %d uuid=%s cuda_total=%zu cuda_free=%zu", device, uuid, total, free_bytes);
    print_nvml_size(uuid);
  }
  return 0;
}

static int allocate(char **words) {
  const struct path *path = path_named(words[0]);
  if (!path) {
    quit(MISUSED, "there is no path '%s'. See --help", words[0]);
  }
  uint64_t wanted = read_size(words[1]), step = words[2] ? read_size(words[2]) : wanted, done = 0;
  if (!wanted || !step) {
    quit(MISUSED, "a size must be above 0");
  }
  open_device();
  while (done < wanted) {
    struct piece piece = {.bytes = wanted - done < step ? wanted - done : step};
    CUresult result = path->allocate(&piece);
    if (result != CUDA_SUCCESS) {
      printf("refused after %" PRIu64 " bytes by %s: %s\n", done, path->name, name_of(result));
      return result == CUDA_ERROR_OUT_OF_MEMORY ? REFUSED : FAILED;
    }
    done += piece.bytes;
  }
  printf("allocated %" PRIu64 " bytes by %s\n", done, path->name);
  return 0;
}

static int fill(char **words) {
  (void)words;
  size_t free_bytes, total;
  CUdeviceptr address;
  open_device();
  for (uint64_t step = 256 * GIB; step >= 512; step /= 2) {
    do {
      check(cuMemGetInfo(&free_bytes, &total), "read the free memory");
    } while (free_bytes >= step && cuMemAlloc(&address, step) == CUDA_SUCCESS);
  }
  printf("filled total=%zu used=%zu\n", total, total - free_bytes);
  CUresult result = cuMemAlloc(&address, 1);
  if (result != CUDA_ERROR_OUT_OF_MEMORY) {
    quit(FAILED, "the next byte gave %s", name_of(result));
  }
  puts("refused the next byte");
  return 0;
}

static double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int hold(char **words) {
  uint64_t bytes = read_size(words[0]), launches = 0;
  int seconds = words[1] ? read_number(words[1]) : INT32_MAX;
  CUdeviceptr address;
  CUfunction kernel;
  open_device();
  check(bytes ? cuMemAlloc(&address, bytes) : CUDA_SUCCESS, "allocate");
  check(load_spin(&kernel), "load the kernel");
  double start = seconds_now();
  for (int second = 0; second <= seconds; second++) {
    for (; seconds_now() < start + second; launches++) {
      check(spin(kernel, 10 * 1000 * 1000, NULL), "launch");
      check(cuStreamSynchronize(NULL), "wait for the kernel");
    }
    printf("holding %" PRIu64 " bytes, launches=%" PRIu64 "\n", bytes, launches);
  }
  return 0;
}

static const struct verb {
  const char *name, *arguments, *effect;
  int least, most;
  int (*run)(char **words);
} VERBS[] = {
    {"size", "", "Prints each card's size, by CUDA and by NVML", 0, 0, size},
    {"allocate", "PATH SIZE [STEP]", "Allocates SIZE, in pieces of STEP", 2, 3, allocate},
    {"fill", "", "Takes all free memory, then asks for one more byte", 0, 0, fill},
    {"hold", "SIZE [SECONDS]", "Holds SIZE and launches kernels of 10 ms", 1, 2, hold},
    {0},
};

static void print_usage(FILE *out) {
  fputs("Usage: cuda-probe [--device N] VERB ...\n\n", out);
  for (const struct verb *verb = VERBS; verb->name; verb++) {
    fprintf(out, "  %-10s%-18s%s\n", verb->name, verb->arguments, verb->effect);
  }
  fputs(
      "\nA size is in bytes, KiB, MiB or GiB. The exit status is 3 if memory was refused.\nPaths:",
      out);
  for (const struct path *path = PATHS; path->name; path++) {
    fprintf(out, " %s", path->name);
  }
  fputc('\n', out);
}

// A container's first process ignores the signals that it has no handler for.
static void stop(int signal_number) {
  _exit(128 + signal_number);
}

int main(int count, char **words) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  signal(SIGTERM, stop);
  if (count > 2 && strcmp(words[1], "--device") == 0) {
    device = read_number(words[2]);
    count -= 2;
    words += 2;
  }
  if (count < 2 || strcmp(words[1], "--help") == 0) {
    print_usage(count < 2 ? stderr : stdout);
    return count < 2 ? MISUSED : 0;
  }
  const struct verb *verb = VERBS;
  while (verb->name && strcmp(verb->name, words[1]) != 0) {
    verb++;
  }
  if (!verb->name) {
    quit(MISUSED, "there is no verb '%s'. See --help", words[1]);
  }
  if (count - 2 < verb->least || count - 2 > verb->most) {
    quit(MISUSED, "usage: cuda-probe %s %s", verb->name, verb->arguments);
  }
  return verb->run(words + 2);
}
