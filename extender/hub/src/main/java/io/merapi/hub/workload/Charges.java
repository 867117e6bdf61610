package io.merapi.hub.workload;

import com.google.common.math.LongMath;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.spec.Resources;
import io.merapi.translate.Pods;
import io.merapi.translate.TemplatePods;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** What workloads cost their queues. */
public final class Charges {
  /** Beyond any cluster, and small enough for the sums of many. */
  private static final long MOST = 1L << 56;

  private Charges() {}

  /**
   * Of one pod of each task, as far as a hub can tell. A member may count more, for shared GPUs or
   * claims.
   *
   * @throws IllegalArgumentException for a template that cannot be read
   */
  public static Map<String, Map<String, Long>> estimate(Job job) {
    Map<String, Map<String, Long>> charges = new HashMap<>();
    for (TaskSpec task : job.getSpec().tasks()) {
      charges.put(task.name(), ofPod(task.podTemplate()).amounts());
    }
    return charges;
  }

  /** It changes the template. */
  public static Resources ofPod(PodTemplateSpec template) {
    try {
      Pod pod = new Pod();
      pod.setSpec(template.getSpec());
      TemplatePods.applyDefaults(pod.getSpec(), VgpuResources.DEFAULT);
      return Pods.requestOf(pod);
    } catch (NullPointerException blank) {
      throw new IllegalArgumentException("a pod template has an empty entry", blank);
    }
  }

  public static Resources of(
      Map<String, Integer> replicas, Map<String, Map<String, Long>> charges) {
    return sum(
        replicas.entrySet().stream()
            .map(task ->
                times(
                    new Resources(charges.getOrDefault(task.getKey(), Map.of())),
                    task.getValue())));
  }

  public static Resources times(Resources each, long count) {
    Map<String, Long> total = new HashMap<>();
    each.amounts()
        .forEach((resource, amount) ->
            total.put(resource, Math.clamp(LongMath.saturatedMultiply(amount, count), 0, MOST)));
    return withoutZeros(total);
  }

  public static Resources sum(Stream<Resources> all) {
    return all.reduce(
        Resources.NONE,
        (some, more) -> merge(some, more, (one, other) -> Math.min(MOST, one + other)));
  }

  /** The greater amount of each resource. */
  public static Resources most(Resources some, Resources others) {
    return merge(some, others, Math::max);
  }

  /** By how much the first exceeds the second, where it does. */
  public static Resources beyond(Resources some, Resources others) {
    return change(some, (resource, amount) -> amount - others.of(resource));
  }

  public static boolean covers(Resources granted, Resources needed) {
    return beyond(needed, granted).amounts().isEmpty();
  }

  /** A resource that the ceiling lacks is left as it is. */
  public static Resources capped(Resources amounts, Resources ceiling) {
    return change(
        amounts,
        (resource, amount) ->
            ceiling.of(resource) > 0 ? Math.min(amount, ceiling.of(resource)) : amount);
  }

  /** Each new name would lengthen the engine's vectors for good, and a tenant can make up any. */
  public static Resources known(Resources amounts, Resources offered) {
    return change(amounts, (resource, amount) -> offered.of(resource) > 0 ? amount : 0);
  }

  private static Resources change(Resources amounts, BiFunction<String, Long, Long> change) {
    Map<String, Long> result = new HashMap<>(amounts.amounts());
    result.replaceAll(change);
    return withoutZeros(result);
  }

  private static Resources merge(Resources some, Resources others, BinaryOperator<Long> both) {
    Map<String, Long> result = new HashMap<>(some.amounts());
    others.amounts().forEach((resource, amount) -> result.merge(resource, amount, both));
    return new Resources(result);
  }

  private static Resources withoutZeros(Map<String, Long> amounts) {
    amounts.values().removeIf(amount -> amount <= 0);
    return new Resources(amounts);
  }
}
