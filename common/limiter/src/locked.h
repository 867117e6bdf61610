#pragma once

#include <pthread.h>

static inline void unlock_at_exit(pthread_mutex_t **mutex) {
  pthread_mutex_unlock(*mutex);
}

// Holds the mutex until the end of the block.
#define LOCKED(mutex)                                                              \
  __attribute__((cleanup(unlock_at_exit))) pthread_mutex_t *held_##mutex = &mutex; \
  pthread_mutex_lock(held_##mutex)
