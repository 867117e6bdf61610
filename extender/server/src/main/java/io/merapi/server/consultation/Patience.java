package io.merapi.server.consultation;

import org.jspecify.annotations.Nullable;

/** Gives up on a run of calls once so many in a row have met with silence. */
final class Patience {
  private final int limit;
  private int silences;
  private @Nullable CallFailure lastStraw;

  Patience(int limit) {
    this.limit = limit;
  }

  synchronized void check() throws CallFailure {
    if (lastStraw != null) {
      throw lastStraw;
    }
  }

  synchronized void noteReply() {
    silences = 0;
  }

  synchronized void note(CallFailure failure) {
    silences = failure.isSilence() ? silences + 1 : 0;
    if (silences >= limit) {
      lastStraw = failure;
    }
  }

  synchronized @Nullable CallFailure lastStraw() {
    return lastStraw;
  }
}
