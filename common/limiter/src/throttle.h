// Holds launches back, so that the container keeps each card busy for its share of the time.
#pragma once

#include "lanes.h"

// Waits until a launch into the stream may go. False if it is not throttled.
bool throttle_admit(CUstream stream, struct lane_name *lane);

// Tells that the launch was made.
void throttle_follow(const struct lane_name *lane);

// Makes the call that launches into the stream, and gives its result.
#define THROTTLED(stream, call)                     \
  ({                                                \
    struct lane_name lane;                          \
    bool throttled = throttle_admit(stream, &lane); \
    CUresult launched = call;                       \
    if (throttled && launched == CUDA_SUCCESS) {    \
      throttle_follow(&lane);                       \
    }                                               \
    launched;                                       \
  })
