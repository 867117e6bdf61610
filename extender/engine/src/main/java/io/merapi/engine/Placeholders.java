package io.merapi.engine;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.PodTimes;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Timers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Keeps the room of a pod that a running Job has lost, for the moment that its controller needs to
 * make the pod again. A rival would take it otherwise, and the gang be released for want of it. To
 * the rest of the engine, the pod merely takes a little longer to terminate.
 */
final class Placeholders {
  private static final long TIME_FOR_REPLACEMENTS = 10_000;

  /** The latest news of each lost pod, by its uid, and when to pass that on at the latest. */
  private record Losses(Map<String, Runnable> news, Timers.Timer timer) {}

  private final State state;
  private final Intake intake;
  private final Map<Gang, Losses> byGang = new LinkedHashMap<>();

  Placeholders(State state, Intake intake) {
    this.state = state;
    this.intake = intake;
  }

  void putPod(PodSpec pod) {
    boolean isLost = pod.phase() == PodSpec.Phase.FAILED || (pod.hasEnded() && pod.terminating());
    take(pod.ref().uid(), isLost, () -> intake.putPod(pod));
  }

  void removePod(String uid) {
    take(uid, true, () -> intake.removePod(uid));
  }

  /** Call before each round. A gang that has its replacements is then the first to be placed. */
  void review() {
    List.copyOf(byGang.keySet()).stream()
        .filter(gang -> !gang.isOfAJob() || !gang.isBroken() || !gang.lacksPods())
        .forEach(this::release);
  }

  private void take(String uid, boolean isLost, Runnable news) {
    Member member = state.gangs().findMember(uid);
    Losses known = member == null ? null : byGang.get(member.gang());
    if (known != null && known.news().containsKey(uid)) {
      known.news().put(uid, news);
    } else if (isLost
        && member != null
        && member.gang().isOfAJob()
        && member.pod().spec().holdsRoom()) {
      Losses losses =
          byGang.computeIfAbsent(
              member.gang(),
              gang ->
                  new Losses(new LinkedHashMap<>(), state.timers().create(() -> release(gang))));
      long until = state.now() + TIME_FOR_REPLACEMENTS;
      losses.news().put(uid, news);
      losses.timer().setFor(until);
      intake.putPod(terminating(member.pod().spec(), until));
    } else {
      news.run();
    }
  }

  private void release(Gang gang) {
    Losses losses = Objects.requireNonNull(byGang.remove(gang));
    losses.timer().cancel();
    losses.news().values().forEach(Runnable::run);
  }

  private static PodSpec terminating(PodSpec pod, long goneBy) {
    PodTimes times = pod.times();
    return new PodSpec(
        pod.ref(),
        pod.labels(),
        pod.shape(),
        pod.node(),
        pod.phase(),
        true,
        new PodTimes(times.startedAt(), times.activeDeadline(), goneBy, times.endless()),
        pod.membership(),
        pod.grant());
  }
}
