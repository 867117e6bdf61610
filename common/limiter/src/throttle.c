#include "throttle.h"

#include "cards.h"
#include "clock.h"
#include "complain.h"
#include "ledger.h"
#include "pace.h"
#include "sampler.h"

// Reading the ledger takes longer than a launch, so it is done once a millisecond.
static int64_t paid_until(int card, int64_t now) {
  static _Atomic int64_t paid[MOST_CARDS], read_at[MOST_CARDS];
  if (now - read_at[card] >= MILLISECOND) {
    paid[card] = ledger_advance(card, MARK_PAID, 0);
    read_at[card] = now;
  }
  return paid[card];
}

// A launch that is captured runs nothing, and an event would become a part of the graph.
bool throttle_admit(CUstream stream, struct lane_name *lane) {
  if (!limiting() || !grants()->throttled || !stream_runs(stream) || !lane_of(stream, lane) ||
      !grants()->cards[lane->card].cores) {
    return false;
  }
  lane_await_room(lane);
  int64_t now = clock_now();
  int64_t turn =
      pace_launch_time(paid_until(lane->card, now), now, grants()->cards[lane->card].cores);
  if (turn > now) {
    sleep_until(turn);
  }
  return true;
}

void throttle_follow(const struct lane_name *lane) {
  CUresult result = lane_follow(lane);
  if (result == CUDA_SUCCESS) {
    sampler_wake();
  } else {
    COMPLAIN_ONCE("cannot record an event behind a launch (CUDA error %d), so it is not counted",
                  (int)result);
  }
}
