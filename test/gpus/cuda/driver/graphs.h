// A simulated graph is a chain: its nodes run in the order in which they were added.
#pragma once

#include "simulation.h"

struct CUgraphNode_st {
  CUgraphNode next;
  CUgraphNodeType type;
  uint64_t nanoseconds;
  CUDA_MEM_ALLOC_NODE_PARAMS allocation; // A free node has only its address.
  int card;
  bool freed;          // By a later node of this graph.
  uint64_t new_bytes;  // The addresses that it does not take over from an earlier allocation.
  uint64_t free_bytes; // Its addresses, while no later allocation has taken them over.
  CUgraph child;
};

struct CUgraph_st {
  CUgraphNode first, last;
};
