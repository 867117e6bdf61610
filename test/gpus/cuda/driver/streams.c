// Streams, their capture into graphs, and events.
#include <stdio.h>
#include <time.h>

#include "simulation.h"

struct CUevent_st {
  struct object object;
  uint64_t time;
  CUstream stream;
  bool captured;
};

static __thread CUstreamCaptureMode thread_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

static CUstream new_stream(CUcontext context, bool blocking) {
  CUstream stream =
      create(sizeof *stream,
             (struct object){.kind = STREAM, .context = context, .card = context->object.card});
  stream->blocking = blocking;
  return stream;
}

static CUresult legacy_stream(CUcontext context, CUstream *stream) {
  EACH (CUstream, other, STREAM) {
    REQUIRE(other->object.context != context || !other->blocking || !other->capture,
            STREAM_CAPTURE_IMPLICIT);
  }
  if (!context->legacy_stream) {
    context->legacy_stream = new_stream(context, false);
  }
  *stream = context->legacy_stream;
  return CUDA_SUCCESS;
}

static CUstream threads_stream(CUcontext context) {
  EACH (CUstream, stream, STREAM) {
    if (stream->object.context == context && stream->owner == pthread_self()) {
      return stream;
    }
  }
  CUstream stream = new_stream(context, true);
  stream->owner = pthread_self();
  return stream;
}

CUresult resolve_stream(CUstream *stream) {
  if (*stream && *stream != CU_STREAM_LEGACY && *stream != CU_STREAM_PER_THREAD) {
    REQUIRE(find(STREAM, (uint64_t)*stream), INVALID_HANDLE);
    return CUDA_SUCCESS;
  }
  CUcontext context;
  TRY(current_context(&context));
  if (*stream != CU_STREAM_PER_THREAD) {
    return legacy_stream(context, stream);
  }
  *stream = threads_stream(context);
  return CUDA_SUCCESS;
}

CUresult check_unsafe_call(void) {
  EACH (CUstream, stream, STREAM) {
    bool own = stream->capturer == pthread_self() &&
               stream->capture_mode != CU_STREAM_CAPTURE_MODE_RELAXED;
    bool global = stream->capture_mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
                  thread_mode == CU_STREAM_CAPTURE_MODE_GLOBAL;
    if (stream->capture && thread_mode != CU_STREAM_CAPTURE_MODE_RELAXED && (own || global)) {
      stream->invalidated = true;
      return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    }
  }
  return CUDA_SUCCESS;
}

CUresult run_on(CUstream stream, uint64_t nanoseconds) {
  int card = stream->object.card;
  TRY(card_health(card));
  unlock_driver();
  uint64_t end = machine_run(card, nanoseconds);
  lock_driver();
  CUcontext context = stream->object.context;
  stream->busy_until = end > stream->busy_until ? end : stream->busy_until;
  context->busy_until = end > context->busy_until ? end : context->busy_until;
  return CUDA_SUCCESS;
}

// A null stream stands for all of the context's.
CUresult await(uint64_t time, CUcontext context, CUstream stream) {
  int card = context->object.card;
  unlock_driver();
  struct timespec until = {(time_t)(time / SECOND), (long)(time % SECOND)};
  while (machine_now() < time) {
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
  }
  lock_driver();
  pools_synchronized(context, stream);
  return card_health(card);
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  ENTER_CONTEXT;
  REQUIRE(stream, INVALID_VALUE);
  *stream = new_stream(context, !(flags & CU_STREAM_NON_BLOCKING));
  return CUDA_SUCCESS;
}

CUresult cuStreamDestroy_v2(CUstream stream) {
  ENTER;
  REQUIRE(find(STREAM, (uint64_t)stream), INVALID_HANDLE);
  destroy(stream);
  return CUDA_SUCCESS;
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
  ENTER_STREAM(stream);
  *context = stream->object.context;
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
  ENTER_STREAM(stream);
  stream->invalidated = stream->capture;
  REQUIRE(!stream->capture, STREAM_CAPTURE_UNSUPPORTED);
  TRY(check_unsafe_call());
  return await(stream->busy_until, stream->object.context, stream);
}

CUresult cuStreamSynchronize_ptsz(CUstream stream) {
  return cuStreamSynchronize(per_thread(stream));
}

// Memory stays zero, so a wait for another value never ends.
CUresult cuStreamWaitValue32_v2(CUstream stream, CUdeviceptr address, cuuint32_t value,
                                unsigned flags) {
  ENTER_STREAM(stream);
  REQUIRE(find(LINEAR, address) && flags == CU_STREAM_WAIT_VALUE_EQ, NOT_SUPPORTED);
  stream->busy_until = value ? UINT64_MAX : stream->busy_until;
  return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode) {
  ENTER_STREAM(stream);
  REQUIRE(stream != stream->object.context->legacy_stream, STREAM_CAPTURE_UNSUPPORTED);
  REQUIRE(!stream->capture, ILLEGAL_STATE);
  stream->capture = new_graph();
  stream->capture_mode = mode;
  stream->capturer = pthread_self();
  stream->invalidated = false;
  return CUDA_SUCCESS;
}

static CUresult end_capture(CUstream stream, CUgraph *graph) {
  ENTER_STREAM(stream);
  REQUIRE(stream->capture, ILLEGAL_STATE);
  *graph = stream->capture;
  stream->capture = NULL;
  return stream->invalidated ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
  CUresult result = end_capture(stream, graph);
  if (result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED) {
    cuGraphDestroy(*graph);
    *graph = NULL;
  }
  return result;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  ENTER_STREAM(stream);
  *status = !stream->capture      ? CU_STREAM_CAPTURE_STATUS_NONE
            : stream->invalidated ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                  : CU_STREAM_CAPTURE_STATUS_ACTIVE;
  return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  CUstreamCaptureMode previous = thread_mode;
  thread_mode = *mode;
  *mode = previous;
  return CUDA_SUCCESS;
}

// The real driver may crash here, so no test should get away with it.
static void require_event(CUevent event) {
  if (!find(EVENT, (uint64_t)event)) {
    fputs("simulated libcuda: an event was used after its end\n", stderr);
    abort();
  }
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  ENTER_CONTEXT;
  REQUIRE(event && flags < 2 * CU_EVENT_INTERPROCESS, INVALID_VALUE);
  *event = create(sizeof **event, (struct object){.kind = EVENT, .context = context});
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy_v2(CUevent event) {
  ENTER;
  require_event(event);
  destroy(event);
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  ENTER_STREAM(stream);
  require_event(event);
  REQUIRE(event->object.context == stream->object.context, INVALID_HANDLE);
  event->time = stream->busy_until;
  event->stream = stream;
  event->captured = stream->capture;
  return CUDA_SUCCESS;
}

CUresult cuEventRecord_ptsz(CUevent event, CUstream stream) {
  return cuEventRecord(event, per_thread(stream));
}

static CUresult check_readable(CUevent event) {
  require_event(event);
  if (event->captured && find(STREAM, (uint64_t)event->stream)) {
    event->stream->invalidated = true;
  }
  REQUIRE(!event->captured, CAPTURED_EVENT);
  return check_unsafe_call();
}

CUresult cuEventQuery(CUevent event) {
  ENTER;
  TRY(check_readable(event));
  return machine_now() < event->time ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
  ENTER;
  TRY(check_readable(event));
  return await(event->time, event->object.context, event->stream);
}
