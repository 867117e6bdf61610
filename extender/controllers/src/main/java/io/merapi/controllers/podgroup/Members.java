package io.merapi.controllers.podgroup;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.PodGroupNames;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Running counts of each automatic group's pods, so that no event walks a whole gang. */
final class Members {
  private static final Comparator<Pod> BY_AGE =
      Comparator.comparing((Pod pod) -> pod.getMetadata().getCreationTimestamp())
          .thenComparing(pod -> pod.getMetadata().getUid());

  private final Predicate<Pod> ours;
  private final Map<String, Map<String, Roll>> byNamespace = new HashMap<>();
  // Of every scheduler, since a rollout may be the one that moves a Deployment to ours.
  private final Map<String, Integer> placedByController = new HashMap<>();

  private static final class Roll {
    final Map<Stage, Integer> counts = new EnumMap<>(Stage.class);
    final NavigableSet<Pod> samples = new TreeSet<>(BY_AGE);

    Census census() {
      return new Census(
          samples.isEmpty() ? null : samples.last(),
          counts.getOrDefault(Stage.WAITING, 0),
          counts.getOrDefault(Stage.PLACED, 0),
          counts.getOrDefault(Stage.LEAVING, 0),
          counts.getOrDefault(Stage.SUCCEEDED, 0));
    }
  }

  Members(Predicate<Pod> ours) {
    this.ours = ours;
  }

  boolean isMember(Pod pod) {
    return ours.test(pod) && PodGroupNames.looksAutomatic(PodGroupNames.of(pod));
  }

  synchronized void update(@Nullable Pod before, @Nullable Pod after) {
    if (before != null) {
      count(before, -1);
    }
    if (after != null) {
      count(after, 1);
    }
  }

  synchronized Census census(GroupKey key) {
    Roll roll = byNamespace.getOrDefault(key.namespace(), Map.of()).get(key.name());
    return roll == null ? Census.EMPTY : roll.census();
  }

  synchronized int placedOf(HasMetadata controller) {
    return placedByController.getOrDefault(controller.getMetadata().getUid(), 0);
  }

  synchronized List<GroupKey> groupsIn(String namespace) {
    return byNamespace.getOrDefault(namespace, Map.of()).keySet().stream()
        .map(name -> new GroupKey(namespace, name))
        .toList();
  }

  private void count(Pod pod, int change) {
    Stage stage = Stage.of(pod);
    if (stage == Stage.PLACED) {
      Metadata.controller(pod).ifPresent(owner -> add(placedByController, owner.getUid(), change));
    }
    if (!isMember(pod)) {
      return;
    }
    GroupKey key = GroupKey.ofMember(pod);
    Map<String, Roll> rolls = byNamespace.computeIfAbsent(key.namespace(), _ -> new HashMap<>());
    Roll roll = rolls.computeIfAbsent(key.name(), _ -> new Roll());
    add(roll.counts, stage, change);
    if (change < 0) {
      roll.samples.remove(pod);
    } else if (stage.isLive() && PodGroupNames.isAutomatic(pod)) {
      roll.samples.add(pod);
    }
    if (roll.counts.isEmpty()) {
      rolls.remove(key.name());
    }
    if (rolls.isEmpty()) {
      byNamespace.remove(key.namespace());
    }
  }

  private static <K> void add(Map<K, Integer> counts, K key, int change) {
    counts.merge(key, change, Integer::sum);
    counts.remove(key, 0);
  }
}
