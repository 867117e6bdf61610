#include "paths.h"

#include <stdio.h>
#include <string.h>

#include "../try.h"

static size_t count_of(uint64_t bytes, uint64_t unit) {
  return bytes / unit + (bytes % unit != 0);
}

static CUmemLocation current_device(void) {
  CUmemLocation location = {.type = CU_MEM_LOCATION_TYPE_DEVICE};
  cuCtxGetDevice(&location.id);
  return location;
}

static CUmemPoolProps pool_properties(void) {
  return (CUmemPoolProps){.allocType = CU_MEM_ALLOCATION_TYPE_PINNED, .location = current_device()};
}

static CUresult allocate_plain(struct piece *piece) {
  return cuMemAlloc(&piece->address, piece->bytes);
}

// The rows are narrower than their pitch.
static CUresult allocate_pitched(struct piece *piece) {
  size_t pitch;
  return cuMemAllocPitch(&piece->address, &pitch, 64 * KIB - 100, count_of(piece->bytes, 64 * KIB),
                         4);
}

static CUresult allocate_managed(struct piece *piece) {
  return cuMemAllocManaged(&piece->address, piece->bytes, CU_MEM_ATTACH_GLOBAL);
}

static CUresult release_plain(struct piece *piece) {
  return cuMemFree(piece->address);
}

// The handle is released at once, and the mapping keeps the memory.
static CUresult allocate_virtual(struct piece *piece) {
  CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                    .location = current_device()};
  size_t page;
  TRY(cuMemGetAllocationGranularity(&page, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  piece->bytes = count_of(piece->bytes, page) * page;
  CUmemGenericAllocationHandle handle;
  TRY(cuMemCreate(&handle, piece->bytes, &properties, 0));
  TRY(cuMemAddressReserve(&piece->address, piece->bytes, 0, 0, 0));
  TRY(cuMemMap(piece->address, piece->bytes, 0, handle, 0));
  return cuMemRelease(handle);
}

static CUresult release_virtual(struct piece *piece) {
  TRY(cuMemUnmap(piece->address, piece->bytes));
  return cuMemAddressFree(piece->address, piece->bytes);
}

static CUresult allocate_async(struct piece *piece) {
  return cuMemAllocAsync(&piece->address, piece->bytes, NULL);
}

static CUresult release_async(struct piece *piece) {
  TRY(cuMemFreeAsync(piece->address, NULL));
  return cuStreamSynchronize(NULL);
}

static CUresult allocate_from_pool(struct piece *piece) {
  CUmemPoolProps properties = pool_properties();
  CUmemoryPool pool;
  TRY(cuMemPoolCreate(&pool, &properties));
  piece->handle = pool;
  CUresult result = cuMemAllocFromPoolAsync(&piece->address, piece->bytes, pool, NULL);
  if (result != CUDA_SUCCESS) {
    cuMemPoolDestroy(pool);
  }
  return result;
}

static CUresult release_with_pool(struct piece *piece) {
  TRY(release_async(piece));
  return cuMemPoolDestroy(piece->handle);
}

// Its rows are of 256 KiB.
static CUDA_ARRAY3D_DESCRIPTOR array_shape(uint64_t bytes) {
  return (CUDA_ARRAY3D_DESCRIPTOR){.Width = 16 * KIB,
                                   .Height = count_of(bytes, 256 * KIB),
                                   .Format = CU_AD_FORMAT_FLOAT,
                                   .NumChannels = 4};
}

static CUresult allocate_array(struct piece *piece) {
  CUDA_ARRAY3D_DESCRIPTOR shape = array_shape(piece->bytes);
  CUarray array = NULL;
  TRY(cuArray3DCreate(&array, &shape));
  piece->handle = array;
  return CUDA_SUCCESS;
}

static CUresult release_array(struct piece *piece) {
  return cuArrayDestroy(piece->handle);
}

// The second level is a quarter of the first.
static CUresult allocate_mipmapped(struct piece *piece) {
  CUDA_ARRAY3D_DESCRIPTOR shape = array_shape(count_of(piece->bytes, 5) * 4);
  CUmipmappedArray array = NULL;
  TRY(cuMipmappedArrayCreate(&array, &shape, 2));
  piece->handle = array;
  return CUDA_SUCCESS;
}

static CUresult release_mipmapped(struct piece *piece) {
  return cuMipmappedArrayDestroy(piece->handle);
}

static CUresult run_once(CUgraph graph) {
  CUgraphExec executable;
  TRY(cuGraphInstantiate(&executable, graph, 0));
  CUresult result = cuGraphLaunch(executable, NULL);
  TRY(cuStreamSynchronize(NULL));
  TRY(cuGraphExecDestroy(executable));
  TRY(cuGraphDestroy(graph));
  return result;
}

static CUresult allocate_in_graph(struct piece *piece) {
  CUDA_MEM_ALLOC_NODE_PARAMS allocation = {.poolProps = pool_properties(),
                                           .bytesize = piece->bytes};
  CUgraph graph;
  CUgraphNode node;
  TRY(cuGraphCreate(&graph, 0));
  TRY(cuGraphAddMemAllocNode(&node, graph, NULL, 0, &allocation));
  piece->address = allocation.dptr;
  return run_once(graph);
}

static CUresult allocate_in_capture(struct piece *piece) {
  CUgraph graph;
  TRY(cuStreamBeginCapture(CU_STREAM_PER_THREAD, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
  CUresult result = cuMemAllocAsync(&piece->address, piece->bytes, CU_STREAM_PER_THREAD);
  TRY(cuStreamEndCapture(CU_STREAM_PER_THREAD, &graph));
  TRY(result);
  return run_once(graph);
}

static CUresult release_from_graph(struct piece *piece) {
  TRY(release_async(piece));
  return cuDeviceGraphMemTrim(current_device().id);
}

const struct path PATHS[] = {
    {"plain", allocate_plain, release_plain},
    {"pitched", allocate_pitched, release_plain},
    {"managed", allocate_managed, release_plain},
    {"virtual", allocate_virtual, release_virtual},
    {"async", allocate_async, release_async},
    {"pool", allocate_from_pool, release_with_pool},
    {"array", allocate_array, release_array},
    {"mipmapped", allocate_mipmapped, release_mipmapped},
    {"graph", allocate_in_graph, release_from_graph},
    {"captured", allocate_in_capture, release_from_graph},
    {0},
};

const struct path *path_named(const char *name) {
  const struct path *path = PATHS;
  while (path->name && strcmp(path->name, name) != 0) {
    path++;
  }
  return path->name ? path : NULL;
}

static const char SPIN[] =
    ".version 6.3\n"
    ".target sm_50\n"
    ".address_size 64\n"
    ".visible .entry spin(.param .u64 nanoseconds) {\n"
    "  .reg .u64 %now, %end;\n"
    "  .reg .pred %early;\n"
    "  ld.param.u64 %end, [nanoseconds];\n"
    "  mov.u64 %now, %globaltimer;\n"
    "  add.u64 %end, %end, %now;\n"
    "AGAIN:\n"
    "  mov.u64 %now, %globaltimer;\n"
    "  setp.lt.u64 %early, %now, %end;\n"
    "  @%early bra AGAIN;\n"
    "  ret;\n"
    "}\n";

CUresult load_spin(CUfunction *kernel) {
  CUmodule module;
  TRY(cuModuleLoadData(&module, SPIN));
  return cuModuleGetFunction(kernel, module, "spin");
}

CUresult spin(CUfunction kernel, uint64_t nanoseconds, CUstream stream) {
  return cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, (void *[]){&nanoseconds}, NULL);
}

CUresult read_uuid(CUdevice device, char *text) {
  CUuuid uuid;
  TRY(cuDeviceGetUuid(&uuid, device));
  char name[128];
  TRY(cuDeviceGetName(name, sizeof name, device));
  text = stpcpy(text, strstr(name, " MIG ") ? "MIG" : "GPU");
  const char *byte = uuid.bytes;
  for (const int *group = (const int[]){4, 2, 2, 2, 6, 0}; *group; group++) {
    *text++ = '-';
    for (int i = 0; i < *group; i++) {
      text += sprintf(text, "%02hhx", *byte++);
    }
  }
  return CUDA_SUCCESS;
}
