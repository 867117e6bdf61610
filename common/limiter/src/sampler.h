// A thread that looks, about each millisecond, which cards have work of this process, and enters
// that time in the ledger. It exists only while throttled launches are being made.
#pragma once

// Tells of a launch.
void sampler_wake(void);
