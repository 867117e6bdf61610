package io.merapi.engine.cluster;

import io.merapi.engine.spec.Habits;
import io.merapi.engine.spec.LoadPolicy;
import io.merapi.engine.spec.MeasuredLoad;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A node's measured load, and estimates for the pods that are too new to show in it. Only pods that
 * are bound or planned make a node too hot, so a gang never shuts its own members out.
 */
public final class Heat {
  /** In millicores and bytes. */
  public record Use(long cpu, long memory) {
    static final Use NONE = new Use(0, 0);

    /** Lent capacity counts as the real thing. */
    private static Use requestedBy(Pod pod) {
      Resources request = pod.shape().spec().request();
      return new Use(
          request.of(Resources.CPU) + request.of(Resources.BATCH_CPU),
          request.of(Resources.MEMORY) + request.of(Resources.BATCH_MEMORY));
    }

    public static Use estimatedFor(Pod pod, LoadPolicy.Estimator estimator) {
      Use request = requestedBy(pod);
      Habits habits = pod.shape().spec().habits();
      if (request.equals(NONE)) {
        return new Use(estimator.nominalCpu(), estimator.nominalMemory());
      }
      return NONE.plus(request, estimator.requestRatio())
          .plus(new Use(habits.cpuBurst(), habits.memoryBurst()), estimator.burstRatio());
    }

    public Use max(Use other) {
      return new Use(Math.max(cpu, other.cpu), Math.max(memory, other.memory));
    }

    public Use plus(Use other, double times) {
      return new Use(cpu + (long) (other.cpu * times), memory + (long) (other.memory * times));
    }
  }

  /** Fractions of the node, which estimates can take beyond 1. */
  public record Load(double cpu, double memory) {}

  private final Node node;
  private LoadPolicy policy = LoadPolicy.OFF;
  private @Nullable MeasuredLoad measured;

  /** No trial changes these, so lifting a pod cools no node, and wins nobody a victim. */
  private final Map<Pod, Use> settled = new HashMap<>();

  private Use ofSettledPods = Use.NONE;
  private Use ofAllPods = Use.NONE;

  Heat(Node node) {
    this.node = node;
  }

  /** Null while there is no fresh measurement. */
  public @Nullable MeasuredLoad measured() {
    return measured;
  }

  public Use size() {
    Resources size = node.spec() == null ? Resources.NONE : node.spec().allocatable();
    return new Use(size.of(Resources.CPU), size.of(Resources.MEMORY));
  }

  /** Call only if it is {@link #measured}. */
  public Load expected() {
    return with(ofSettledPods);
  }

  /** The same with the pods of the trial under way, and one more. */
  public Load expectedWith(Pod pod) {
    return with(ofAllPods.plus(Use.estimatedFor(pod, policy.estimator()), 1));
  }

  public boolean isTooHot() {
    if (measured == null) {
      return false;
    }
    Load load = expected();
    return load.cpu() > policy.cpuLimit() || load.memory() > policy.memoryLimit();
  }

  /** Why it {@link #isTooHot}. It names the limit, as the load would rewrite statuses for ever. */
  public String objection() {
    return expected().cpu() > policy.cpuLimit()
        ? "a CPU load above %d%%".formatted(Math.round(100 * policy.cpuLimit()))
        : "a memory load above %d%%".formatted(Math.round(100 * policy.memoryLimit()));
  }

  void describe(LoadPolicy newPolicy, @Nullable MeasuredLoad load) {
    policy = newPolicy;
    measured = load;
    settled.clear();
    ofSettledPods = Use.NONE;
    ofAllPods = Use.NONE;
    if (load != null) {
      node.pods().forEach(pod -> count(pod, 1));
      node.pods().forEach(this::settle);
    }
  }

  /** For every coming and going, in a trial too. */
  void count(Pod pod, int sign) {
    if (measured != null) {
      ofAllPods = ofAllPods.plus(unseenOf(pod, measured), sign);
    }
  }

  /** For a pod that is really here now. */
  void settle(Pod pod) {
    Use unseen = measured == null ? Use.NONE : unseenOf(pod, measured);
    if (!unseen.equals(Use.NONE) && settled.putIfAbsent(pod, unseen) == null) {
      ofSettledPods = ofSettledPods.plus(unseen, 1);
    }
  }

  void unsettle(Pod pod) {
    Use unseen = settled.isEmpty() ? null : settled.remove(pod);
    if (unseen != null) {
      ofSettledPods = ofSettledPods.plus(unseen, -1);
    }
  }

  private Use unseenOf(Pod pod, MeasuredLoad load) {
    // A pod that is still pulling its image has used nothing so far.
    Long start =
        pod.spec().phase() == PodSpec.Phase.RUNNING ? pod.spec().times().startedAt() : null;
    double part = start == null ? 1 : policy.unseenPart(start, load);
    return part == 0 ? Use.NONE : Use.NONE.plus(Use.estimatedFor(pod, policy.estimator()), part);
  }

  private Load with(Use unseen) {
    Load plain = with(unseen, 1);
    LoadPolicy.Estimator estimator = policy.estimator();
    return policy.weights().meanOf(plain.cpu(), plain.memory()) < estimator.riskThreshold()
        ? plain
        : with(unseen, estimator.riskFactor());
  }

  private Load with(Use unseen, double factor) {
    MeasuredLoad load = Objects.requireNonNull(measured);
    Use size = size();
    return new Load(
        load.cpu() + factor * fraction(unseen.cpu(), size.cpu()),
        load.memory() + factor * fraction(unseen.memory(), size.memory()));
  }

  public static double fraction(long part, long whole) {
    return whole <= 0 ? 0 : (double) part / whole;
  }
}
