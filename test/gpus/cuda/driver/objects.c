// The lock, the objects, and this process's memory on each card.
#include "simulation.h"

struct object *objects[KINDS];

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static uint64_t held_on[MOST_CARDS];

void lock_driver(void) {
  pthread_mutex_lock(&mutex);
}

void unlock_driver(void) {
  pthread_mutex_unlock(&mutex);
}

CUresult enter(void) {
  REQUIRE(initialized(), NOT_INITIALIZED);
  lock_driver();
  return CUDA_SUCCESS;
}

void leave(const CUresult *entered) {
  if (*entered == CUDA_SUCCESS) {
    unlock_driver();
  }
}

void *create(size_t size, struct object object) {
  struct object *created = calloc(1, size);
  *created = object;
  created->key = object.key ? object.key : (uint64_t)created;
  created->next = objects[object.kind];
  return objects[object.kind] = created;
}

void *find(enum kind kind, uint64_t key) {
  EACH (struct object *, object, kind) {
    if (object->key == key) {
      return object;
    }
  }
  return NULL;
}

void destroy(void *doomed) {
  struct object *object = doomed, **link = &objects[object->kind];
  while (*link != object) {
    link = &(*link)->next;
  }
  *link = object->next;
  if (object->end) {
    object->end(object);
  }
  free(object);
}

void destroy_all_in(CUcontext context) {
  for (enum kind kind = 0; kind < KINDS; kind++) {
    for (struct object *object = objects[kind], *next; object; object = next) {
      next = object->next;
      if (object->context == context) {
        destroy(object);
      }
    }
  }
}

// As the real driver does, it first takes back what the process's pools do not use.
CUresult take_memory(int card, uint64_t bytes) {
  if (card == HOST || bytes == 0) {
    return CUDA_SUCCESS;
  }
  TRY(card_health(card));
  if (!machine_allocate(card, bytes)) {
    trim_pools(card);
    REQUIRE(machine_allocate(card, bytes), OUT_OF_MEMORY);
  }
  held_on[card] += bytes;
  return CUDA_SUCCESS;
}

void give_memory(int card, uint64_t bytes) {
  if (card != HOST && bytes) {
    machine_free(card, bytes);
    if ((held_on[card] -= bytes) == 0) {
      machine_detach(card);
    }
  }
}

CUresult resize_memory(int card, uint64_t *held, uint64_t bytes) {
  if (bytes < *held) {
    give_memory(card, *held - bytes);
    *held = bytes;
  }
  // Taking memory may trim the very pool that grows.
  while (bytes > *held) {
    uint64_t growth = bytes - *held;
    TRY(take_memory(card, growth));
    *held += growth;
  }
  return CUDA_SUCCESS;
}

CUdeviceptr new_address(uint64_t bytes) {
  static CUdeviceptr next = UINT64_C(1) << 56; // No host address is as high.
  CUdeviceptr address = next;
  next += round_up(bytes, PAGE);
  return address;
}
