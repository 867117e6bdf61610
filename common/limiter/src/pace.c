#include "pace.h"

#include "clock.h"

// The most work that an idle container can save up for.
#define SAVINGS (20 * MILLISECOND)

// A pause lasts until this much work is saved up, because shorter bursts are measured badly.
#define BURST (10 * MILLISECOND)

// Beyond this, debt is forgiven: a kernel that ran for an hour must not stall the next for hours.
#define MOST_DEBT (10 * SECOND)

static int64_t price(int64_t work, unsigned percent) {
  return work * 100 / percent;
}

int64_t pace_paid_after(int64_t paid, int64_t start, int64_t end, unsigned percent) {
  int64_t earliest = start - price(SAVINGS, percent);
  int64_t later = (paid > earliest ? paid : earliest) + price(end - start, percent);
  return later < end + MOST_DEBT ? later : end + MOST_DEBT;
}

int64_t pace_launch_time(int64_t paid, int64_t now, unsigned percent) {
  if (paid <= now) {
    return now;
  }
  return (paid < now + MOST_DEBT ? paid : now + MOST_DEBT) + price(BURST, percent);
}
