#include "cards.h"

#include <pthread.h>
#include <stdio.h>

#include "complain.h"

// A card's device number plus one, once it is known. CUDA_VISIBLE_DEVICES decides the numbers, so
// they differ from process to process.
static atomic_int devices[MOST_CARDS];
static atomic_bool driver_started, forked_from_driver;

// The driver refuses every call in such a child, and our locks may be held by threads it lacks.
static void in_child(void) {
  forked_from_driver = driver_started;
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(NULL, NULL, in_child);
}

bool limiting(void) {
  return library_load(LIBRARY_CUDA) && grants()->apply && !forked_from_driver;
}

static CUresult read_uuid(CUdevice device, char text[UUID_LENGTH + 1]) {
  CUuuid uuid;
  TRY(CUDA(cuDeviceGetUuid, &uuid, device));
  driver_started = true;
  text += sprintf(text, "GPU");
  for (int i = 0; i < 16; i++) {
    bool starts_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
    text += sprintf(text, "%s%02x", starts_group ? "-" : "", (unsigned char)uuid.bytes[i]);
  }
  return CUDA_SUCCESS;
}

CUresult card_if_granted(CUdevice device, int *card) {
  const struct grants *granted = grants();
  for (*card = 0; device >= 0 && *card < granted->count; ++*card) {
    if (device_of_card(*card) == device) {
      return CUDA_SUCCESS;
    }
  }
  char uuid[UUID_LENGTH + 1];
  TRY(read_uuid(device, uuid));
  *card = card_with_uuid(uuid);
  if (*card != NO_CARD) {
    devices[*card] = device + 1;
  }
  return granted->damaged ? CUDA_ERROR_NOT_PERMITTED : CUDA_SUCCESS;
}

CUresult card_of_device(CUdevice device, int *card) {
  TRY(card_if_granted(device, card));
  if (*card != NO_CARD) {
    return CUDA_SUCCESS;
  }
  char uuid[UUID_LENGTH + 1];
  TRY(read_uuid(device, uuid));
  COMPLAIN_ONCE("%s is not granted to this container", uuid);
  return CUDA_ERROR_NOT_PERMITTED;
}

CUdevice device_of_card(int card) {
  return devices[card] - 1;
}

CUresult device_of_stream(CUstream stream, CUcontext *context, CUdevice *device) {
  CUcontext current;
  TRY(CUDA(cuStreamGetCtx, stream, context));
  TRY(CUDA(cuCtxGetCurrent, &current));
  if (current == *context) {
    return CUDA(cuCtxGetDevice, device);
  }
  TRY(CUDA(cuCtxPushCurrent_v2, *context));
  CUresult result = CUDA(cuCtxGetDevice, device);
  CUDA(cuCtxPopCurrent_v2, &current);
  return result;
}

CUstream per_thread(CUstream stream) {
  return stream ? stream : CU_STREAM_PER_THREAD;
}

bool stream_runs(CUstream stream) {
  CUstreamCaptureStatus status;
  return CUDA(cuStreamIsCapturing, stream, &status) == CUDA_SUCCESS &&
         status == CU_STREAM_CAPTURE_STATUS_NONE;
}

CUstreamCaptureMode relax_capture(void) {
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  CUDA(cuThreadExchangeStreamCaptureMode, &mode);
  return mode;
}

void restore_capture(CUstreamCaptureMode *mode) {
  CUDA(cuThreadExchangeStreamCaptureMode, mode);
}
