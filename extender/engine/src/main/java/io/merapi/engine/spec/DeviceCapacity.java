package io.merapi.engine.spec;

import java.util.List;

/**
 * How much a device has of something, and in what portions a shareable one gives it out.
 *
 * @param usual the portion of a request that names none
 * @param portions the only ones allowed, smallest first, or empty if the range decides
 * @param step between the portions from {@code least} to {@code most}; at least 1
 */
public record DeviceCapacity(
    long total, long usual, List<Long> portions, long least, long most, long step) {
  /** With no policy, so that a request takes what it names, or else all. */
  public static DeviceCapacity of(long total) {
    return new DeviceCapacity(total, total, List.of(), 0, Long.MAX_VALUE, 1);
  }

  /** The smallest portion that covers the amount, or {@code Long.MAX_VALUE} if none does. */
  public long portionFor(long amount) {
    if (amount > total) {
      return Long.MAX_VALUE;
    }
    if (!portions.isEmpty()) {
      return portions.stream().filter(each -> each >= amount).findFirst().orElse(Long.MAX_VALUE);
    }
    long portion = amount <= least ? least : amount + Math.floorMod(least - amount, step);
    return portion < 0 || portion > most ? Long.MAX_VALUE : portion;
  }
}
