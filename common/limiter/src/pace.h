// The arithmetic of throttling. Work on the card is paid for in time: a millisecond costs four at
// 25%. The container may launch once its work so far is paid for. Times are in microseconds.
#pragma once

#include <stdint.h>

// When the work will be paid for, after the card has also been busy from start to end.
int64_t pace_paid_after(int64_t paid, int64_t start, int64_t end, unsigned percent);

// When a launch that comes now may go.
int64_t pace_launch_time(int64_t paid, int64_t now, unsigned percent);
