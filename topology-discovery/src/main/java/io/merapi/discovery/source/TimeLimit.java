package io.merapi.discovery.source;

import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Bounds the whole of a task, which a time-out on each read does not do for a trickle of bytes. */
final class TimeLimit {
  private TimeLimit() {}

  /** The task runs on a virtual thread, where an interrupt also ends a wait on a socket. */
  static <T> T call(Duration limit, String subject, Callable<T> task)
      throws IOException, InterruptedException {
    var running = new FutureTask<>(task);
    Thread.startVirtualThread(running);
    try {
      return running.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException _) {
      throw new IOException(
          "%s did not finish within %s"
              .formatted(subject, limit.toString().substring(2).toLowerCase(Locale.ROOT)));
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      throw failure.getCause() instanceof IOException io ? io : new IOException(failure);
    } finally {
      running.cancel(true);
    }
  }
}
