#include "lanes.h"

#include <stdatomic.h>

#include "cards.h"
#include "clock.h"
#include "locked.h"

enum { MOST_LANES = 256, LARGEST_BATCH = 256 };

// How much work a batch should hold.
#define BATCH_TIME (10 * MILLISECOND)
#define POLL_TIME 50

// Queued work may be waiting for the very launch that we hold back, so no wait for it is endless.
#define PATIENCE SECOND

// That for a free is longer, because a refusal comes next.
#define PATIENCE_WITH_FREES (10 * SECOND)

struct lane {
  struct lane_name name;
  CUevent event;   // Null if the lane is not in use.
  unsigned queued; // Launches since it was last seen idle.
  unsigned batch;
  bool frees; // Whether it has had a free since those were last awaited.
  uint64_t last_use;
};

// No pointer to a lane is kept once this is unlocked.
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct lane lanes[MOST_LANES], *lanes_end = lanes;
static uint64_t use_count;
static atomic_bool closed;

bool lane_of(CUstream stream, struct lane_name *name) {
  CUdevice device;
  name->stream = stream;
  name->thread = stream == CU_STREAM_PER_THREAD ? pthread_self() : 0;
  return device_of_stream(stream, &name->context, &device) == CUDA_SUCCESS &&
         card_of_device(device, &name->card) == CUDA_SUCCESS;
}

static struct lane *find(const struct lane_name *name) {
  for (struct lane *lane = lanes; lane < lanes_end; lane++) {
    if (lane->event && lane->name.stream == name->stream && lane->name.context == name->context &&
        lane->name.thread == name->thread) {
      return lane;
    }
  }
  return NULL;
}

static bool is_busy(struct lane *lane) {
  if (lane->queued && CUDA(cuEventQuery, lane->event) != CUDA_ERROR_NOT_READY) {
    lane->queued = 0;
  }
  return lane->queued;
}

static void vacate(struct lane *lane) {
  if (lane->event) {
    CUDA(cuEventDestroy_v2, lane->event);
  }
  *lane = (struct lane){0};
}

// We are not told when a stream is destroyed, so the one longest unused makes way.
static struct lane *vacant_lane(void) {
  struct lane *oldest = lanes;
  for (struct lane *lane = lanes; lane < lanes_end; lane++) {
    oldest = lane->last_use < oldest->last_use ? lane : oldest;
  }
  if ((oldest->event || lanes_end == lanes) && lanes_end < lanes + MOST_LANES) {
    return lanes_end++;
  }
  vacate(oldest);
  return oldest;
}

static CUresult open_lane(const struct lane_name *name, struct lane **lane) {
  BESIDE_CAPTURES;
  CUevent event;
  CUcontext popped;
  TRY(CUDA(cuCtxPushCurrent_v2, name->context));
  CUresult result = CUDA(cuEventCreate, &event, CU_EVENT_DISABLE_TIMING);
  CUDA(cuCtxPopCurrent_v2, &popped);
  TRY(result);
  *lane = vacant_lane();
  **lane = (struct lane){.name = *name, .event = event, .batch = 1};
  return CUDA_SUCCESS;
}

static CUresult follow(const struct lane_name *name, bool launch) {
  LOCKED(mutex);
  if (closed) {
    return CUDA_SUCCESS;
  }
  struct lane *lane = find(name);
  if (!lane) {
    TRY(open_lane(name, &lane));
  }
  lane->last_use = ++use_count;
  TRY(CUDA(cuEventRecord, lane->event, name->stream));
  lane->queued += launch;
  lane->frees |= !launch;
  return CUDA_SUCCESS;
}

CUresult lane_follow(const struct lane_name *name) {
  return follow(name, true);
}

void lane_follow_free(CUstream stream) {
  struct lane_name name;
  if (lane_of(stream, &name)) {
    follow(&name, false);
  }
}

// An event is synchronized only once it is done, so that call does not wait under the lock.
static bool frees_remain(bool gives_up) {
  LOCKED(mutex);
  BESIDE_CAPTURES;
  bool remain = false;
  for (struct lane *lane = lanes; lane < lanes_end; lane++) {
    if (lane->frees) {
      CUresult state = CUDA(cuEventQuery, lane->event);
      if (state == CUDA_SUCCESS) {
        CUDA(cuEventSynchronize, lane->event);
      }
      lane->frees = state == CUDA_ERROR_NOT_READY && !gives_up;
      remain |= lane->frees;
    }
  }
  return remain;
}

void lanes_await_frees(void) {
  int64_t deadline = clock_now() + PATIENCE_WITH_FREES;
  while (frees_remain(clock_now() > deadline)) {
    sleep_until(clock_now() + POLL_TIME);
  }
}

static bool is_full(const struct lane_name *name) {
  LOCKED(mutex);
  struct lane *lane = find(name);
  if (!lane || lane->queued < lane->batch) {
    return false;
  }
  BESIDE_CAPTURES;
  return is_busy(lane);
}

static void resize_batch(const struct lane_name *name, int64_t waited) {
  LOCKED(mutex);
  struct lane *lane = find(name);
  if (lane && waited < BATCH_TIME / 2 && lane->batch < LARGEST_BATCH) {
    lane->batch += lane->batch < LARGEST_BATCH / 2 ? lane->batch : LARGEST_BATCH - lane->batch;
  } else if (lane && waited > 2 * BATCH_TIME) {
    lane->batch = 1 + (unsigned)(lane->batch * BATCH_TIME / waited);
  }
}

void lane_await_room(const struct lane_name *name) {
  if (!is_full(name)) {
    return;
  }
  int64_t start = clock_now(), waited = 0;
  do {
    sleep_until(start + waited + POLL_TIME + waited / 64);
    waited = clock_now() - start;
  } while (waited < PATIENCE && is_full(name));
  resize_batch(name, waited);
}

uint32_t lanes_busy_cards(void) {
  LOCKED(mutex);
  if (closed) {
    return 0;
  }
  BESIDE_CAPTURES;
  uint32_t cards = 0;
  for (struct lane *lane = lanes; lane < lanes_end; lane++) {
    cards |= (uint32_t)is_busy(lane) << lane->name.card;
  }
  return cards;
}

void lanes_forget(CUcontext context, int card) {
  LOCKED(mutex);
  for (struct lane *lane = lanes; lane < lanes_end; lane++) {
    if (lane->event && (lane->name.context == context || lane->name.card == card)) {
      vacate(lane);
    }
  }
}

void lanes_suspend(void) {
  pthread_mutex_lock(&mutex);
}

void lanes_resume(int ended_card) {
  for (struct lane *lane = lanes; lane < lanes_end; lane++) {
    if (lane->name.card == ended_card) {
      *lane = (struct lane){0};
    }
  }
  pthread_mutex_unlock(&mutex);
}

// A signal handler that calls exit may have interrupted the lock's holder.
void lanes_close(void) {
  closed = true;
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec++;
  if (pthread_mutex_timedlock(&mutex, &deadline) == 0) {
    lanes_end = lanes;
    pthread_mutex_unlock(&mutex);
  }
}
