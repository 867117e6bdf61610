#include "pools.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "cards.h"
#include "ledger.h"
#include "locked.h"
#include "memory.h"
#include "table.h"

struct pool {
  struct entry entry;
  bool on_host, destroyed;
  CUdevice device; // CU_DEVICE_INVALID until a stream shows where a managed pool is used.
  int card;        // NO_CARD until the first allocation.
  uint64_t charged, handed_out;
};

struct block {
  struct entry entry;
  struct pool *pool;
  uint64_t bytes;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct table pools, blocks;
static atomic_bool any_used;

static CUmemoryPool handle_of(const struct pool *pool) {
  return (CUmemoryPool)pool->entry.key;
}

// A destroyed pool cannot be asked, and lives until its last block is freed.
static void recount(struct pool *pool) {
  if (pool->card == NO_CARD) {
    return;
  }
  BESIDE_CAPTURES;
  cuuint64_t reserved;
  if (pool->destroyed) {
    reserved = pool->handed_out ? pool->charged : 0;
  } else if (CUDA(cuMemPoolGetAttribute, handle_of(pool), CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT,
                  &reserved) != CUDA_SUCCESS) {
    reserved = pool->handed_out;
  }
  ledger_correct(pool->card, pool->charged, reserved);
  pool->charged = reserved;
}

static void recount_and_bury(struct pool *pool) {
  recount(pool);
  if (pool->destroyed && !pool->handed_out) {
    free(pool);
  }
}

static struct pool *add_pool(CUmemoryPool handle, const CUmemLocation *location,
                             CUmemAllocationType type) {
  struct pool *pool = table_find(&pools, (uint64_t)handle);
  if (!pool && (pool = malloc(sizeof *pool))) {
    bool on_device = location->type == CU_MEM_LOCATION_TYPE_DEVICE;
    *pool = (struct pool){.on_host = !on_device && type != CU_MEM_ALLOCATION_TYPE_MANAGED,
                          .device = on_device ? location->id : CU_DEVICE_INVALID,
                          .card = NO_CARD};
    table_put(&pools, (uint64_t)handle, &pool->entry);
  }
  return pool;
}

// One that we have not seen is some device's default, which need not be the stream's.
static struct pool *find_pool(CUmemoryPool handle, CUdevice streams_device) {
  struct pool *pool = table_find(&pools, (uint64_t)handle);
  int count;
  if (pool || CUDA(cuDeviceGetCount, &count) != CUDA_SUCCESS) {
    return pool;
  }
  CUmemLocation location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = streams_device};
  for (int step = 0; step < count; step++) {
    CUdevice device = (streams_device + step) % count;
    CUmemoryPool default_pool;
    if (CUDA(cuDeviceGetDefaultMemPool, &default_pool, device) == CUDA_SUCCESS &&
        default_pool == handle) {
      location.id = device;
      break;
    }
  }
  return add_pool(handle, &location, CU_MEM_ALLOCATION_TYPE_PINNED);
}

struct request {
  CUdeviceptr *address;
  size_t bytes;
  CUmemoryPool pool;
  CUstream stream;
  CUdevice streams_device;
  int card;          // Set once it is known.
  bool grew_by_more; // Set if the pool took more than was charged beforehand.
};

// Charges the least that the pool must grow by, and afterwards what it did grow by.
static CUresult allocate_from(struct pool *pool, struct request *request) {
  recount(pool);
  uint64_t spare = pool->charged > pool->handed_out ? pool->charged - pool->handed_out : 0;
  uint64_t growth = request->bytes > spare ? request->bytes - spare : 0;
  TRY(ledger_take(pool->card, growth));
  uint64_t expected = pool->charged += growth;
  struct block *block = malloc(sizeof *block);
  CUresult result = block ? CUDA(cuMemAllocFromPoolAsync, request->address, request->bytes,
                                 request->pool, request->stream)
                          : CUDA_ERROR_OUT_OF_MEMORY;
  if (result == CUDA_SUCCESS) {
    *block = (struct block){.pool = pool, .bytes = request->bytes};
    pool->handed_out += block->bytes;
    table_put(&blocks, *request->address, &block->entry);
  } else {
    free(block);
  }
  recount(pool);
  request->grew_by_more = pool->charged > expected;
  return result;
}

static CUresult attempt(struct request *request) {
  LOCKED(mutex);
  struct pool *pool = find_pool(request->pool, request->streams_device);
  if (!pool) {
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
  if (pool->on_host) {
    return CUDA(cuMemAllocFromPoolAsync, request->address, request->bytes, request->pool,
                request->stream);
  }
  if (pool->card == NO_CARD) {
    int card;
    TRY(card_of_device(pool->device == CU_DEVICE_INVALID ? request->streams_device : pool->device,
                       &card));
    pool->card = card;
    any_used = true;
  }
  request->card = pool->card;
  return allocate_from(pool, request);
}

// Pools grow in steps of the driver's choosing, which can pass the cap.
static CUresult undo_if_over(const struct request *request) {
  if (ledger_check(request->card) == CUDA_SUCCESS) {
    return CUDA_SUCCESS;
  }
  memory_reclaim(request->card);
  CUresult result = ledger_check(request->card);
  if (result != CUDA_SUCCESS) {
    BESIDE_CAPTURES;
    struct block *block = block_release_begin(*request->address);
    block_release_end(block, CUDA(cuMemFreeAsync, *request->address, request->stream));
    CUDA(cuStreamSynchronize, request->stream);
    memory_reclaim(request->card);
    *request->address = 0;
  }
  return result;
}

// A null pool stands for the current one of the stream's device.
static CUresult allocate(CUdeviceptr *address, size_t bytes, CUmemoryPool pool, CUstream stream) {
  struct request request = {address, bytes, pool, stream, .card = NO_CARD};
  CUcontext context;
  TRY(device_of_stream(stream, &context, &request.streams_device));
  if (!pool) {
    TRY(CUDA(cuDeviceGetMemPool, &request.pool, request.streams_device));
  }
  CUresult result = attempt(&request);
  if (request.card == NO_CARD) {
    return result;
  }
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    memory_reclaim(request.card);
    result = attempt(&request);
  }
  if (result == CUDA_SUCCESS && request.grew_by_more) {
    result = undo_if_over(&request);
  }
  return memory_explain(result, request.card, bytes);
}

// What is captured becomes a node of a graph, and is charged when that is launched.
static bool takes_memory(size_t bytes, CUstream stream) {
  return limiting() && bytes && stream_runs(stream);
}

WRAPPER(cuMemAllocAsync, CUdeviceptr *address, size_t bytes, CUstream stream) {
  return takes_memory(bytes, stream) ? allocate(address, bytes, NULL, stream)
                                     : CUDA(cuMemAllocAsync, address, bytes, stream);
}

WRAPPER(cuMemAllocAsync_ptsz, CUdeviceptr *address, size_t bytes, CUstream stream) {
  return takes_memory(bytes, per_thread(stream))
             ? allocate(address, bytes, NULL, per_thread(stream))
             : CUDA(cuMemAllocAsync_ptsz, address, bytes, stream);
}

WRAPPER(cuMemAllocFromPoolAsync, CUdeviceptr *address, size_t bytes, CUmemoryPool pool,
        CUstream stream) {
  return pool && takes_memory(bytes, stream)
             ? allocate(address, bytes, pool, stream)
             : CUDA(cuMemAllocFromPoolAsync, address, bytes, pool, stream);
}

WRAPPER(cuMemAllocFromPoolAsync_ptsz, CUdeviceptr *address, size_t bytes, CUmemoryPool pool,
        CUstream stream) {
  return pool && takes_memory(bytes, per_thread(stream))
             ? allocate(address, bytes, pool, per_thread(stream))
             : CUDA(cuMemAllocFromPoolAsync_ptsz, address, bytes, pool, stream);
}

struct block *block_release_begin(CUdeviceptr address) {
  LOCKED(mutex);
  return table_remove(&blocks, address);
}

CUresult block_release_end(struct block *block, CUresult result) {
  if (!block) {
    return result;
  }
  LOCKED(mutex);
  if (result == CUDA_SUCCESS) {
    block->pool->handed_out -= block->bytes;
    recount_and_bury(block->pool);
    free(block);
  } else {
    table_put(&blocks, block->entry.key, &block->entry);
  }
  return result;
}

bool block_is_large(const struct block *block) {
  return block && block->bytes > MIB;
}

void pools_trim(int card) {
  LOCKED(mutex);
  FOR_EACH (struct pool, pool, &pools) {
    if (pool->card == card) {
      CUDA(cuMemPoolTrimTo, handle_of(pool), 0);
      recount(pool);
    }
  }
}

void pools_recount(void) {
  if (any_used) {
    LOCKED(mutex);
    FOR_EACH (struct pool, pool, &pools) {
      recount(pool);
    }
  }
}

static CUresult note_pool(CUresult result, const CUmemoryPool *pool, const CUmemLocation *location,
                          CUmemAllocationType type) {
  if (result == CUDA_SUCCESS && limiting()) {
    LOCKED(mutex);
    add_pool(*pool, location, type);
  }
  return result;
}

WRAPPER(cuMemPoolCreate, CUmemoryPool *pool, const CUmemPoolProps *properties) {
  TRY(CUDA(cuMemPoolCreate, pool, properties));
  return note_pool(CUDA_SUCCESS, pool, &properties->location, properties->allocType);
}

WRAPPER(cuMemGetDefaultMemPool, CUmemoryPool *pool, CUmemLocation *location,
        CUmemAllocationType type) {
  return note_pool(CUDA(cuMemGetDefaultMemPool, pool, location, type), pool, location, type);
}

WRAPPER(cuMemGetMemPool, CUmemoryPool *pool, CUmemLocation *location, CUmemAllocationType type) {
  return note_pool(CUDA(cuMemGetMemPool, pool, location, type), pool, location, type);
}

WRAPPER(cuMemPoolDestroy, CUmemoryPool handle) {
  PASS_UNLESS_LIMITING(cuMemPoolDestroy, handle);
  LOCKED(mutex);
  struct pool *pool = table_find(&pools, (uint64_t)handle);
  if (pool && pool->handed_out) {
    CUDA(cuMemPoolTrimTo, handle, 0); // What it holds now stays charged, so make that little.
    recount(pool);
  }
  TRY(CUDA(cuMemPoolDestroy, handle));
  if (table_remove(&pools, (uint64_t)handle)) {
    pool->destroyed = true;
    recount_and_bury(pool);
  }
  return CUDA_SUCCESS;
}
