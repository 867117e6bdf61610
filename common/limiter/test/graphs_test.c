#include "card.h"

// Captures a graph that allocates the bytes and frees them again, several times over.
static CUgraph scratch_graph(uint64_t bytes, int times) {
  CUstream stream = new_stream();
  CUgraph graph;
  OK(cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  while (times--) {
    CUdeviceptr address;
    OK(cuMemAllocAsync(&address, bytes, stream));
    OK(cuMemFreeAsync(address, stream));
  }
  OK(cuStreamEndCapture(stream, &graph));
  return graph;
}

static CUgraph keeping_graph(uint64_t bytes) {
  CUgraph graph;
  OK(cuGraphCreate(&graph, 0));
  CUDA_MEM_ALLOC_NODE_PARAMS allocation = {.poolProps = pool_on(0), .bytesize = bytes};
  OK(cuGraphAddMemAllocNode(&(CUgraphNode){0}, graph, NULL, 0, &allocation));
  return graph;
}

static CUgraphExec instantiated(CUgraph graph, unsigned flags) {
  CUgraphExec executable;
  OK(cuGraphInstantiateWithFlags(&executable, graph, flags));
  return executable;
}

TEST(ANY_DRIVER, a_graph_is_charged_from_its_launch_until_the_trim) {
  uint64_t overhead = CAP - begin();
  CUgraphExec executable = instantiated(scratch_graph(GIB, 1), 0);
  EQUAL(used_by_nvml(0), overhead);
  OK(cuGraphLaunch(executable, NULL));
  OK(cuCtxSynchronize());
  OK(cuGraphExecDestroy(executable));
  EQUAL(used_by_nvml(0), overhead + GIB);
  OK(cuDeviceGraphMemTrim(0));
  EQUAL(used_by_nvml(0), overhead);
}

TEST(ANY_DRIVER, memory_that_graphs_use_in_turn_counts_once) {
  begin();
  CUgraphExec first = instantiated(scratch_graph(3 * GIB, 4), 0);
  CUgraphExec second = instantiated(scratch_graph(3 * GIB, 1), 0);
  for (int round = 0; round < 3; round++) {
    OK(cuGraphLaunch(first, NULL));
    OK(cuGraphLaunch(second, NULL));
  }
  OK(cuCtxSynchronize());
  allocated(3 * GIB);
  REFUSED(cuGraphLaunch(first, NULL));
}

TEST(ANY_DRIVER, a_graph_that_frees_on_launch_needs_its_memory_once) {
  begin();
  CUgraphExec executable =
      instantiated(keeping_graph(3 * GIB), CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH);
  for (int round = 0; round < 3; round++) {
    OK(cuGraphLaunch_ptsz(executable, NULL));
  }
}

TEST(ANY_DRIVER, a_graph_whose_memory_another_has_kept_is_refused) {
  begin();
  CUgraphExec scratch = instantiated(scratch_graph(3 * GIB, 1), 0);
  OK(cuGraphLaunch(scratch, NULL));
  OK(cuGraphLaunch(instantiated(keeping_graph(3 * GIB), 0), NULL));
  REFUSED(cuGraphLaunch(scratch, NULL));
  CHECK(truly_used(0) <= CAP);
}

TEST(ANY_DRIVER, no_way_to_instantiate_upload_or_launch_escapes) {
  begin();
  CUgraphExec executables[5];
  CUDA_GRAPH_INSTANTIATE_PARAMS parameters = {0};
  OK(cuGraphInstantiate(&executables[0], keeping_graph(CAP), NULL, NULL, 0));
  OK(cuGraphInstantiate_v2(&executables[1], keeping_graph(CAP), NULL, NULL, 0));
  OK(cuGraphInstantiateWithFlags(&executables[2], keeping_graph(CAP), 0));
  OK(cuGraphInstantiateWithParams(&executables[3], keeping_graph(CAP), &parameters));
  OK(cuGraphInstantiateWithParams_ptsz(&executables[4], keeping_graph(CAP), &parameters));
  for (int i = 0; i < 5; i++) {
    REFUSED(cuGraphUpload(executables[i], NULL));
    REFUSED(cuGraphUpload_ptsz(executables[i], NULL));
    REFUSED(cuGraphLaunch(executables[i], NULL));
    REFUSED(cuGraphLaunch_ptsz(executables[i], NULL));
  }
  CHECK(truly_used(0) < GIB);
}

TEST_VARIANTS(ANY_DRIVER, an_upload_at_instantiation_is_charged, "legacy", "per-thread") {
  uint64_t free_bytes = begin();
  PFN_cuGraphInstantiateWithParams_v12000 instantiate =
      trying("legacy") ? cuGraphInstantiateWithParams : cuGraphInstantiateWithParams_ptsz;
  CUDA_GRAPH_INSTANTIATE_PARAMS parameters = {.flags = CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD};
  OK(instantiate(&(CUgraphExec){0}, keeping_graph(GIB), &parameters));
  EQUAL(room(), free_bytes - GIB);
  REFUSED(instantiate(&(CUgraphExec){0}, keeping_graph(CAP), &parameters));
  EQUAL(parameters.result_out, CUDA_GRAPH_INSTANTIATE_ERROR);
}

TEST(SIMULATED, a_child_graphs_allocations_count) {
  begin();
  CUgraph parent = keeping_graph(2 * GIB);
  CUgraphNodeParams child = {
      .type = CU_GRAPH_NODE_TYPE_GRAPH,
      .graph = {keeping_graph(2 * GIB), CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE}};
  OK(cuGraphAddNode(&(CUgraphNode){0}, parent, NULL, 0, &child));
  REFUSED(cuGraphLaunch(instantiated(parent, 0), NULL));
  CONTAINS(complaints(), "refused 4294967296 bytes");
}

TEST_VARIANTS(SIMULATED, an_update_changes_what_a_graph_needs, "first", "second") {
  begin();
  CUgraphExec executable = instantiated(scratch_graph(CAP, 1), 0);
  REFUSED(cuGraphLaunch(executable, NULL));
  CUgraph smaller = scratch_graph(GIB, 1);
  CUgraphExecUpdateResultInfo outcome;
  OK(trying("first") ? cuGraphExecUpdate(executable, smaller, &outcome.errorNode, &outcome.result)
                     : cuGraphExecUpdate_v2(executable, smaller, &outcome));
  OK(cuGraphLaunch(executable, NULL));
}

TEST(SIMULATED, a_graphs_step_past_the_cap_is_undone) {
  allocated(begin() - 10 * MIB);
  REFUSED(cuGraphLaunch(instantiated(keeping_graph(MIB), 0), NULL));
  EQUAL(truly_used(0), CAP - 10 * MIB);
  EQUAL(room(), 10 * MIB);
}

TEST_VARIANTS(SIMULATED, what_a_pool_keeps_makes_way_for_a_graphs_step, "launch", "instantiation") {
  begin();
  CUmemoryPool pool;
  CUdeviceptr address;
  OK(cuDeviceGetDefaultMemPool(&pool, 0));
  OK(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &(cuuint64_t){UINT64_MAX}));
  OK(cuMemAllocAsync(&address, GIB, NULL));
  OK(cuMemFreeAsync(address, NULL));
  allocated(room() - 10 * MIB);
  CUDA_GRAPH_INSTANTIATE_PARAMS parameters = {.flags = CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD};
  OK(trying("launch")
         ? cuGraphLaunch(instantiated(keeping_graph(MIB), 0), NULL)
         : cuGraphInstantiateWithParams(&(CUgraphExec){0}, keeping_graph(MIB), &parameters));
  EQUAL(CAP - room(), truly_used(0));
  EQUAL(*complaints(), '\0');
}
