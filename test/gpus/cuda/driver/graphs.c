// Building graphs.
#include "graphs.h"

CUgraph new_graph(void) {
  return calloc(1, sizeof(struct CUgraph_st));
}

static CUgraphNode add(CUgraph graph, struct CUgraphNode_st contents) {
  CUgraphNode node = malloc(sizeof *node);
  *node = contents;
  *(graph->last ? &graph->last->next : &graph->first) = node;
  return graph->last = node;
}

void capture_kernel(CUgraph graph, uint64_t nanoseconds) {
  add(graph,
      (struct CUgraphNode_st){.type = CU_GRAPH_NODE_TYPE_KERNEL, .nanoseconds = nanoseconds});
}

// It takes only addresses, and those of an allocation that the graph has freed if they suffice.
CUresult capture_allocation(CUgraph graph, const CUmemPoolProps *properties, size_t bytes,
                            CUdeviceptr *address) {
  struct CUgraphNode_st node = {.type = CU_GRAPH_NODE_TYPE_MEM_ALLOC};
  TRY(card_at(&properties->location, &node.card));
  REQUIRE(bytes && node.card != HOST, INVALID_VALUE);
  CUgraphNode earlier = graph->first;
  while (earlier && (earlier->free_bytes < bytes || earlier->card != node.card)) {
    earlier = earlier->next;
  }
  if (earlier) {
    earlier->free_bytes = 0;
  }
  node.new_bytes = earlier ? 0 : round_up(bytes, PAGE);
  *address = earlier ? earlier->allocation.dptr : new_address(bytes);
  node.allocation =
      (CUDA_MEM_ALLOC_NODE_PARAMS){.poolProps = *properties, .bytesize = bytes, .dptr = *address};
  add(graph, node);
  return CUDA_SUCCESS;
}

CUresult capture_free(CUgraph graph, CUdeviceptr address) {
  REQUIRE(address && !find(LINEAR, address) && !find(BLOCK, address), INVALID_VALUE);
  bool own = false;
  for (CUgraphNode node = graph->first; node; node = node->next) {
    if (node->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC && node->allocation.dptr == address &&
        !node->freed) {
      own = node->freed = true;
      node->free_bytes = round_up(node->allocation.bytesize, PAGE);
    }
  }
  add(graph, (struct CUgraphNode_st){
                 .type = CU_GRAPH_NODE_TYPE_MEM_FREE, .allocation.dptr = address, .freed = own});
  return CUDA_SUCCESS;
}

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
  REQUIRE(graph && !flags, INVALID_VALUE);
  *graph = new_graph();
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
  REQUIRE(graph, INVALID_VALUE);
  for (CUgraphNode node = graph->first, next; node; node = next) {
    next = node->next;
    if (node->child) {
      cuGraphDestroy(node->child);
    }
    free(node);
  }
  free(graph);
  return CUDA_SUCCESS;
}

static CUresult add_by_type(CUgraph graph, CUgraphNodeParams *parameters) {
  uint64_t nanoseconds;
  switch (parameters->type) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
      TRY(kernel_time(parameters->kernel.func, parameters->kernel.kernelParams, &nanoseconds));
      capture_kernel(graph, nanoseconds);
      return CUDA_SUCCESS;
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
      return capture_allocation(graph, &parameters->alloc.poolProps, parameters->alloc.bytesize,
                                &parameters->alloc.dptr);
    case CU_GRAPH_NODE_TYPE_MEM_FREE:
      return capture_free(graph, parameters->free.dptr);
    case CU_GRAPH_NODE_TYPE_GRAPH:
      REQUIRE(parameters->graph.ownership == CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE, NOT_SUPPORTED);
      add(graph,
          (struct CUgraphNode_st){.type = parameters->type, .child = parameters->graph.graph});
      return CUDA_SUCCESS;
    default:
      return CUDA_ERROR_NOT_SUPPORTED;
  }
}

CUresult cuGraphAddNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                        size_t count, CUgraphNodeParams *parameters) {
  ENTER;
  REQUIRE(node && graph && parameters && (dependencies || !count), INVALID_VALUE);
  TRY(add_by_type(graph, parameters));
  *node = graph->last;
  return CUDA_SUCCESS;
}

CUresult cuGraphAddMemAllocNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                size_t count, CUDA_MEM_ALLOC_NODE_PARAMS *allocation) {
  REQUIRE(allocation, INVALID_VALUE);
  CUgraphNodeParams parameters = {
      .type = CU_GRAPH_NODE_TYPE_MEM_ALLOC,
      .alloc = {.poolProps = allocation->poolProps, .bytesize = allocation->bytesize}};
  TRY(cuGraphAddNode(node, graph, dependencies, count, &parameters));
  allocation->dptr = parameters.alloc.dptr;
  return CUDA_SUCCESS;
}

CUresult cuGraphAddMemFreeNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                               size_t count, CUdeviceptr address) {
  CUgraphNodeParams parameters = {.type = CU_GRAPH_NODE_TYPE_MEM_FREE, .free.dptr = address};
  return cuGraphAddNode(node, graph, dependencies, count, &parameters);
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) {
  REQUIRE(graph && count, INVALID_VALUE);
  size_t found = 0;
  for (CUgraphNode node = graph->first; node && (!nodes || found < *count); node = node->next) {
    if (nodes) {
      nodes[found] = node;
    }
    found++;
  }
  *count = found;
  return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type) {
  REQUIRE(node && type, INVALID_VALUE);
  *type = node->type;
  return CUDA_SUCCESS;
}

CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS *allocation) {
  REQUIRE(node && node->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC, INVALID_VALUE);
  *allocation = node->allocation;
  return CUDA_SUCCESS;
}

CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph *child) {
  REQUIRE(node && node->child, INVALID_VALUE);
  *child = node->child;
  return CUDA_SUCCESS;
}
