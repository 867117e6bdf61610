// Stream-ordered memory. A pool reserves in steps, keeps what is freed, and at a synchronization
// gives back what it holds above its release threshold.
#include "simulation.h"

struct CUmemPoolHandle_st {
  struct object object; // Its bytes are what it has reserved.
  CUmemPoolProps properties;
  bool is_default, destroyed;
  uint64_t used, threshold;
  uint64_t unconfirmed; // Freed in a stream that has not been synchronized since.
  CUstream last_freed_in;
  CUcontext last_context;
};

struct block {
  struct object object;
  CUmemoryPool pool;
};

static CUmemoryPool current_pools[MOST_CARDS];

static void trim(CUmemoryPool pool, uint64_t keep) {
  uint64_t needed = pool->used + pool->unconfirmed;
  uint64_t kept = round_up(keep > needed ? keep : needed, POOL_STEP);
  if (kept < pool->object.bytes) {
    resize_memory(pool->object.card, &pool->object.bytes, kept);
  }
}

void trim_pools(int card) {
  EACH (CUmemoryPool, pool, POOL) {
    if (pool->object.card == card) {
      trim(pool, 0);
    }
  }
}

void pools_synchronized(CUcontext context, CUstream stream) {
  EACH (CUmemoryPool, pool, POOL) {
    if (stream ? pool->last_freed_in == stream : pool->last_context == context) {
      pool->unconfirmed = 0;
    }
    trim(pool, pool->threshold);
  }
}

static void bury_if_empty(CUmemoryPool pool) {
  if (pool->destroyed && !pool->used) {
    give_memory(pool->object.card, pool->object.bytes);
    destroy(pool);
  }
}

static void end_block(void *ended) {
  struct block *block = ended;
  block->pool->used -= block->object.bytes;
  bury_if_empty(block->pool);
}

static bool is_pool(CUmemoryPool pool) {
  return find(POOL, (uint64_t)pool) && !pool->destroyed;
}

// A managed pool behaves as if the first card touched every page at once.
static CUresult new_pool(CUmemoryPool *pool, const CUmemPoolProps *properties) {
  int card;
  TRY(card_at(&properties->location, &card));
  if (card == HOST && properties->allocType == CU_MEM_ALLOCATION_TYPE_MANAGED) {
    TRY(find_card(0, &card));
  }
  *pool = create(sizeof **pool, (struct object){.kind = POOL, .card = card});
  (*pool)->properties = *properties;
  return CUDA_SUCCESS;
}

static CUresult default_pool(CUmemoryPool *pool, CUmemLocation location, CUmemAllocationType type) {
  EACH (CUmemoryPool, known, POOL) {
    const CUmemPoolProps *its = &known->properties;
    if (known->is_default && its->allocType == type && its->location.type == location.type &&
        its->location.id == location.id) {
      *pool = known;
      return CUDA_SUCCESS;
    }
  }
  TRY(new_pool(pool, &(CUmemPoolProps){.allocType = type, .location = location}));
  (*pool)->is_default = true;
  return CUDA_SUCCESS;
}

static CUmemLocation on_device(CUdevice device) {
  return (CUmemLocation){.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device};
}

static CUresult current_pool(CUmemoryPool *pool, CUmemLocation location, CUmemAllocationType type) {
  TRY(default_pool(pool, location, type));
  if (location.type == CU_MEM_LOCATION_TYPE_DEVICE && type == CU_MEM_ALLOCATION_TYPE_PINNED &&
      current_pools[location.id]) {
    *pool = current_pools[location.id];
  }
  return CUDA_SUCCESS;
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties) {
  ENTER;
  REQUIRE(pool && properties, INVALID_VALUE);
  return new_pool(pool, properties);
}

CUresult cuMemGetDefaultMemPool(CUmemoryPool *pool, CUmemLocation *location,
                                CUmemAllocationType type) {
  ENTER;
  return default_pool(pool, *location, type);
}

CUresult cuMemGetMemPool(CUmemoryPool *pool, CUmemLocation *location, CUmemAllocationType type) {
  ENTER;
  return current_pool(pool, *location, type);
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device) {
  ENTER;
  return default_pool(pool, on_device(device), CU_MEM_ALLOCATION_TYPE_PINNED);
}

CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device) {
  ENTER;
  return current_pool(pool, on_device(device), CU_MEM_ALLOCATION_TYPE_PINNED);
}

CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool) {
  ENTER;
  int card;
  TRY(find_card(device, &card));
  REQUIRE(is_pool(pool) && pool->object.card == card, INVALID_VALUE);
  current_pools[device] = pool;
  return CUDA_SUCCESS;
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
  ENTER;
  REQUIRE(is_pool(pool) && !pool->is_default, INVALID_VALUE);
  for (int device = 0; device < MOST_CARDS; device++) {
    current_pools[device] = current_pools[device] == pool ? NULL : current_pools[device];
  }
  pool->destroyed = true;
  pool->threshold = UINT64_MAX;
  bury_if_empty(pool);
  return CUDA_SUCCESS;
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t keep) {
  ENTER;
  REQUIRE(is_pool(pool), INVALID_VALUE);
  trim(pool, keep);
  return CUDA_SUCCESS;
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  ENTER;
  REQUIRE(is_pool(pool) && value, INVALID_VALUE);
  REQUIRE(attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, NOT_SUPPORTED);
  pool->threshold = *(cuuint64_t *)value;
  return CUDA_SUCCESS;
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  ENTER;
  REQUIRE(is_pool(pool) && value, INVALID_VALUE);
  bool reserved = attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT;
  REQUIRE(reserved || attribute == CU_MEMPOOL_ATTR_USED_MEM_CURRENT, NOT_SUPPORTED);
  *(cuuint64_t *)value = reserved ? pool->object.bytes : pool->used;
  return CUDA_SUCCESS;
}

static CUresult allocate(CUdeviceptr *address, size_t bytes, CUmemoryPool pool, CUstream stream) {
  REQUIRE(address && is_pool(pool), INVALID_VALUE);
  if (bytes == 0) {
    *address = 0;
    return CUDA_SUCCESS;
  }
  if (stream->capture) {
    return capture_allocation(stream->capture, &pool->properties, bytes, address);
  }
  bytes = round_up(bytes, 512);
  uint64_t needed = round_up(pool->used + bytes, POOL_STEP);
  REQUIRE(!pool->properties.maxSize || needed <= round_up(pool->properties.maxSize, POOL_STEP),
          OUT_OF_MEMORY);
  // It makes a stream wait for what another has freed only if the card has no more.
  uint64_t beside_others = round_up(pool->used + pool->unconfirmed + bytes, POOL_STEP);
  bool reuses =
      stream == pool->last_freed_in || pool->properties.maxSize ||
      (beside_others > pool->object.bytes &&
       resize_memory(pool->object.card, &pool->object.bytes, beside_others) != CUDA_SUCCESS);
  if (reuses && needed > pool->object.bytes) {
    TRY(resize_memory(pool->object.card, &pool->object.bytes, needed));
  }
  pool->used += bytes;
  if (reuses) {
    pool->unconfirmed -= bytes < pool->unconfirmed ? bytes : pool->unconfirmed;
  }
  *address = new_address(bytes);
  struct block *block =
      create(sizeof *block,
             (struct object){.kind = BLOCK, .key = *address, .bytes = bytes, .end = end_block});
  block->pool = pool;
  return CUDA_SUCCESS;
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t bytes, CUmemoryPool pool,
                                 CUstream stream) {
  ENTER_STREAM(stream);
  return allocate(address, bytes, pool, stream);
}

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t bytes, CUstream stream) {
  ENTER_STREAM(stream);
  CUmemoryPool pool;
  TRY(current_pool(&pool, on_device(stream->object.context->device),
                   CU_MEM_ALLOCATION_TYPE_PINNED));
  return allocate(address, bytes, pool, stream);
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  ENTER_STREAM(stream);
  if (stream->capture) {
    return capture_free(stream->capture, address);
  }
  struct block *block = find(BLOCK, address);
  if (block) {
    block->pool->unconfirmed += block->object.bytes;
    block->pool->last_freed_in = stream;
    block->pool->last_context = stream->object.context;
  }
  return free_address(address);
}

CUresult cuMemAllocFromPoolAsync_ptsz(CUdeviceptr *address, size_t bytes, CUmemoryPool pool,
                                      CUstream stream) {
  return cuMemAllocFromPoolAsync(address, bytes, pool, per_thread(stream));
}

CUresult cuMemAllocAsync_ptsz(CUdeviceptr *address, size_t bytes, CUstream stream) {
  return cuMemAllocAsync(address, bytes, per_thread(stream));
}

CUresult cuMemFreeAsync_ptsz(CUdeviceptr address, CUstream stream) {
  return cuMemFreeAsync(address, per_thread(stream));
}
