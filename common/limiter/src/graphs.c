// Executable graphs. Whether their allocation nodes were added or captured, they are found when the
// graph is instantiated, and charged before it runs.
#include <stdatomic.h>
#include <stdlib.h>

#include "cards.h"
#include "graph_memory.h"
#include "locked.h"
#include "table.h"
#include "throttle.h"

struct executable {
  struct entry entry;
  struct footprint footprint;
  bool uploaded;
};

// Only those that allocate are kept.
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct table executables;
static atomic_bool any_allocates;

static void forget(CUgraphExec handle) {
  LOCKED(mutex);
  free(table_remove(&executables, (uint64_t)handle));
}

static CUresult remember(CUgraphExec handle, const struct footprint *footprint, bool uploaded) {
  forget(handle);
  if (!footprint->any) {
    return CUDA_SUCCESS;
  }
  struct executable *executable = malloc(sizeof *executable);
  if (!executable) {
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
  *executable = (struct executable){.footprint = *footprint, .uploaded = uploaded};
  LOCKED(mutex);
  table_put(&executables, (uint64_t)handle, &executable->entry);
  any_allocates = true;
  return CUDA_SUCCESS;
}

static bool recall(CUgraphExec handle, struct executable *copy) {
  LOCKED(mutex);
  const struct executable *executable = table_find(&executables, (uint64_t)handle);
  if (executable) {
    *copy = *executable;
  }
  return executable;
}

static CUresult destroy_unless(CUresult result, CUgraphExec *handle) {
  if (result != CUDA_SUCCESS) {
    CUDA(cuGraphExecDestroy, *handle);
    *handle = NULL;
  }
  return result;
}

#define RETURN_INSTANTIATED(...)        \
  PASS_UNLESS_LIMITING(__VA_ARGS__);    \
  struct footprint footprint;           \
  TRY(footprint_of(graph, &footprint)); \
  TRY(CUDA(__VA_ARGS__));               \
  return destroy_unless(remember(*handle, &footprint, false), handle)

WRAPPER(cuGraphInstantiate, CUgraphExec *handle, CUgraph graph, CUgraphNode *bad_node, char *log,
        size_t log_size) {
  RETURN_INSTANTIATED(cuGraphInstantiate, handle, graph, bad_node, log, log_size);
}

WRAPPER(cuGraphInstantiate_v2, CUgraphExec *handle, CUgraph graph, CUgraphNode *bad_node, char *log,
        size_t log_size) {
  RETURN_INSTANTIATED(cuGraphInstantiate_v2, handle, graph, bad_node, log, log_size);
}

WRAPPER(cuGraphInstantiateWithFlags, CUgraphExec *handle, CUgraph graph, unsigned long long flags) {
  RETURN_INSTANTIATED(cuGraphInstantiateWithFlags, handle, graph, flags);
}

static CUresult instantiate_and_upload(PFN_cuGraphInstantiateWithParams_v12000 instantiate,
                                       CUgraphExec *handle, CUgraph graph,
                                       CUDA_GRAPH_INSTANTIATE_PARAMS *parameters, CUstream stream) {
  struct footprint footprint;
  struct advance advance = {.footprint = &footprint, .stream = stream};
  parameters->result_out = CUDA_GRAPH_INSTANTIATE_ERROR;
  parameters->hErrNode_out = NULL;
  TRY(footprint_of(graph, &footprint));
  TRY(advance_take(&advance, false));
  CUresult instantiated =
      instantiate ? instantiate(handle, graph, parameters) : CUDA_ERROR_NOT_SUPPORTED;
  CUresult result = advance_settle(&advance, instantiated == CUDA_SUCCESS ? *handle : NULL);
  TRY(instantiated);
  if (result != CUDA_SUCCESS || (result = remember(*handle, &footprint, true)) != CUDA_SUCCESS) {
    parameters->result_out = CUDA_GRAPH_INSTANTIATE_ERROR;
  }
  return destroy_unless(result, handle);
}

static bool uploads(const CUDA_GRAPH_INSTANTIATE_PARAMS *parameters) {
  return limiting() && parameters && parameters->flags & CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD;
}

WRAPPER(cuGraphInstantiateWithParams, CUgraphExec *handle, CUgraph graph,
        CUDA_GRAPH_INSTANTIATE_PARAMS *parameters) {
  if (uploads(parameters)) {
    return instantiate_and_upload(driver_function(FUNCTION_cuGraphInstantiateWithParams), handle,
                                  graph, parameters, parameters->hUploadStream);
  }
  RETURN_INSTANTIATED(cuGraphInstantiateWithParams, handle, graph, parameters);
}

WRAPPER(cuGraphInstantiateWithParams_ptsz, CUgraphExec *handle, CUgraph graph,
        CUDA_GRAPH_INSTANTIATE_PARAMS *parameters) {
  if (uploads(parameters)) {
    return instantiate_and_upload(driver_function(FUNCTION_cuGraphInstantiateWithParams_ptsz),
                                  handle, graph, parameters, per_thread(parameters->hUploadStream));
  }
  RETURN_INSTANTIATED(cuGraphInstantiateWithParams_ptsz, handle, graph, parameters);
}

// An update keeps the graph's shape, so one that did not allocate still does not.
#define RETURN_UPDATED(...)                     \
  struct executable known;                      \
  if (!limiting() || !recall(handle, &known)) { \
    return CUDA(__VA_ARGS__);                   \
  }                                             \
  TRY(footprint_of(graph, &known.footprint));   \
  TRY(CUDA(__VA_ARGS__));                       \
  return remember(handle, &known.footprint, false)

WRAPPER(cuGraphExecUpdate, CUgraphExec handle, CUgraph graph, CUgraphNode *bad_node,
        CUgraphExecUpdateResult *outcome) {
  RETURN_UPDATED(cuGraphExecUpdate, handle, graph, bad_node, outcome);
}

WRAPPER(cuGraphExecUpdate_v2, CUgraphExec handle, CUgraph graph,
        CUgraphExecUpdateResultInfo *outcome) {
  RETURN_UPDATED(cuGraphExecUpdate_v2, handle, graph, outcome);
}

WRAPPER(cuGraphExecDestroy, CUgraphExec handle) {
  PASS_UNLESS_LIMITING(cuGraphExecDestroy, handle);
  forget(handle);
  return CUDA(cuGraphExecDestroy, handle);
}

static bool allocates(CUgraphExec handle, CUstream stream, struct executable *executable) {
  return any_allocates && limiting() && recall(handle, executable) && stream_runs(stream);
}

static CUresult upload(CUgraphExec handle, CUstream stream, const struct executable *executable) {
  struct advance advance = {.footprint = &executable->footprint, .stream = stream};
  TRY(advance_take(&advance, executable->uploaded));
  CUresult uploaded = CUDA(cuGraphUpload, handle, stream);
  TRY(advance_settle(&advance, uploaded == CUDA_SUCCESS ? handle : NULL));
  TRY(uploaded);
  LOCKED(mutex);
  struct executable *kept = table_find(&executables, (uint64_t)handle);
  if (kept) {
    kept->uploaded = true;
  }
  return CUDA_SUCCESS;
}

WRAPPER(cuGraphUpload, CUgraphExec handle, CUstream stream) {
  struct executable executable;
  return allocates(handle, stream, &executable) ? upload(handle, stream, &executable)
                                                : CUDA(cuGraphUpload, handle, stream);
}

WRAPPER(cuGraphUpload_ptsz, CUgraphExec handle, CUstream stream) {
  struct executable executable;
  return allocates(handle, per_thread(stream), &executable)
             ? upload(handle, per_thread(stream), &executable)
             : CUDA(cuGraphUpload_ptsz, handle, stream);
}

// A launch cannot be taken back, but an upload can, and it maps the same memory.
static CUresult upload_and_launch(CUgraphExec handle, CUstream stream,
                                  const struct executable *executable) {
  TRY(upload(handle, stream, executable));
  CUresult result = THROTTLED(stream, CUDA(cuGraphLaunch, handle, stream));
  graph_memory_recount();
  return result;
}

WRAPPER(cuGraphLaunch, CUgraphExec handle, CUstream stream) {
  struct executable executable;
  if (allocates(handle, stream, &executable)) {
    return upload_and_launch(handle, stream, &executable);
  }
  return THROTTLED(stream, CUDA(cuGraphLaunch, handle, stream));
}

WRAPPER(cuGraphLaunch_ptsz, CUgraphExec handle, CUstream stream) {
  struct executable executable;
  if (allocates(handle, per_thread(stream), &executable)) {
    return upload_and_launch(handle, per_thread(stream), &executable);
  }
  return THROTTLED(per_thread(stream), CUDA(cuGraphLaunch_ptsz, handle, stream));
}
