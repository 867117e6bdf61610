package io.merapi.kube;

import java.time.Duration;

/**
 * Keeps a daemon's heap near what it needs. The serial collector lets garbage that has outlived one
 * young collection fill the heap to its limit, and all of that is resident.
 */
public final class Heap {
  private static final long SLACK_BYTES = 3 << 20;
  private static final Duration PERIOD = Duration.ofMillis(100);

  private Heap() {}

  /** From now on, the whole heap is collected whenever it has grown by a few MiB. */
  public static void keepSmall() {
    Thread.ofPlatform().name("heap").daemon().start(Heap::watch);
  }

  private static void watch() {
    Runtime runtime = Runtime.getRuntime();
    try {
      for (long settled = runtime.totalMemory(); ; Thread.sleep(PERIOD)) {
        if (runtime.totalMemory() > settled + SLACK_BYTES) {
          System.gc();
          settled = runtime.totalMemory();
        }
      }
    } catch (InterruptedException _) {
      // Nobody needs it any more.
    }
  }
}
