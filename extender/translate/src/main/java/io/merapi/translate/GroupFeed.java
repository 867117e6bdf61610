package io.merapi.translate;

import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.merapi.api.batch.Job;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.Blueprint;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes PodGroups as they change, and again when their Jobs, queues or priority classes do. */
final class GroupFeed {
  private final ResourceNames resourceNames;
  private final VgpuResources vgpu;
  private final Blueprints blueprints;
  private final Notices notices;
  private final Consumer<Event> events;
  private final Map<GroupRef, GroupReading> groups = new LinkedHashMap<>();
  private Map<GroupRef, GroupReading> changed = new LinkedHashMap<>();
  private final Map<String, PriorityClass> priorityClasses = new HashMap<>();
  private final QueueGates gates = new QueueGates();
  private final Map<GroupRef, QueueGates.Standing> standings = new HashMap<>();
  private boolean haveGatesChanged;
  private boolean isStartingUp = true;

  GroupFeed(
      ResourceNames resourceNames,
      VgpuResources vgpu,
      Blueprints blueprints,
      Notices notices,
      Consumer<Event> events) {
    this.resourceNames = resourceNames;
    this.vgpu = vgpu;
    this.blueprints = blueprints;
    this.notices = notices;
    this.events = events;
  }

  void put(PodGroup group) {
    GroupReading reading =
        new GroupReading(group, amounts -> resourceNames.admit(group, amounts), vgpu);
    groups.put(GroupReading.refOf(group), reading);
    changed.put(GroupReading.refOf(group), reading);
  }

  void remove(PodGroup group) {
    GroupRef ref = GroupReading.refOf(group);
    groups.remove(ref);
    changed.remove(ref);
    standings.remove(ref);
    gates.forget(ref);
    events.accept(new Event.RemoveGroup(ref));
  }

  /** Describes a group that does not exist, and so leaves no trace. */
  GroupSpec foresee(PodGroup group, Consumer<String> ignored) {
    GroupReading reading = new GroupReading(group, resourceNames::keepOffered, vgpu);
    QueueGates.Standing standing = gates.foresee(group);
    ignoredIn(reading, standing).forEach(ignored);
    return eventOf(reading, standing, null).group();
  }

  /** The same for a Job's group, with its blueprint. */
  GroupSpec foresee(Job job) {
    Stream.concat(
            Stream.ofNullable(job.getSpec().priorityClassName()),
            job.getSpec().tasks().stream()
                .flatMap(
                    task -> Stream.ofNullable(task.podTemplate().getSpec().getPriorityClassName())))
        .filter(name -> !name.isEmpty() && !priorityClasses.containsKey(name))
        .findFirst()
        .ifPresent(name -> {
          throw new IllegalArgumentException("PriorityClass %s does not exist".formatted(name));
        });
    PodGroup group = JobGroups.of(job);
    group.getMetadata().setName(blueprints.groupNameFor(job));
    group.getMetadata().setUid(job.getMetadata().getUid());
    group.getMetadata().setCreationTimestamp(job.getMetadata().getCreationTimestamp());
    return eventOf(
            new GroupReading(group, resourceNames::keepOffered, vgpu),
            gates.foresee(group),
            blueprints.foresee(job, group, this::priorityOf))
        .group();
  }

  void describeJob(Job job, boolean exists) {
    blueprints.describe(job, exists);
    for (String name : Blueprints.groupNamesOf(job)) {
      GroupRef ref = new GroupRef(job.getMetadata().getNamespace(), name);
      Optional.ofNullable(groups.get(ref)).ifPresent(reading -> redraw(ref, reading));
    }
  }

  /** Call when templates may have come to mean something else. */
  void redrawBlueprints() {
    groups.forEach(this::redraw);
  }

  private void redraw(GroupRef ref, GroupReading reading) {
    if (reading.isPending() && reading.job() != null) {
      changed.put(ref, reading);
    }
  }

  /** Notes a queue; with none, its removal. */
  void describeQueue(String name, @Nullable Queue queue) {
    haveGatesChanged |= gates.describeQueue(name, queue);
  }

  /** Notes a priority class; with none, its removal. */
  void describePriorityClass(String name, @Nullable PriorityClass priorityClass) {
    priorityClasses.compute(name, (_, _) -> priorityClass);
    changed.putAll(groups);
  }

  /**
   * Describes the changed groups. Waiting until now spares them notices about classes not yet heard
   * of.
   */
  void flush() {
    if (haveGatesChanged) {
      haveGatesChanged = false;
      groups.forEach(this::judgeAgain);
    }
    changed.values().forEach(this::describe);
    // Clearing it would cost as much as the most that it has ever held.
    changed = new LinkedHashMap<>();
    isStartingUp = false;
  }

  private void judgeAgain(GroupRef ref, GroupReading reading) {
    if (!gates.judge(reading.group()).equals(standings.get(ref))) {
      changed.put(ref, reading);
    }
  }

  private void describe(GroupReading reading) {
    QueueGates.Standing standing = gates.judge(reading.group());
    standings.put(GroupReading.refOf(reading.group()), standing);
    List<String> ignored = ignoredIn(reading, standing);
    Blueprint blueprint = blueprints.of(reading, this::priorityOf, ignored::add);
    notices.update(reading.group(), ignored);

    events.accept(eventOf(reading, standing, blueprint));
  }

  private Event.PutGroup eventOf(
      GroupReading reading, QueueGates.Standing standing, @Nullable Blueprint blueprint) {
    String className = standing.priorityClass();
    boolean mayEvictOthers =
        classOf(className)
            .filter(it -> Disruptions.NEVER.equals(it.getPreemptionPolicy()))
            .isEmpty();
    return reading.eventWith(
        standing, priorityOf(className), mayEvictOthers, blueprint, isStartingUp);
  }

  private List<String> ignoredIn(GroupReading reading, QueueGates.Standing standing) {
    String className = standing.priorityClass();
    List<String> ignored = new ArrayList<>(reading.ignored());
    if (!className.isEmpty() && !priorityClasses.containsKey(className)) {
      ignored.add(
          "PriorityClass %s does not exist, so the group has the default priority"
              .formatted(className));
    }
    return ignored;
  }

  private int priorityOf(String className) {
    return classOf(className).map(GroupFeed::valueOf).orElse(0);
  }

  /** Of several global defaults, Kubernetes takes the lowest. */
  private Optional<PriorityClass> classOf(String className) {
    return Optional.ofNullable(priorityClasses.get(className))
        .or(() ->
            priorityClasses.values().stream()
                .filter(each -> Boolean.TRUE.equals(each.getGlobalDefault()))
                .min(Comparator.comparingInt(GroupFeed::valueOf)));
  }

  private static int valueOf(PriorityClass priorityClass) {
    return Objects.requireNonNullElse(priorityClass.getValue(), 0);
  }
}
