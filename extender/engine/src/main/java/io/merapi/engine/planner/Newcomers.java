package io.merapi.engine.planner;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NamespaceSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Timers;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Admission of groups that have no pods to place yet, by the resourcequota and overcommit plugins.
 * It counts what was admitted a moment ago, as those pods are still to come.
 */
final class Newcomers {
  private static final long TIME_FOR_PODS = 60_000;

  private final State state;
  private final Agenda agenda;
  private final SequencedMap<Gang, Long> expected = new LinkedHashMap<>();
  private final Timers.Timer timer;

  Newcomers(State state, Agenda agenda) {
    this.agenda = agenda;
    this.state = state;
    this.timer =
        state
            .timers()
            .create(() -> {
              forgetTheLate();
              agenda.stir();
            });
  }

  void noteAdmission(Gang gang) {
    Policy policy = state.policy();
    if ((gang.isOfAJob()
            || policy.has(Policy.Feature.RESOURCE_QUOTA)
            || policy.overcommitFactor() != null)
        && hasPodsToCome(gang)) {
      expected.putLast(gang, state.now() + TIME_FOR_PODS);
      forgetTheLate();
    }
  }

  /** Call after any change to the gang. */
  void review(Gang gang) {
    if (expects(gang) && (gang.hasStarted() || !hasPodsToCome(gang))) {
      expected.remove(gang);
    }
  }

  boolean expects(Gang gang) {
    return expected.containsKey(gang);
  }

  /** Null if the namespace's ResourceQuotas leave room for the pods that are to come. */
  @Nullable Wait checkQuotas(Gang gang) {
    if (!state.policy().has(Policy.Feature.RESOURCE_QUOTA)) {
      return null;
    }
    ResourceIndex resources = state.cluster().resources();
    Amounts needed = gang.unaskedMinResources();
    Tally coming = expectedOf(other -> other.namespace().equals(gang.namespace()));
    for (NamespaceSpec.Quota quota : gang.namespace().quotas()) {
      IntToLongFunction left =
          each ->
              quota.left().amounts().getOrDefault(resources.nameOf(each), Long.MAX_VALUE)
                  - coming.get(each);
      int resource = resources.shortOf(needed, left);
      if (resource >= 0) {
        return lack(
            Reason.Cause.QUEUE_LIMIT,
            needed,
            resource,
            "ResourceQuota %s leaves".formatted(quota.name()),
            left);
      }
    }
    return null;
  }

  /**
   * Null if the gang's minResources are free, or within what the cluster may be overcommitted by.
   */
  @Nullable Wait checkOvercommit(Gang gang) {
    Double factor = state.policy().overcommitFactor();
    if (factor == null || state.policy().has(Policy.Feature.AUTOSCALING)) {
      return null;
    }
    Tally size = state.cluster().nodes().allocatable();
    Tally free = state.topology().tree().whole().free();
    Tally queued = state.queues().root().total().queued().total();
    Tally coming = expectedOf(_ -> true);
    IntToLongFunction left =
        each ->
            free.get(each)
                - coming.get(each)
                + Math.max(0, (long) ((factor - 1) * size.get(each) + 1e-6) - queued.get(each));
    Amounts needed = gang.unmetMinResources();
    int resource = state.cluster().resources().shortOf(needed, left);
    return resource < 0
        ? null
        : lack(
            Reason.Cause.NO_ROOM,
            needed,
            resource,
            "beside what runs and what is admitted, an overcommit-factor of %s leaves"
                .formatted(factor),
            left);
  }

  private Wait lack(
      Reason.Cause cause, Amounts needed, int resource, String limit, IntToLongFunction left) {
    ResourceIndex resources = state.cluster().resources();
    return new Wait(
        cause,
        Set.of(new Trigger.AnyChange()),
        () ->
            "the gang needs %s %s, but %s %s"
                .formatted(
                    resources.format(resource, needed.get(resource)),
                    resources.nameOf(resource),
                    limit,
                    resources.format(resource, Math.max(0, left.applyAsLong(resource)))));
  }

  private Tally expectedOf(Predicate<Gang> counts) {
    Tally total = new Tally();
    expected.keySet().stream()
        .filter(counts)
        .forEach(gang -> total.add(gang.unaskedMinResources(), 1));
    return total;
  }

  /** A Job's controller leaves a hint when it cannot make them. */
  private static boolean hasPodsToCome(Gang gang) {
    GroupSpec spec = gang.spec();
    return spec != null
        && (gang.isOfAJob()
            ? spec.hint() == null && gang.lacksPods()
            : !gang.unaskedMinResources().isEmpty());
  }

  private void forgetTheLate() {
    while (!expected.isEmpty() && expected.firstEntry().getValue() <= state.now()) {
      Gang late = expected.pollFirstEntry().getKey();
      if (late.isOfAJob()) {
        // It has been keeping its place in line.
        agenda.wake(late);
      }
    }
    expected.values().stream().findFirst().ifPresent(timer::setFor);
  }
}
