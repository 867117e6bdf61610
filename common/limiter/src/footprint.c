#include "footprint.h"

#include <stdlib.h>

#include "cards.h"

struct span {
  int card;
  uint64_t start, end;
};

struct spans {
  struct span *items;
  size_t count;
};

static CUresult add_graph(CUgraph graph, struct spans *spans);

static CUresult add_allocation(CUgraphNode node, struct spans *spans) {
  CUDA_MEM_ALLOC_NODE_PARAMS allocation;
  TRY(CUDA(cuGraphMemAllocNodeGetParams, node, &allocation));
  if (allocation.poolProps.location.type != CU_MEM_LOCATION_TYPE_DEVICE) {
    return CUDA_SUCCESS;
  }
  int card;
  TRY(card_of_device(allocation.poolProps.location.id, &card));
  struct span *items = realloc(spans->items, (spans->count + 1) * sizeof *items);
  if (!items) {
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
  spans->items = items;
  items[spans->count++] =
      (struct span){card, allocation.dptr, allocation.dptr + allocation.bytesize};
  return CUDA_SUCCESS;
}

static CUresult add_node(CUgraphNode node, struct spans *spans) {
  CUgraphNodeType type;
  TRY(CUDA(cuGraphNodeGetType, node, &type));
  if (type == CU_GRAPH_NODE_TYPE_GRAPH) {
    CUgraph child;
    TRY(CUDA(cuGraphChildGraphNodeGetGraph, node, &child));
    return add_graph(child, spans);
  }
  return type == CU_GRAPH_NODE_TYPE_MEM_ALLOC ? add_allocation(node, spans) : CUDA_SUCCESS;
}

static CUresult add_graph(CUgraph graph, struct spans *spans) {
  size_t count = 0;
  TRY(CUDA(cuGraphGetNodes, graph, NULL, &count));
  if (count == 0) {
    return CUDA_SUCCESS;
  }
  CUgraphNode *nodes = calloc(count, sizeof *nodes);
  CUresult result = nodes ? CUDA(cuGraphGetNodes, graph, nodes, &count) : CUDA_ERROR_OUT_OF_MEMORY;
  for (size_t i = 0; result == CUDA_SUCCESS && i < count; i++) {
    result = add_node(nodes[i], spans);
  }
  free(nodes);
  return result;
}

static int by_start(const void *first, const void *second) {
  const struct span *one = first, *other = second;
  return (one->start > other->start) - (one->start < other->start);
}

// The driver gives the same addresses to allocations that do not live at the same time, so what the
// graph needs is the addresses that it covers, and not the sum of its allocations.
CUresult footprint_of(CUgraph graph, struct footprint *footprint) {
  struct spans spans = {0};
  CUresult result = add_graph(graph, &spans);
  *footprint = (struct footprint){.any = spans.count > 0};
  if (footprint->any) {
    qsort(spans.items, spans.count, sizeof *spans.items, by_start);
  }
  uint64_t covered = 0;
  for (size_t i = 0; i < spans.count; i++) {
    const struct span *span = &spans.items[i];
    if (span->end > covered) {
      footprint->bytes[span->card] += span->end - (span->start > covered ? span->start : covered);
      covered = span->end;
    }
  }
  free(spans.items);
  return result;
}
