package io.merapi.cli.simulation;

import io.merapi.cli.scenario.Scenario;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.Disruption;
import io.merapi.engine.spec.Loan;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.PodTimes;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.Successors;
import io.merapi.engine.time.Timing;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** The engine, with every pod in the direct lane, and with no time spent on giving reasons. */
final class Driver {
  /** Reasons are due only after so long. */
  static final long SILENCE = Duration.ofDays(1_000 * 365L).toMillis();

  private final Engine engine;
  private long now;

  Driver(Scenario scenario, Policy policy) {
    Timing usual = Timing.DEFAULT;
    engine = new Engine(new Timing(usual.bindTimeout(), usual.refusalGrace(), SILENCE, SILENCE));
    moveTo(scenario.start());
    engine.apply(new Event.SetPolicy(policy));
    scenario.setting().forEach(engine::apply);
  }

  void setSuccessors(Successors successors) {
    engine.setSuccessors(successors);
  }

  long now() {
    return now;
  }

  void moveTo(long moment) {
    now = Math.max(now, moment);
    engine.setTime(now);
  }

  long nextDeadline() {
    return engine.nextDeadline().orElse(Long.MAX_VALUE);
  }

  void apply(Event event) {
    engine.apply(event);
  }

  /** Decides until there is nothing more to do at this moment. */
  void settle(Consumer<Decision> performer) {
    List<Decision> round;
    do {
      round = engine.decide();
      round.forEach(performer);
    } while (!round.isEmpty() || nextDeadline() <= now);
  }

  /** Tells the engine of the pod, under that uid, and returns what it was told. */
  PodSpec create(PodSpec pod, String uid) {
    return put(inDirectLane(pod, uid));
  }

  static PodSpec inDirectLane(PodSpec pod, String uid) {
    PodSpec.Membership membership = Objects.requireNonNull(pod.membership());
    return new PodSpec(
        new PodRef(uid, pod.ref().namespace(), pod.ref().name()),
        pod.labels(),
        pod.shape(),
        pod.node(),
        pod.phase(),
        false,
        pod.times(),
        direct(membership, membership.disruption().loans()),
        pod.grant());
  }

  PodSpec bind(PodSpec pod, Decision.Placement placement) {
    return put(
        new PodSpec(
            pod.ref(),
            pod.labels(),
            pod.shape(),
            placement.node(),
            PodSpec.Phase.RUNNING,
            false,
            new PodTimes(now, pod.times().activeDeadline(), null, pod.times().endless()),
            direct(Objects.requireNonNull(pod.membership()), placement.loans()),
            placement.grant()));
  }

  private PodSpec put(PodSpec pod) {
    engine.apply(new Event.PutPod(pod));
    return pod;
  }

  private static PodSpec.Membership direct(PodSpec.Membership old, Set<Loan> loans) {
    Disruption terms = old.disruption();
    return new PodSpec.Membership(
        old.group(),
        old.role(),
        old.rank(),
        old.priority(),
        old.obstacle(),
        false,
        false,
        true,
        new Disruption(
            terms.preemptable(),
            terms.mayEvictOthers(),
            terms.cooldown(),
            terms.recreated(),
            loans));
  }
}
