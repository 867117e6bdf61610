#include "card.h"

static CUmemGenericAllocationHandle created(uint64_t bytes, CUmemLocationType where,
                                            unsigned short usage) {
  CUmemAllocationProp properties = {
      .type = CU_MEM_ALLOCATION_TYPE_PINNED, .location.type = where, .allocFlags.usage = usage};
  CUmemGenericAllocationHandle handle;
  OK(cuMemCreate(&handle, bytes, &properties, 0));
  return handle;
}

static CUmemGenericAllocationHandle one_gibibyte(void) {
  return created(GIB, CU_MEM_LOCATION_TYPE_DEVICE, 0);
}

static CUdeviceptr addresses(void) {
  CUdeviceptr start;
  OK(cuMemAddressReserve(&start, 64 * GIB, 0, 0, 0));
  return start;
}

TEST(ANY_DRIVER, released_memory_is_charged_until_its_last_mapping_goes) {
  uint64_t free_bytes = begin();
  CUdeviceptr start = addresses();
  CUmemGenericAllocationHandle handle = one_gibibyte();
  OK(cuMemMap(start, GIB, 0, handle, 0));
  OK(cuMemMap(start + 2 * GIB, GIB, 0, handle, 0));
  OK(cuMemRelease(handle));
  OK(cuMemUnmap(start, GIB));
  EQUAL(room(), free_bytes - GIB);
  OK(cuMemUnmap(start + 2 * GIB, GIB));
  EQUAL(room(), free_bytes);
}

TEST(ANY_DRIVER, a_retained_handle_keeps_the_charge) {
  uint64_t free_bytes = begin();
  CUdeviceptr start = addresses();
  CUmemGenericAllocationHandle handle = one_gibibyte();
  OK(cuMemMap(start, GIB, 0, handle, 0));
  OK(cuMemRelease(handle));
  OK(cuMemRetainAllocationHandle(&handle, (void *)(start + MIB)));
  OK(cuMemUnmap(start, GIB));
  EQUAL(room(), free_bytes - GIB);
  OK(cuMemRelease(handle));
  EQUAL(room(), free_bytes);
}

TEST(SIMULATED, releasing_an_import_of_its_own_memory_leaves_the_mapping_charged) {
  uint64_t free_bytes = begin();
  CUdeviceptr start = addresses();
  CUmemGenericAllocationHandle handle = one_gibibyte(), imported;
  CUmemFabricHandle shareable;
  OK(cuMemMap(start, GIB, 0, handle, 0));
  OK(cuMemExportToShareableHandle(&shareable, handle, CU_MEM_HANDLE_TYPE_FABRIC, 0));
  OK(cuMemImportFromShareableHandle(&imported, &shareable, CU_MEM_HANDLE_TYPE_FABRIC));
  OK(cuMemRelease(imported));
  OK(cuMemRelease(handle));
  EQUAL(room(), free_bytes - GIB);
  OK(cuMemUnmap(start, GIB));
  EQUAL(room(), free_bytes);
}

TEST(ANY_DRIVER, one_call_unmaps_several_neighbours) {
  uint64_t free_bytes = begin();
  CUdeviceptr start = addresses();
  for (uint64_t i = 0; i < 3; i++) {
    CUmemGenericAllocationHandle handle = one_gibibyte();
    OK(cuMemMap(start + i * GIB, GIB, 0, handle, 0));
    OK(cuMemRelease(handle));
  }
  CHECK(cuMemUnmap(start, GIB + GIB / 2) != CUDA_SUCCESS);
  EQUAL(room(), free_bytes - 3 * GIB);
  OK(cuMemUnmap(start, 2 * GIB));
  EQUAL(room(), free_bytes - GIB);
}

TEST(SIMULATED, memory_on_the_host_is_free) {
  uint64_t free_bytes = begin();
  OK(cuMemRelease(created(12 * GIB, CU_MEM_LOCATION_TYPE_HOST_NUMA, 0)));
  EQUAL(room(), free_bytes);
}

TEST_VARIANTS(ANY_DRIVER, an_array_keeps_the_memory_mapped_into_it, "legacy", "per-thread") {
  uint64_t free_bytes = begin();
  CUDA_ARRAY3D_DESCRIPTOR shape = {
      16384, 8192, 0, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_DEFERRED_MAPPING};
  CUarrayMapInfo change = {.resourceType = CU_RESOURCE_TYPE_ARRAY,
                           .memOperationType = CU_MEM_OPERATION_TYPE_MAP,
                           .deviceBitMask = 1};
  OK(cuArray3DCreate_v2(&change.resource.array, &shape));
  EQUAL(room(), free_bytes);
  change.memHandle.memHandle =
      created(GIB, CU_MEM_LOCATION_TYPE_DEVICE, CU_MEM_CREATE_USAGE_TILE_POOL);
  for (int i = 0; i < 2; i++) {
    OK((trying("legacy") ? cuMemMapArrayAsync : cuMemMapArrayAsync_ptsz)(&change, 1, NULL));
  }
  OK(cuCtxSynchronize());
  OK(cuMemRelease(change.memHandle.memHandle));
  EQUAL(room(), free_bytes - GIB);
  OK(cuArrayDestroy(change.resource.array));
  EQUAL(room(), free_bytes);
}
