package io.merapi.engine.spec;

/**
 * The operator's controls, which bind every eviction.
 *
 * @param podsPerMinute the most pods to evict in a minute, on average
 * @param repairTimeout how long, in milliseconds, a broken gang may wait before it is released
 */
public record EvictionPolicy(Mode mode, int podsPerMinute, long repairTimeout) {
  public static final EvictionPolicy DEFAULT = new EvictionPolicy(Mode.ON, 600, 10 * 60_000);

  /** The live switch, from the most to the least. */
  public enum Mode {
    ON,
    /** Victims are chosen and named, and all else goes on as with {@link #OFF}. */
    DRY_RUN,
    OFF
  }
}
