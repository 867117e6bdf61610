package io.merapi.engine.protocol;

/** When a Job that came now could start, without evicting. */
public sealed interface Chance {
  record Now() implements Chance {}

  /** It would fit were nothing else running. */
  record Later(String reason) implements Chance {}

  record Never(String reason) implements Chance {}
}
