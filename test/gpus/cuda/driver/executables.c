// Running graphs. Their memory is taken at an upload or a launch, is shared by all of the process's
// graphs on the card, and stays reserved until it is trimmed.
#include "graphs.h"

struct CUgraphExec_st {
  struct object object;
  bool frees_on_launch;
  size_t count;
  struct CUgraphNode_st *nodes; // With those of child graphs.
};

static uint64_t reserved[MOST_CARDS], busy_until[MOST_CARDS];

#define EACH_NODE(node, executable) \
  for (CUgraphNode node = executable->nodes; node < executable->nodes + executable->count; node++)

static void copy_nodes(CUgraphExec executable, CUgraph graph) {
  for (CUgraphNode node = graph->first; node; node = node->next) {
    executable->nodes = realloc(executable->nodes, (executable->count + 1) * sizeof *node);
    executable->nodes[executable->count++] = *node;
    if (node->child) {
      copy_nodes(executable, node->child);
    }
  }
}

static void end_executable(void *ended) {
  free(((CUgraphExec)ended)->nodes);
}

static uint64_t unfreed_bytes(int card) {
  uint64_t bytes = 0;
  EACH (struct object *, block, GRAPH_BLOCK) {
    bytes += block->card == card ? block->bytes : 0;
  }
  return bytes;
}

static bool outlives_graph(CUgraphNode node) {
  return node->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC && !node->freed;
}

static CUresult upload(CUgraphExec executable) {
  REQUIRE(find(EXECUTABLE, (uint64_t)executable), INVALID_VALUE);
  uint64_t needed[MOST_CARDS] = {0};
  EACH_NODE (node, executable) {
    const struct object *from_last_launch =
        outlives_graph(node) ? find(GRAPH_BLOCK, node->allocation.dptr) : NULL;
    needed[node->card] += node->new_bytes - (from_last_launch ? from_last_launch->bytes : 0);
  }
  for (int card = 0; card < MOST_CARDS; card++) {
    uint64_t bytes = needed[card] ? round_up(needed[card] + unfreed_bytes(card), POOL_STEP) : 0;
    if (bytes > reserved[card]) {
      TRY(resize_memory(card, &reserved[card], bytes));
    }
  }
  return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph,
                                     unsigned long long flags) {
  ENTER;
  REQUIRE(executable && graph && !(flags & CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD), INVALID_VALUE);
  *executable =
      create(sizeof **executable, (struct object){.kind = EXECUTABLE, .end = end_executable});
  (*executable)->frees_on_launch = flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH;
  copy_nodes(*executable, graph);
  return CUDA_SUCCESS;
}

CUresult cuGraphInstantiate_v2(CUgraphExec *executable, CUgraph graph, CUgraphNode *bad_node,
                               char *log, size_t log_size) {
  if (bad_node) {
    *bad_node = NULL;
  }
  if (log && log_size) {
    *log = '\0';
  }
  return cuGraphInstantiateWithFlags(executable, graph, 0);
}

CUresult cuGraphInstantiate(CUgraphExec *executable, CUgraph graph, CUgraphNode *bad_node,
                            char *log, size_t log_size) {
  return cuGraphInstantiate_v2(executable, graph, bad_node, log, log_size);
}

static CUresult instantiate(CUgraphExec *executable, CUgraph graph,
                            CUDA_GRAPH_INSTANTIATE_PARAMS *parameters, CUstream stream) {
  cuuint64_t uploads = parameters->flags & CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD;
  parameters->result_out = CUDA_GRAPH_INSTANTIATE_ERROR;
  TRY(cuGraphInstantiateWithFlags(executable, graph, parameters->flags ^ uploads));
  CUresult result = uploads ? cuGraphUpload(*executable, stream) : CUDA_SUCCESS;
  if (result == CUDA_SUCCESS) {
    parameters->result_out = CUDA_GRAPH_INSTANTIATE_SUCCESS;
  } else {
    cuGraphExecDestroy(*executable);
  }
  return result;
}

CUresult cuGraphInstantiateWithParams(CUgraphExec *executable, CUgraph graph,
                                      CUDA_GRAPH_INSTANTIATE_PARAMS *parameters) {
  REQUIRE(parameters, INVALID_VALUE);
  return instantiate(executable, graph, parameters, parameters->hUploadStream);
}

CUresult cuGraphInstantiateWithParams_ptsz(CUgraphExec *executable, CUgraph graph,
                                           CUDA_GRAPH_INSTANTIATE_PARAMS *parameters) {
  REQUIRE(parameters, INVALID_VALUE);
  return instantiate(executable, graph, parameters, per_thread(parameters->hUploadStream));
}

CUresult cuGraphExecUpdate(CUgraphExec executable, CUgraph graph, CUgraphNode *bad_node,
                           CUgraphExecUpdateResult *outcome) {
  ENTER;
  REQUIRE(find(EXECUTABLE, (uint64_t)executable) && graph, INVALID_VALUE);
  struct CUgraphExec_st updated = {0};
  copy_nodes(&updated, graph);
  bool alike = updated.count == executable->count;
  for (size_t i = 0; alike && i < updated.count; i++) {
    alike = updated.nodes[i].type == executable->nodes[i].type;
  }
  free(alike ? executable->nodes : updated.nodes);
  executable->nodes = alike ? updated.nodes : executable->nodes;
  *bad_node = NULL;
  *outcome = alike ? CU_GRAPH_EXEC_UPDATE_SUCCESS : CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED;
  return alike ? CUDA_SUCCESS : CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
}

CUresult cuGraphExecUpdate_v2(CUgraphExec executable, CUgraph graph,
                              CUgraphExecUpdateResultInfo *outcome) {
  return cuGraphExecUpdate(executable, graph, &outcome->errorNode, &outcome->result);
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  ENTER;
  REQUIRE(find(EXECUTABLE, (uint64_t)executable), INVALID_VALUE);
  destroy(executable);
  return CUDA_SUCCESS;
}

CUresult cuGraphUpload(CUgraphExec executable, CUstream stream) {
  ENTER_STREAM(stream);
  REQUIRE(!stream->capture, STREAM_CAPTURE_UNSUPPORTED);
  return upload(executable);
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  ENTER_STREAM(stream);
  REQUIRE(!stream->capture, STREAM_CAPTURE_UNSUPPORTED);
  TRY(upload(executable));
  EACH_NODE (node, executable) {
    REQUIRE(!outlives_graph(node) || executable->frees_on_launch ||
                !find(GRAPH_BLOCK, node->allocation.dptr),
            INVALID_VALUE);
  }
  uint64_t nanoseconds = 0;
  EACH_NODE (node, executable) {
    CUdeviceptr address = node->allocation.dptr;
    nanoseconds += node->nanoseconds;
    if (outlives_graph(node) && !find(GRAPH_BLOCK, address)) {
      create(sizeof(struct object),
             (struct object){.kind = GRAPH_BLOCK,
                             .key = address,
                             .card = node->card,
                             .bytes = round_up(node->allocation.bytesize, PAGE)});
    } else if (node->type == CU_GRAPH_NODE_TYPE_MEM_FREE && !node->freed) {
      TRY(free_address(address));
    }
  }
  TRY(run_on(stream, nanoseconds));
  busy_until[stream->object.card] = stream->busy_until;
  return CUDA_SUCCESS;
}

CUresult cuGraphUpload_ptsz(CUgraphExec executable, CUstream stream) {
  return cuGraphUpload(executable, per_thread(stream));
}

CUresult cuGraphLaunch_ptsz(CUgraphExec executable, CUstream stream) {
  return cuGraphLaunch(executable, per_thread(stream));
}

CUresult cuDeviceGraphMemTrim(CUdevice device) {
  ENTER;
  int card;
  TRY(find_card(device, &card));
  bool running = machine_now() < busy_until[card];
  return running ? CUDA_SUCCESS
                 : resize_memory(card, &reserved[card], round_up(unfreed_bytes(card), POOL_STEP));
}

CUresult cuDeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
                                      void *value) {
  ENTER;
  int card;
  TRY(find_card(device, &card));
  REQUIRE(attribute == CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT, NOT_SUPPORTED);
  *(cuuint64_t *)value = reserved[card];
  return CUDA_SUCCESS;
}
