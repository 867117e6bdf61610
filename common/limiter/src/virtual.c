#include "virtual.h"

#include <stdlib.h>

#include "cards.h"
#include "ledger.h"
#include "locked.h"
#include "memory.h"
#include "table.h"

struct physical {
  struct entry entry; // By handle.
  int card;
  uint64_t bytes;
  unsigned handles;
  unsigned references; // Handles and mappings.
};

struct mapping {
  struct entry entry; // By address, or by array.
  struct physical *physical;
  uint64_t bytes;
  struct mapping *more; // The array's other tile pools, or the others that one call unmaps.
};

// It is not held while the driver is called, which may wait for the card.
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct table physicals, mappings, array_mappings;

// Null for memory that is imported or on the host.
static struct physical *refer(CUmemGenericAllocationHandle handle) {
  LOCKED(mutex);
  struct physical *physical = table_find(&physicals, handle);
  if (physical) {
    physical->references++;
  }
  return physical;
}

static void drop(struct physical *physical) {
  LOCKED(mutex);
  if (physical && --physical->references == 0) {
    // Another thread may have been given the same handle since the driver freed this one.
    if (table_find(&physicals, physical->entry.key) == physical) {
      table_remove(&physicals, physical->entry.key);
    }
    ledger_give(physical->card, physical->bytes);
    free(physical);
  }
}

static void drop_mappings(struct mapping *mapping) {
  for (struct mapping *more; mapping; mapping = more) {
    more = mapping->more;
    drop(mapping->physical);
    free(mapping);
  }
}

WRAPPER(cuMemCreate, CUmemGenericAllocationHandle *handle, size_t bytes,
        const CUmemAllocationProp *properties, unsigned long long flags) {
  if (!limiting() || !properties || properties->location.type != CU_MEM_LOCATION_TYPE_DEVICE) {
    return CUDA(cuMemCreate, handle, bytes, properties, flags);
  }
  int card;
  TRY(card_of_device(properties->location.id, &card));
  TRY(memory_take(card, bytes));
  struct physical *physical = malloc(sizeof *physical);
  CUresult result =
      physical ? CUDA(cuMemCreate, handle, bytes, properties, flags) : CUDA_ERROR_OUT_OF_MEMORY;
  if (result != CUDA_SUCCESS) {
    ledger_give(card, bytes);
    free(physical);
    return result;
  }
  *physical = (struct physical){.card = card, .bytes = bytes, .handles = 1, .references = 1};
  LOCKED(mutex);
  table_put(&physicals, *handle, &physical->entry);
  return result;
}

WRAPPER(cuMemRetainAllocationHandle, CUmemGenericAllocationHandle *handle, void *address) {
  PASS_UNLESS_LIMITING(cuMemRetainAllocationHandle, handle, address);
  TRY(CUDA(cuMemRetainAllocationHandle, handle, address));
  struct physical *physical = refer(*handle);
  if (physical) {
    LOCKED(mutex);
    physical->handles++;
  }
  return CUDA_SUCCESS;
}

// False for one that we did not see made: an import may give the exporter its own handle again.
static bool take_handle(struct physical *physical) {
  LOCKED(mutex);
  if (!physical || !physical->handles) {
    return false;
  }
  physical->handles--;
  return true;
}

WRAPPER(cuMemRelease, CUmemGenericAllocationHandle handle) {
  PASS_UNLESS_LIMITING(cuMemRelease, handle);
  struct physical *physical = refer(handle);
  CUresult result = CUDA(cuMemRelease, handle);
  if (result == CUDA_SUCCESS && take_handle(physical)) {
    drop(physical);
  }
  drop(physical);
  return result;
}

// If the host has no memory for the record, the reference stays, and so does the charge.
static struct mapping *new_mapping(CUmemGenericAllocationHandle handle, uint64_t bytes) {
  struct physical *physical = refer(handle);
  struct mapping *mapping = physical ? malloc(sizeof *mapping) : NULL;
  if (mapping) {
    *mapping = (struct mapping){.physical = physical, .bytes = bytes};
  }
  return mapping;
}

WRAPPER(cuMemMap, CUdeviceptr address, size_t bytes, size_t offset,
        CUmemGenericAllocationHandle handle, unsigned long long flags) {
  PASS_UNLESS_LIMITING(cuMemMap, address, bytes, offset, handle, flags);
  TRY(CUDA(cuMemMap, address, bytes, offset, handle, flags));
  struct mapping *mapping = new_mapping(handle, bytes);
  if (mapping) {
    LOCKED(mutex);
    table_put(&mappings, address, &mapping->entry);
  }
  return CUDA_SUCCESS;
}

// One call may unmap several neighbours.
static struct mapping *take_mappings(CUdeviceptr address, size_t bytes) {
  LOCKED(mutex);
  struct mapping *taken = table_remove(&mappings, address);
  if (taken && taken->bytes >= bytes) {
    return taken;
  }
  FOR_EACH (struct mapping, mapping, &mappings) {
    if (mapping->entry.key - address < bytes) {
      mapping->more = taken;
      taken = table_remove(&mappings, mapping->entry.key);
    }
  }
  return taken;
}

static void put_back(struct mapping *mapping) {
  LOCKED(mutex);
  for (struct mapping *more; mapping; mapping = more) {
    more = mapping->more;
    mapping->more = NULL;
    table_put(&mappings, mapping->entry.key, &mapping->entry);
  }
}

WRAPPER(cuMemUnmap, CUdeviceptr address, size_t bytes) {
  PASS_UNLESS_LIMITING(cuMemUnmap, address, bytes);
  struct mapping *taken = take_mappings(address, bytes);
  CUresult result = CUDA(cuMemUnmap, address, bytes);
  if (result == CUDA_SUCCESS) {
    drop_mappings(taken);
  } else {
    put_back(taken);
  }
  return result;
}

// False if the array has that tile pool already.
static bool add_to_array(uint64_t array, struct mapping *added) {
  LOCKED(mutex);
  for (struct mapping *known = table_find(&array_mappings, array); known; known = known->more) {
    if (known->physical == added->physical) {
      return false;
    }
  }
  added->more = table_put(&array_mappings, array, &added->entry);
  return true;
}

// Single tiles are not followed: a tile pool stays charged as long as any array that it has backed.
static CUresult map_arrays(CUarrayMapInfo *changes, unsigned count, CUstream stream) {
  TRY(CUDA(cuMemMapArrayAsync, changes, count, stream));
  for (const CUarrayMapInfo *change = changes; change < changes + count; change++) {
    if (change->memOperationType == CU_MEM_OPERATION_TYPE_MAP) {
      struct mapping *mapping = new_mapping(change->memHandle.memHandle, 0);
      if (mapping && !add_to_array((uint64_t)change->resource.array, mapping)) {
        drop_mappings(mapping);
      }
    }
  }
  return CUDA_SUCCESS;
}

WRAPPER(cuMemMapArrayAsync, CUarrayMapInfo *changes, unsigned count, CUstream stream) {
  PASS_UNLESS_LIMITING(cuMemMapArrayAsync, changes, count, stream);
  return map_arrays(changes, count, stream);
}

WRAPPER(cuMemMapArrayAsync_ptsz, CUarrayMapInfo *changes, unsigned count, CUstream stream) {
  PASS_UNLESS_LIMITING(cuMemMapArrayAsync_ptsz, changes, count, stream);
  return map_arrays(changes, count, per_thread(stream));
}

void virtual_unmap_array(uint64_t array) {
  pthread_mutex_lock(&mutex);
  struct mapping *taken = table_remove(&array_mappings, array);
  pthread_mutex_unlock(&mutex);
  drop_mappings(taken);
}
