// Each way to get memory of the current context's card, and a kernel that keeps the card busy.
// They use the driver API alone, and so serve on real cards too.
#pragma once

#include <cuda.h>
#include <stdint.h>

#define KIB (UINT64_C(1) << 10)
#define MIB (UINT64_C(1) << 20)
#define GIB (UINT64_C(1) << 30)

struct piece {
  uint64_t bytes;
  CUdeviceptr address;
  void *handle;
};

struct path {
  const char *name;
  CUresult (*allocate)(struct piece *piece); // It may round the bytes up.
  CUresult (*release)(struct piece *piece);  // The memory is then free for any use.
};

// Ends with one that has no name.
extern const struct path PATHS[];

// Null if there is none.
const struct path *path_named(const char *name);

// Loads a kernel whose one argument, a uint64_t, is the nanoseconds for which it runs.
CUresult load_spin(CUfunction *kernel);

CUresult spin(CUfunction kernel, uint64_t nanoseconds, CUstream stream);

// Writes it as NVML does, in 41 bytes.
CUresult read_uuid(CUdevice device, char *text);
