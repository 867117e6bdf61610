package io.merapi.engine.placement;

import io.merapi.engine.cluster.Census;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Shape;
import io.merapi.engine.gang.Member;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.SubGroup;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Pods that are alike in all that placement can see, so that they are one question. Never empty.
 */
public record Batch(List<Pod> pods, String role, @Nullable SubGroup subGroup) {
  /** Equal for members that can stand in for each other. */
  public record Likeness(
      Shape shape,
      Set<Census> countedIn,
      BitSet refusedNodes,
      String role,
      int priority,
      @Nullable SubGroup subGroup) {
    public static Likeness of(Member member) {
      Pod pod = member.pod();
      return new Likeness(
          pod.shape(),
          pod.countedIn(),
          pod.refusedNodes(),
          member.membership().role(),
          member.membership().priority(),
          member.subGroup());
    }

    /** Equal for members that are alike but for which subgroup of a rule they are in. */
    public Likeness acrossSubGroups() {
      return new Likeness(
          shape,
          countedIn,
          refusedNodes,
          role,
          priority,
          subGroup == null ? null : subGroup.kind());
    }
  }

  /** Sorts members into batches, keeping their order. */
  public static List<Batch> group(Collection<Member> members) {
    Map<Likeness, Batch> batches = new LinkedHashMap<>();
    for (Member member : members) {
      batches
          .computeIfAbsent(
              Likeness.of(member),
              likeness -> new Batch(new ArrayList<>(), likeness.role(), likeness.subGroup()))
          .pods()
          .add(member.pod());
    }
    return List.copyOf(batches.values());
  }

  /** Makes one batch of those that differ only in their subgroups, keeping the order of pods. */
  public static List<Batch> joinAll(List<Batch> batches) {
    return join(batches, _ -> true);
  }

  /** The same, but for subgroups that each need a domain. */
  static List<Batch> joinThoseWithNoWish(List<Batch> batches) {
    return join(batches, batch -> !batch.hasAWish());
  }

  private static List<Batch> join(List<Batch> batches, Predicate<Batch> mayJoin) {
    if (batches.stream().allMatch(batch -> batch.subGroup == null)) {
      return batches;
    }
    Map<Likeness, Batch> joined = new LinkedHashMap<>();
    for (Batch batch : batches) {
      joined
          .computeIfAbsent(
              batch.likenessIn(mayJoin.test(batch) ? null : batch.subGroup),
              likeness -> new Batch(new ArrayList<>(), likeness.role(), likeness.subGroup()))
          .pods()
          .addAll(batch.pods);
    }
    return List.copyOf(joined.values());
  }

  public static Amounts demandOf(List<Batch> batches) {
    Amounts demand = Amounts.NONE;
    for (Batch batch : batches) {
      demand = demand.plus(batch.sample().request(), batch.size());
    }
    return demand;
  }

  public static int countPods(List<Batch> batches) {
    return batches.stream().mapToInt(Batch::size).sum();
  }

  /** Those whose pods take the least of the cluster first. */
  public static Comparator<Batch> bySize(Tally clusterSize) {
    return Comparator.comparingDouble(batch -> -batch.sample().request().copiesIn(clusterSize));
  }

  public Pod sample() {
    return pods.getFirst();
  }

  public int size() {
    return pods.size();
  }

  int priority() {
    return Objects.requireNonNull(sample().spec().membership()).priority();
  }

  public Batch first(int count) {
    return new Batch(pods.subList(0, Math.min(count, size())), role, subGroup);
  }

  /** Equal for batches that can stand in for each other, in whichever subgroup. */
  List<Object> kind() {
    return List.of(size(), likenessIn(subGroup).acrossSubGroups());
  }

  /** Whether its subgroup has a topology wish. */
  boolean hasAWish() {
    return subGroup != null && subGroup.topology() != null;
  }

  Likeness likenessIn(@Nullable SubGroup other) {
    Pod pod = sample();
    return new Likeness(pod.shape(), pod.countedIn(), pod.refusedNodes(), role, priority(), other);
  }

  /** How many of the batches' pods ask for what this one does. */
  static int countLike(Pod pod, List<Batch> batches) {
    return countPods(
        batches.stream().filter(batch -> batch.sample().request().equals(pod.request())).toList());
  }
}
