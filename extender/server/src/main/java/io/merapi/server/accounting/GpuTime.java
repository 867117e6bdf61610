package io.merapi.server.accounting;

/**
 * In GPU-seconds; or as a rate, in GPUs.
 *
 * @param owned within what its queue would be due if all queues wanted everything
 * @param borrowed beyond that
 * @param lost what pods had run for when Merapi evicted them. It is counted in the other two as
 *     well
 */
public record GpuTime(double owned, double borrowed, double lost) {
  double total() {
    return owned + borrowed;
  }

  GpuTime plus(GpuTime other) {
    return new GpuTime(owned + other.owned, borrowed + other.borrowed, lost + other.lost);
  }

  GpuTime times(double factor) {
    return new GpuTime(owned * factor, borrowed * factor, lost * factor);
  }
}
