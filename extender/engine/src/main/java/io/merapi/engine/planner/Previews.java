package io.merapi.engine.planner;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.Blueprint;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a Job from being admitted while the pods of its templates could never start. */
final class Previews {
  private record Finding(GroupSpec group, long version, @Nullable Reason obstacle) {}

  private final State state;
  private final Admission admission;
  private final EmptyCluster empty;
  private final Consumer<Gang> wake;
  private final Surveys surveys;
  private final Map<Gang, Finding> findings = new HashMap<>();
  private final Map<Gang, Long> nextLooks = new HashMap<>();

  Previews(State state, Admission admission, EmptyCluster empty, Consumer<Gang> wake) {
    this.state = state;
    this.admission = admission;
    this.empty = empty;
    this.wake = wake;
    this.surveys = new Surveys(state.cluster().nodes());
  }

  /** Call after any change to the gang, the nodes, the HyperNodes or the queues. */
  void review(Gang gang) {
    GroupSpec group = gang.spec();
    Blueprint blueprint = group == null ? null : group.blueprint();
    if (group == null || blueprint == null || !goesByItsTemplates(gang)) {
      findings.remove(gang);
      nextLooks.remove(gang);
      return;
    }
    Finding old = findings.get(gang);
    if (old == null || !old.group().equals(group) || isDueAgain(gang, old, blueprint)) {
      Reason obstacle =
          blueprint.obstacle() == null
              ? empty.tryOut(group, blueprint)
              : new Reason(Reason.Cause.SET_UP, blueprint.obstacle());
      findings.put(gang, new Finding(group, empty.version(), obstacle));
      nextLooks.remove(gang);
      if (old != null && !Objects.equals(old.obstacle(), obstacle)) {
        wake.accept(gang);
      }
    }
  }

  /** Why the gang could never start, as of its last review, or null. */
  @Nullable Reason obstacleOf(Gang gang) {
    Finding finding = findings.get(gang);
    return finding == null ? null : finding.obstacle();
  }

  /** The same, for the gang's turn. */
  @Nullable Wait check(Gang gang, Alarm alarm) {
    Reason obstacle = obstacleOf(gang);
    if (obstacle == null) {
      return null;
    }
    alarm.ringBy(nextLooks.getOrDefault(gang, Long.MAX_VALUE));
    return Wait.of(obstacle.cause(), obstacle.message()).alsoAfter(new Trigger.NodesChanged());
  }

  /** Real pods speak for themselves, and an autoscaler adds nodes only for those. */
  private boolean goesByItsTemplates(Gang gang) {
    Policy policy = state.policy();
    return gang.phase() == GroupPhase.PENDING
        && gang.waiting().isEmpty()
        && !gang.hasStarted()
        && policy.has(Policy.Feature.ADMISSION)
        && !policy.has(Policy.Feature.TEMPLATES_IGNORED)
        && !policy.has(Policy.Feature.AUTOSCALING)
        && admission.checkSetUp(gang) == null;
  }

  /** A job that did fit is tried again only in spare time, as admitting it in vain harms nobody. */
  private boolean isDueAgain(Gang gang, Finding old, Blueprint blueprint) {
    long now = state.now();
    if (old.version() == empty.version() || (old.obstacle() == null && surveys.areBusy(now))) {
      return false;
    }
    int pods = blueprint.runs().stream().mapToInt(Blueprint.Run::count).sum();
    return nextLooks.computeIfAbsent(gang, _ -> surveys.book(now, pods)) <= now;
  }
}
