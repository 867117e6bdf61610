package io.merapi.gpu.mig;

/** An instance that the caller did not ask for, with the memory slices that it takes. */
public record Obstacle(Kind kind, String profile, int start, int size) {
  /** Why it is there. */
  public enum Kind {
    /** We did not create it. */
    FOREIGN,
    /** It is ours and unwanted, but still in use. */
    LINGERING,
    /** It is ours, and the caller had it left alone. */
    SPARED
  }
}
