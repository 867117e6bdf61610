package io.merapi.engine.barrier;

import io.merapi.engine.gang.Member;
import io.merapi.engine.time.Timers;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Bounds the bindings of the direct lane that are under way. A binding cannot be called back, so a
 * backlog waits as plans, which a change to the cluster can still drop.
 */
final class Window {
  /** Enough to keep the API server busy while the news of the first is on its way back. */
  private static final int MOST_BINDING = 512;

  /** Writes that hang in one namespace must not stop all others. */
  private static final long PATIENCE = 2_000;

  private record Write(Member member, long startedAt) {}

  private final Timers timers;
  private final Timers.Timer alarm;
  private final Deque<Write> writes = new ArrayDeque<>();

  Window(Timers timers) {
    this.timers = timers;
    alarm = timers.create(() -> {});
  }

  void add(Member member) {
    writes.add(new Write(member, timers.now()));
  }

  /** Call once in a round. */
  void forgetFinished() {
    alarm.cancel();
    writes.removeIf(write ->
        write.member.progress() != Member.Progress.BINDING
            || write.member.pod().node() == null
            || timers.now() >= write.startedAt + PATIENCE);
  }

  /** If it has none, a round is sure to come in which it has. A larger gang goes whole. */
  boolean hasRoom() {
    if (writes.size() < MOST_BINDING) {
      return true;
    }
    alarm.setFor(writes.element().startedAt + PATIENCE);
    return false;
  }
}
