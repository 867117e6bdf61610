#include "card.h"

static CUmemoryPool hoarding_pool(void) {
  CUmemPoolProps properties = pool_on(0);
  CUmemoryPool pool;
  OK(cuMemPoolCreate(&pool, &properties));
  OK(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &(cuuint64_t){UINT64_MAX}));
  return pool;
}

static CUdeviceptr taken_from(CUmemoryPool pool, uint64_t bytes) {
  CUdeviceptr address;
  OK(cuMemAllocFromPoolAsync(&address, bytes, pool, NULL));
  return address;
}

static void use_and_free(CUmemoryPool pool, uint64_t bytes) {
  OK(cuMemFreeAsync(taken_from(pool, bytes), NULL));
  OK(cuStreamSynchronize(NULL));
}

TEST(ANY_DRIVER, what_a_pool_keeps_is_charged_until_it_is_trimmed) {
  uint64_t overhead = CAP - begin();
  CUmemoryPool pool = hoarding_pool();
  use_and_free(pool, 3 * GIB);
  EQUAL(used_by_nvml(0), overhead + 3 * GIB);
  OK(cuMemPoolTrimTo(pool, 0));
  EQUAL(used_by_nvml(0), overhead);
}

TEST(ANY_DRIVER, what_a_pool_keeps_serves_again_on_a_full_card) {
  begin();
  CUmemoryPool pool = hoarding_pool();
  CUdeviceptr address = taken_from(pool, 2 * GIB);
  allocated(room());
  for (int round = 0; round < 10; round++) {
    OK(cuMemFreeAsync(address, NULL));
    address = taken_from(pool, 2 * GIB);
  }
}

TEST_VARIANTS(ANY_DRIVER, what_a_pool_keeps_makes_way, "plain", "async", "virtual", "graph") {
  begin();
  use_and_free(hoarding_pool(), 3 * GIB);
  OK(path_named(variant)->allocate(&(struct piece){.bytes = 3 * GIB}));
  CHECK(truly_used(0) <= CAP);
}

TEST_VARIANTS(ANY_DRIVER, what_another_stream_is_about_to_free_makes_way, "plain", "async",
              "virtual", "graph") {
  begin();
  CUfunction kernel;
  CUdeviceptr address;
  CUstream stream = new_stream();
  OK(load_spin(&kernel));
  OK(cuMemAllocAsync(&address, 3 * GIB, stream));
  OK(spin(kernel, 50 * MILLISECONDS, stream));
  OK(cuMemFreeAsync(address, stream));
  OK(cuStreamDestroy_v2(stream));
  OK(path_named(variant)->allocate(&(struct piece){.bytes = 3 * GIB}));
  CHECK(truly_used(0) <= CAP);
}

TEST(ANY_DRIVER, waiting_for_a_free_does_not_break_a_capture) {
  begin();
  CUdeviceptr address;
  CUstream stream = new_stream();
  OK(cuMemAllocAsync(&address, 3 * GIB, stream));
  OK(cuMemFreeAsync(address, stream));
  OK(cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  OK(cuMemAllocAsync(&address, 3 * GIB, new_stream()));
  OK(cuStreamEndCapture(stream, &(CUgraph){0}));
}

TEST_VARIANTS(SIMULATED, a_synchronization_gives_back_what_pools_release, "stream", "per-thread",
              "event", "context", "context by handle") {
  uint64_t overhead = CAP - begin();
  CUstream stream = trying("per-thread") ? CU_STREAM_PER_THREAD : new_stream();
  CUdeviceptr address;
  CUevent event;
  OK(cuEventCreate(&event, 0));
  OK(cuMemAllocAsync(&address, GIB, stream));
  OK(cuMemFreeAsync(address, stream));
  OK(cuEventRecord(event, stream));
  EQUAL(used_by_nvml(0), overhead + GIB);
  OK(trying("stream")       ? cuStreamSynchronize(stream)
     : trying("per-thread") ? cuStreamSynchronize_ptsz(NULL)
     : trying("event")      ? cuEventSynchronize(event)
     : trying("context")    ? cuCtxSynchronize()
                            : cuCtxSynchronize_v2(NULL));
  EQUAL(used_by_nvml(0), overhead);
}

TEST(ANY_DRIVER, a_destroyed_pool_is_charged_until_its_last_block_is_freed) {
  uint64_t free_bytes = begin();
  CUmemoryPool pool = hoarding_pool();
  CUdeviceptr address = taken_from(pool, GIB);
  use_and_free(pool, GIB);
  OK(cuMemPoolDestroy(pool));
  EQUAL(room(), free_bytes - GIB);
  OK(cuMemFree_v2(address));
  EQUAL(room(), free_bytes);
}

TEST(ANY_DRIVER, destroying_a_pool_gives_back_what_it_kept) {
  uint64_t overhead = CAP - begin();
  CUmemoryPool pool = hoarding_pool();
  use_and_free(pool, GIB);
  OK(cuMemPoolDestroy(pool));
  EQUAL(used_by_nvml(0), overhead);
}

TEST(SIMULATED, a_pools_step_past_the_cap_is_undone) {
  allocated(begin() - 10 * MIB);
  REFUSED(cuMemAllocAsync(&(CUdeviceptr){0}, MIB, NULL));
  EQUAL(truly_used(0), CAP - 10 * MIB);
  EQUAL(room(), 10 * MIB);
}

TEST(ANY_DRIVER, per_thread_variants_and_a_devices_chosen_pool_are_capped) {
  uint64_t free_bytes = begin();
  CUmemoryPool pool = hoarding_pool();
  OK(cuDeviceSetMemPool(0, pool));
  CUdeviceptr first, second;
  OK(cuMemAllocAsync_ptsz(&first, 2 * GIB, NULL));
  OK(cuMemAllocFromPoolAsync_ptsz(&second, GIB, pool, NULL));
  REFUSED(cuMemAllocAsync_ptsz(&(CUdeviceptr){0}, GIB, NULL));
  REFUSED(cuMemAllocFromPoolAsync_ptsz(&(CUdeviceptr){0}, GIB, pool, NULL));
  OK(cuMemFreeAsync_ptsz(first, NULL));
  OK(cuMemFreeAsync_ptsz(second, NULL));
  OK(cuStreamSynchronize_ptsz(NULL));
  OK(cuMemPoolDestroy(pool));
  EQUAL(room(), free_bytes);
}

TEST(SIMULATED, the_pools_or_the_streams_card_pays_whichever_is_current) {
  grant(1, 2 * GIB, 0);
  uint64_t free_bytes = begin();
  use(1);
  CUstream other_cards = new_stream();
  uint64_t overhead = used_by_nvml(1);
  use(0);
  CUmemoryPool pool;
  OK(cuDeviceGetDefaultMemPool(&pool, 1));
  taken_from(pool, GIB);
  OK(cuMemAllocAsync(&(CUdeviceptr){0}, GIB / 2, other_cards));
  REFUSED(cuMemAllocAsync(&(CUdeviceptr){0}, GIB, other_cards));
  EQUAL(used_by_nvml(1), overhead + GIB + GIB / 2);
  EQUAL(room(), free_bytes);
}

TEST(SIMULATED, pools_on_the_host_are_free_and_managed_ones_are_not) {
  uint64_t free_bytes = begin();
  CUmemoryPool pool;
  OK(cuMemGetDefaultMemPool(&pool, &(CUmemLocation){.type = CU_MEM_LOCATION_TYPE_HOST},
                            CU_MEM_ALLOCATION_TYPE_PINNED));
  taken_from(pool, 12 * GIB);
  OK(cuMemGetMemPool(&pool, &(CUmemLocation){0}, CU_MEM_ALLOCATION_TYPE_MANAGED));
  taken_from(pool, GIB);
  EQUAL(room(), free_bytes - GIB);
  REFUSED(cuMemAllocFromPoolAsync(&(CUdeviceptr){0}, 3 * GIB, pool, NULL));
}
