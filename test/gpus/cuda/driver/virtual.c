// Virtual memory. What cuMemCreate makes lives while it has a handle or a mapping.
#include <string.h>

#include "simulation.h"

struct physical {
  struct object object;
  unsigned handles, mappings;
  bool tile_pool;
};

struct mapping {
  struct object object; // By address, or by array with no bytes.
  struct physical *physical;
};

static void free_if_unused(struct physical *physical) {
  if (!physical->handles && !physical->mappings) {
    give_memory(physical->object.card, physical->object.bytes);
    destroy(physical);
  }
}

static void end_mapping(void *ended) {
  struct mapping *mapping = ended;
  mapping->physical->mappings--;
  free_if_unused(mapping->physical);
}

static void map(uint64_t key, uint64_t bytes, struct physical *physical) {
  struct mapping *mapping =
      create(sizeof *mapping,
             (struct object){.kind = MAPPING, .key = key, .bytes = bytes, .end = end_mapping});
  mapping->physical = physical;
  physical->mappings++;
}

static struct mapping *mapping_at(CUdeviceptr address) {
  EACH (struct mapping *, mapping, MAPPING) {
    if (address - mapping->object.key < mapping->object.bytes) {
      return mapping;
    }
  }
  return NULL;
}

CUresult cuMemGetAllocationGranularity(size_t *granularity, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags option) {
  ENTER;
  REQUIRE(granularity && properties && option <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED,
          INVALID_VALUE);
  *granularity = PAGE;
  return CUDA_SUCCESS;
}

CUresult cuMemAddressReserve(CUdeviceptr *address, size_t bytes, size_t alignment, CUdeviceptr wish,
                             unsigned long long flags) {
  ENTER;
  REQUIRE(address && bytes && bytes % PAGE == 0 && alignment <= PAGE && wish % PAGE == 0 && !flags,
          INVALID_VALUE);
  *address = new_address(bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t bytes) {
  ENTER;
  REQUIRE(bytes % PAGE == 0 && !mapping_at(address), INVALID_VALUE);
  return CUDA_SUCCESS;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t bytes,
                     const CUmemAllocationProp *properties, unsigned long long flags) {
  ENTER;
  REQUIRE(handle && properties && bytes && bytes % PAGE == 0 && !flags, INVALID_VALUE);
  int card;
  TRY(card_at(&properties->location, &card));
  TRY(take_memory(card, bytes));
  struct physical *physical =
      create(sizeof *physical, (struct object){.kind = PHYSICAL, .card = card, .bytes = bytes});
  physical->handles = 1;
  physical->tile_pool = properties->allocFlags.usage & CU_MEM_CREATE_USAGE_TILE_POOL;
  *handle = physical->object.key;
  return CUDA_SUCCESS;
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  ENTER;
  struct physical *physical = find(PHYSICAL, handle);
  REQUIRE(physical && physical->handles, INVALID_VALUE);
  physical->handles--;
  free_if_unused(physical);
  return CUDA_SUCCESS;
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *address) {
  ENTER;
  struct mapping *mapping = mapping_at((CUdeviceptr)address);
  REQUIRE(handle && mapping, INVALID_VALUE);
  mapping->physical->handles++;
  *handle = mapping->physical->object.key;
  return CUDA_SUCCESS;
}

// Only the exporter itself can import. It gets the same handle again, as cuda.h allows.
CUresult cuMemExportToShareableHandle(void *shareable, CUmemGenericAllocationHandle handle,
                                      CUmemAllocationHandleType type, unsigned long long flags) {
  ENTER;
  REQUIRE(type == CU_MEM_HANDLE_TYPE_FABRIC, NOT_SUPPORTED);
  REQUIRE(shareable && find(PHYSICAL, handle) && !flags, INVALID_VALUE);
  memcpy(shareable, &handle, sizeof handle);
  return CUDA_SUCCESS;
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *handle, void *shareable,
                                        CUmemAllocationHandleType type) {
  ENTER;
  REQUIRE(type == CU_MEM_HANDLE_TYPE_FABRIC, NOT_SUPPORTED);
  REQUIRE(handle && shareable, INVALID_VALUE);
  memcpy(handle, shareable, sizeof *handle);
  struct physical *physical = find(PHYSICAL, *handle);
  REQUIRE(physical, INVALID_VALUE);
  physical->handles++;
  return CUDA_SUCCESS;
}

CUresult cuMemMap(CUdeviceptr address, size_t bytes, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
  ENTER;
  struct physical *physical = find(PHYSICAL, handle);
  REQUIRE(physical && bytes && bytes <= physical->object.bytes && !offset && !flags, INVALID_VALUE);
  REQUIRE(address % PAGE == 0 && bytes % PAGE == 0 && !mapping_at(address), INVALID_VALUE);
  map(address, bytes, physical);
  return CUDA_SUCCESS;
}

// The range must consist of whole mappings.
CUresult cuMemUnmap(CUdeviceptr address, size_t bytes) {
  ENTER;
  struct mapping *mapping;
  CUdeviceptr end = address;
  while (end < address + bytes && (mapping = find(MAPPING, end))) {
    end += mapping->object.bytes;
  }
  REQUIRE(bytes && end == address + bytes, INVALID_VALUE);
  while (address < end) {
    mapping = find(MAPPING, address);
    address += mapping->object.bytes;
    destroy(mapping);
  }
  return CUDA_SUCCESS;
}

void unmap_array(const void *array) {
  for (void *mapping; (mapping = find(MAPPING, (uint64_t)array));) {
    destroy(mapping);
  }
}

// Arrays are mapped and unmapped whole, as those with deferred mapping are.
CUresult cuMemMapArrayAsync(CUarrayMapInfo *changes, unsigned count, CUstream stream) {
  ENTER_STREAM(stream);
  for (const CUarrayMapInfo *change = changes; change < changes + count; change++) {
    const struct object *array = find(ARRAY, (uint64_t)change->resource.array);
    struct physical *physical = find(PHYSICAL, change->memHandle.memHandle);
    bool maps = change->memOperationType == CU_MEM_OPERATION_TYPE_MAP;
    REQUIRE(
        array && !array->bytes && (!maps || (physical && physical->handles && physical->tile_pool)),
        INVALID_VALUE);
    unmap_array(array);
    if (maps) {
      map(array->key, 0, physical);
    }
  }
  return CUDA_SUCCESS;
}

CUresult cuMemMapArrayAsync_ptsz(CUarrayMapInfo *changes, unsigned count, CUstream stream) {
  return cuMemMapArrayAsync(changes, count, per_thread(stream));
}
