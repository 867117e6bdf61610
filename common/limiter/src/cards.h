// Tells which granted card a call of the driver is about.
#pragma once

#include "driver.h"
#include "grants.h"

// Whether CUDA calls are to be limited. Every wrapper asks before it takes a lock.
bool limiting(void);

// Hands the call to the driver as it is, where nothing is limited.
#define PASS_UNLESS_LIMITING(...) \
  if (!limiting())                \
  return CUDA(__VA_ARGS__)

// NO_CARD if the device is not granted.
CUresult card_if_granted(CUdevice device, int *card);

// CUDA_ERROR_NOT_PERMITTED, with a message, if it is not.
CUresult card_of_device(CUdevice device, int *card);

// For a card that one of the above has given.
CUdevice device_of_card(int card);

CUresult device_of_stream(CUstream stream, CUcontext *context, CUdevice *device);

// What a per-thread variant's stream is called in the other functions.
CUstream per_thread(CUstream stream);

// Whether work given to the stream would run, and not be captured into a graph or be refused.
bool stream_runs(CUstream stream);

CUstreamCaptureMode relax_capture(void);
void restore_capture(CUstreamCaptureMode *mode);

// Until the end of the block, our own calls cannot invalidate a capture that the program has begun.
#define BESIDE_CAPTURES \
  __attribute__((cleanup(restore_capture))) CUstreamCaptureMode programs_mode = relax_capture()
