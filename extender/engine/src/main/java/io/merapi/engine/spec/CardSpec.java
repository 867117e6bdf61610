package io.merapi.engine.spec;

import org.jspecify.annotations.Nullable;

/**
 * A GPU that containers share.
 *
 * @param shares how many containers it serves at most
 * @param healthy whether it takes new ones
 * @param fault what it has suffered, in words, or null. It can be unhealthy for other causes too
 * @param layout how it is cut in MIG mode, or null if it is shared in software
 * @param blocked a bit for each memory slice that its node says is not to be had. A grant that
 *     still stands can have the same slices
 */
public record CardSpec(
    String uuid,
    String model,
    int shares,
    long memory,
    boolean healthy,
    @Nullable String fault,
    @Nullable CardLayout layout,
    int blocked) {
  /** One that is shared in software. */
  public CardSpec(
      String uuid, String model, int shares, long memory, boolean healthy, @Nullable String fault) {
    this(uuid, model, shares, memory, healthy, fault, null, 0);
  }

  public boolean isMig() {
    return layout != null;
  }

  public CardSpec unblocked() {
    return new CardSpec(uuid, model, shares, memory, healthy, fault, layout, 0);
  }

  /** The amounts that a container would hold here, or null if no profile is large enough. */
  public @Nullable CardShare amountsFor(CardWish.Ask ask) {
    if (layout == null) {
      return new CardShare(uuid, ask.memoryOn(memory), ask.cores());
    }
    CardProfile profile = layout.profileFor(ask);
    return profile == null ? null : new CardShare(uuid, profile.memory(), profile.cores());
  }
}
