package io.merapi.translate;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.PodGroupNames;
import io.merapi.api.PodPhases;
import io.merapi.api.SchedulerNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupSpec;
import io.merapi.api.scheduling.Queue;
import io.merapi.engine.spec.GroupRef;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes up the PodGroups of lone pods, which are never stored, and passes them on among the real
 * changes. So nothing downstream has a case for a pod without a group. For one thread.
 */
public final class LoneGroups {
  private static final String UID_PREFIX = "lone-";

  /** As for a stored group, the settings are those of the newest pod that has not ended. */
  private static final Comparator<Pod> BY_SAY =
      Comparator.comparing((Pod pod) -> !PodPhases.hasEnded(pod))
          .thenComparing(pod -> String.valueOf(pod.getMetadata().getCreationTimestamp()))
          .thenComparing(pod -> pod.getMetadata().getUid());

  private final SchedulerNames names;
  private final Changes sink;
  private final Map<String, String> namespaceQueues = new HashMap<>();
  private final Map<GroupRef, Entry> entries = new ConcurrentHashMap<>();

  /** A pod of the other lane with the same owner gets a real group, and then that one counts. */
  private final Set<GroupRef> stored = new HashSet<>();

  /** As a watch gives them. */
  @FunctionalInterface
  public interface Changes {
    void accept(@Nullable HasMetadata before, @Nullable HasMetadata after);
  }

  private static final class Entry {
    final NavigableSet<Pod> pods = new TreeSet<>(BY_SAY);
    @Nullable PodGroup shown;
  }

  public LoneGroups(SchedulerNames names, Changes sink) {
    this.names = names;
    this.sink = sink;
  }

  public static boolean isMadeUp(String uid) {
    return uid.startsWith(UID_PREFIX);
  }

  /** Whether some lone pod is in this group. For any thread. */
  public boolean includes(GroupRef group) {
    return entries.containsKey(group);
  }

  public void observe(@Nullable HasMetadata before, @Nullable HasMetadata after) {
    switch (Objects.requireNonNullElse(after, before)) {
      case PodGroup group when PodGroupNames.looksAutomatic(group.getMetadata().getName()) ->
          passOnStored(GroupReading.refOf(group), before, after);
      case Pod _ -> {
        sink.accept(before, after);
        notePod((Pod) before, (Pod) after);
      }
      case Namespace namespace -> {
        sink.accept(before, after);
        noteNamespace(namespace.getMetadata().getName(), after);
      }
      default -> sink.accept(before, after);
    }
  }

  private void passOnStored(
      GroupRef ref, @Nullable HasMetadata before, @Nullable HasMetadata after) {
    if (after == null) {
      sink.accept(before, null);
      stored.remove(ref);
      review(ref);
    } else {
      stored.add(ref);
      review(ref);
      sink.accept(before, after);
    }
  }

  private void notePod(@Nullable Pod before, @Nullable Pod after) {
    GroupRef left = before != null && names.isLone(before) ? Pods.groupOf(before) : null;
    if (left != null) {
      Objects.requireNonNull(entries.get(left)).pods.remove(before);
    }
    if (after != null && names.isLone(after)) {
      GroupRef joined = Pods.groupOf(after);
      entries.computeIfAbsent(joined, _ -> new Entry()).pods.add(after);
      review(joined);
    }
    if (left != null) {
      review(left);
    }
  }

  private void noteNamespace(String name, @Nullable HasMetadata namespace) {
    if (namespace == null) {
      namespaceQueues.remove(name);
      return;
    }
    String queue = Metadata.annotation(namespace, Names.QUEUE_NAME).orElse(Queue.DEFAULT);
    if (!queue.equals(namespaceQueues.put(name, queue))) {
      entries.keySet().stream()
          .filter(ref -> ref.namespace().equals(name))
          .toList()
          .forEach(this::review);
    }
  }

  /** A pod waits for its namespace to be heard of, as that may choose its queue. */
  private void review(GroupRef ref) {
    Entry entry = entries.get(ref);
    if (entry == null) {
      return;
    }
    String usualQueue = namespaceQueues.get(ref.namespace());
    PodGroup before = entry.shown;
    PodGroup after =
        entry.pods.isEmpty() || usualQueue == null || stored.contains(ref)
            ? null
            : groupOf(ref, entry.pods.last(), before, usualQueue);
    if (entry.pods.isEmpty()) {
      entries.remove(ref);
    }
    if (!sayTheSame(before, after)) {
      entry.shown = after;
      sink.accept(before, after);
    }
  }

  private static boolean sayTheSame(@Nullable PodGroup one, @Nullable PodGroup other) {
    if (one == null || other == null) {
      return one == null && other == null;
    }
    return one.getSpec().equals(other.getSpec())
        && Metadata.annotations(one).equals(Metadata.annotations(other))
        && Metadata.labels(one).equals(Metadata.labels(other));
  }

  private static PodGroup groupOf(
      GroupRef ref, Pod pod, @Nullable PodGroup old, String usualQueue) {
    ObjectMeta metadata = new ObjectMeta();
    metadata.setNamespace(ref.namespace());
    metadata.setName(ref.name());
    metadata.setUid(UID_PREFIX + ref.name());
    metadata.setCreationTimestamp((old == null ? pod : old).getMetadata().getCreationTimestamp());
    metadata.setAnnotations(Metadata.annotations(pod));
    metadata.setLabels(Metadata.labels(pod));
    PodGroup group = new PodGroup();
    group.setMetadata(metadata);
    String queue = Metadata.annotation(pod, Names.QUEUE_NAME).orElse(usualQueue);
    String priorityClass = pod.getSpec().getPriorityClassName();
    group.setSpec(new PodGroupSpec(1, Map.of(), Map.of(), queue, priorityClass, null, List.of()));
    return group;
  }
}
