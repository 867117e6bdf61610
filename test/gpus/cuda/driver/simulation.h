// What the parts of the simulated libcuda.so.1 share. It keeps the books of memory and time as
// cuda.h describes them, but stores no data and runs no code.
#pragma once

// Declares every version of each function under the name by which the driver exports it.
#define __CUDA_API_VERSION_INTERNAL
#include <cuda.h>
#include <cudaTypedefs.h>
#include <pthread.h>
#include <stdlib.h>

#include "../try.h"
#include "machine.h"

#pragma GCC visibility push(hidden)

#define PAGE (2 * MIB)
#define POOL_STEP (32 * MIB)

enum kind {
  CONTEXT,
  STREAM,
  EVENT,
  MODULE,
  LINEAR,
  ARRAY,
  PHYSICAL,
  MAPPING,
  POOL,
  BLOCK,
  EXECUTABLE,
  GRAPH_BLOCK,
  KINDS
};

// The start of everything that a handle or an address stands for.
struct object {
  struct object *next;
  enum kind kind;
  uint64_t key;
  CUcontext context; // It ends with this, unless that is null.
  int card;          // In the machine's order, or HOST.
  uint64_t bytes;
  void (*end)(void *object);
};

enum { HOST = -1 };

struct CUctx_st {
  struct object object;
  CUdevice device;
  bool active, primary;
  unsigned references;
  size_t limits[CU_LIMIT_MALLOC_HEAP_SIZE + 1];
  uint64_t small_bytes, busy_until;
  CUstream legacy_stream;
};

struct CUstream_st {
  struct object object;
  uint64_t busy_until;
  bool blocking;
  pthread_t owner; // Of a per-thread stream.
  CUgraph capture;
  CUstreamCaptureMode capture_mode;
  pthread_t capturer;
  bool invalidated;
};

extern struct machine *simulated_machine;
extern struct object *objects[KINDS];

#define REQUIRE(condition, error) TRY((condition) ? CUDA_SUCCESS : CUDA_ERROR_##error)

// Begins a function of the API. One lock, held until it returns, guards everything.
#define ENTER                                                 \
  __attribute__((cleanup(leave))) CUresult entered = enter(); \
  TRY(entered)
#define ENTER_CONTEXT \
  ENTER;              \
  CUcontext context;  \
  TRY(current_context(&context))
#define ENTER_STREAM(stream) \
  ENTER;                     \
  TRY(resolve_stream(&stream))

#define EACH(type, each, kind) \
  for (type each = (type)objects[kind]; each; each = (type)((struct object *)each)->next)

static inline uint64_t round_up(uint64_t bytes, uint64_t unit) {
  return bytes > UINT64_MAX / 2 ? UINT64_MAX / 2 : (bytes + unit - 1) / unit * unit;
}

static inline CUstream per_thread(CUstream stream) {
  return stream ? stream : CU_STREAM_PER_THREAD;
}

// objects.c
CUresult enter(void);
void leave(const CUresult *entered);
void unlock_driver(void);
void lock_driver(void);
void *create(size_t size, struct object object); // A key of zero stands for the object's address.
void *find(enum kind kind, uint64_t key);
void destroy(void *object);
void destroy_all_in(CUcontext context);
CUresult take_memory(int card, uint64_t bytes);
void give_memory(int card, uint64_t bytes);
CUresult resize_memory(int card, uint64_t *held, uint64_t bytes);
CUdeviceptr new_address(uint64_t bytes);

// devices.c
bool initialized(void);
int cuda_version(void);
CUresult find_card(CUdevice device, int *card);
CUresult card_at(const CUmemLocation *location, int *card);
CUresult card_health(int card);

// contexts.c
CUresult current_context(CUcontext *context);

// streams.c
CUresult resolve_stream(CUstream *stream);
CUresult check_unsafe_call(void); // For calls that a capture in progress forbids.
CUresult run_on(CUstream stream, uint64_t nanoseconds);
CUresult await(uint64_t time, CUcontext context, CUstream stream);

// kernels.c
CUresult kernel_time(CUfunction kernel, void **arguments, uint64_t *nanoseconds);

// pools.c
void pools_synchronized(CUcontext context, CUstream stream);
void trim_pools(int card);

// linear.c
CUresult free_address(CUdeviceptr address);

// graphs.c
CUgraph new_graph(void);
void capture_kernel(CUgraph graph, uint64_t nanoseconds);
CUresult capture_allocation(CUgraph graph, const CUmemPoolProps *properties, size_t bytes,
                            CUdeviceptr *address);
CUresult capture_free(CUgraph graph, CUdeviceptr address);

// virtual.c
void unmap_array(const void *array);

#pragma GCC visibility pop

// cuda.h declares these only in programs that are compiled for per-thread streams.
#define PER_THREAD_VARIANT(name) __typeof__(name) name##_ptsz
PER_THREAD_VARIANT(cuEventRecord);
PER_THREAD_VARIANT(cuGraphInstantiateWithParams);
PER_THREAD_VARIANT(cuGraphLaunch);
PER_THREAD_VARIANT(cuGraphUpload);
PER_THREAD_VARIANT(cuLaunchCooperativeKernel);
PER_THREAD_VARIANT(cuLaunchKernel);
PER_THREAD_VARIANT(cuLaunchKernelEx);
PER_THREAD_VARIANT(cuMemAllocAsync);
PER_THREAD_VARIANT(cuMemAllocFromPoolAsync);
PER_THREAD_VARIANT(cuMemFreeAsync);
PER_THREAD_VARIANT(cuMemMapArrayAsync);
PER_THREAD_VARIANT(cuStreamSynchronize);
