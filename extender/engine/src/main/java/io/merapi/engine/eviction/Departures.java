package io.merapi.engine.eviction;

import io.merapi.engine.cluster.Pod;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Timers;
import io.merapi.engine.time.Timing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pods that are on their way out: those that are terminating, and those that we have ordered
 * to.
 */
public final class Departures {
  /** How long past its time a pod may linger before it is taken to stay. */
  private static final long PATIENCE = 30_000;

  /**
   * The API server evicts the pods of one budget one after another, so a long order needs longer.
   */
  private static final int PODS_IN_ONE_PATIENCE = 100;

  private final State state;
  private final Consumer<Gang> wake;
  private final SequencedMap<Member, Long> deadlines = new LinkedHashMap<>();
  private final Timers.Timer timer;

  public Departures(State state, Consumer<Gang> wake) {
    this.state = state;
    this.wake = wake;
    this.timer = state.timers().create(this::giveUpOnTheLate);
  }

  /** When the pod is to be gone at the latest, or null if it is not leaving, or is stuck. */
  public @Nullable Long deadlineOf(Pod pod) {
    if (pod.spec().terminating()) {
      Long goneBy = pod.spec().times().goneBy();
      return goneBy != null && Timing.after(goneBy, PATIENCE) > state.now()
          ? Timing.after(goneBy, PATIENCE)
          : null;
    }
    Member member = state.gangs().memberOf(pod);
    return member != null && member.isDoomed() ? deadlines.get(member) : null;
  }

  /** An order has been refused: its pods stay, and the culprit is not asked again for a while. */
  public void noteRefusal(String culprit, List<String> spared) {
    for (String uid : spared) {
      Member member = state.gangs().findMember(uid);
      if (member != null && member.isDoomed()) {
        spare(member, uid.equals(culprit));
      }
    }
  }

  List<Pod> leaving() {
    return Stream.concat(state.cluster().terminating().stream(), doomed().stream().map(Member::pod))
        .filter(pod -> deadlineOf(pod) != null)
        .toList();
  }

  Set<Member> doomed() {
    deadlines
        .keySet()
        .removeIf(member -> !member.isDoomed() || state.gangs().memberOf(member.pod()) == null);
    return deadlines.keySet();
  }

  void doom(Member member) {
    member.setDoomed(true);
    deadlines.remove(member);
    long deadline = state.now() + PATIENCE * (1 + deadlines.size() / PODS_IN_ONE_PATIENCE);
    deadlines.put(
        member,
        deadlines.isEmpty() ? deadline : Math.max(deadline, deadlines.lastEntry().getValue()));
    if (!timer.isSet()) {
      timer.setFor(state.now() + PATIENCE);
    }
    wake.accept(member.gang());
  }

  private void giveUpOnTheLate() {
    for (Member member : List.copyOf(doomed())) {
      long deadline = Objects.requireNonNull(deadlines.get(member));
      if (deadline > state.now()) {
        timer.setFor(deadline);
        return;
      }
      spare(member, true);
    }
  }

  void spare(Member member, boolean isAtFault) {
    member.setDoomed(false);
    deadlines.remove(member);
    if (isAtFault) {
      member.reprieve().extend(state.now());
    }
    wake.accept(member.gang());
  }
}
