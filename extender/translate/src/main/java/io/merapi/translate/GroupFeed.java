package io.merapi.translate;

import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.Quantities;
import io.merapi.api.scheduling.NetworkTopology;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupSpec;
import io.merapi.api.scheduling.PodGroupStatus;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.TopologyWish;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes PodGroups as they change, and again when the priority classes do. */
final class GroupFeed {
  private static final String REQUESTS_PREFIX = "requests.";

  private final Notices notices;
  private final Consumer<Event> events;
  private final Map<GroupRef, PodGroup> groups = new LinkedHashMap<>();
  private final Map<String, PriorityClass> priorityClasses = new HashMap<>();
  private final Set<GroupRef> changed = new LinkedHashSet<>();

  GroupFeed(Notices notices, Consumer<Event> events) {
    this.notices = notices;
    this.events = events;
  }

  void put(PodGroup group) {
    groups.put(refOf(group), group);
    changed.add(refOf(group));
  }

  void remove(PodGroup group) {
    groups.remove(refOf(group));
    changed.remove(refOf(group));
    events.accept(new Event.RemoveGroup(refOf(group)));
  }

  /** Notes a priority class; with none, its removal. */
  void describePriorityClass(String name, @Nullable PriorityClass priorityClass) {
    priorityClasses.compute(name, (_, _) -> priorityClass);
    changed.addAll(groups.keySet());
  }

  /**
   * Describes the changed groups. Waiting until now spares them notices about classes not yet heard
   * of.
   */
  void flush() {
    List<GroupRef> due = List.copyOf(changed);
    changed.clear();
    due.forEach(ref -> describe(Objects.requireNonNull(groups.get(ref))));
  }

  private void describe(PodGroup group) {
    PodGroupSpec spec = group.getSpec();
    Resources minResources = Resources.NONE;
    String fault = null;
    try {
      minResources = requestsAmong(spec.minResources());
    } catch (IllegalArgumentException unreadable) {
      fault = "spec.minResources cannot be read: " + unreadable.getMessage();
    }
    GroupSpec described =
        new GroupSpec(
            refOf(group),
            group.getMetadata().getUid(),
            Timestamps.createdAt(group),
            spec.queue(),
            priorityOf(spec),
            spec.minMember(),
            spec.minTaskMember(),
            minResources,
            wishOf(spec.networkTopology()),
            Metadata.annotation(group, Names.WAITING_HINT).orElse(null),
            fault);
    notices.update(group, ignoredIn(spec));
    PodGroupStatus.Phase stored = group.getStatus().phase();
    events.accept(
        new Event.PutGroup(
            described, stored == null ? GroupPhase.PENDING : GroupPhase.valueOf(stored.name())));
  }

  private List<String> ignoredIn(PodGroupSpec spec) {
    List<String> ignored = new ArrayList<>();
    if (!spec.subGroupPolicy().isEmpty()) {
      ignored.add("spec.subGroupPolicy is not supported, and the group is placed as one gang");
    }
    if (spec.minTaskMember().values().stream().mapToLong(count -> count).sum() > spec.minMember()) {
      ignored.add("spec.minTaskMember is ignored, as it adds up to more than spec.minMember");
    }
    String className = Objects.requireNonNullElse(spec.priorityClassName(), "");
    if (!className.isEmpty() && !priorityClasses.containsKey(className)) {
      ignored.add(
          "PriorityClass %s does not exist, so the group has the default priority"
              .formatted(className));
    }
    NetworkTopology topology = spec.networkTopology();
    if (topology != null && topology.highestTierAllowed() != null && tierNameOf(topology) != null) {
      ignored.add(
          "spec.networkTopology.highestTierName is ignored, as highestTierAllowed is given");
    }
    return ignored;
  }

  private int priorityOf(PodGroupSpec spec) {
    PriorityClass named = priorityClasses.get(spec.priorityClassName());
    Stream<PriorityClass> classes =
        named != null
            ? Stream.of(named)
            : priorityClasses.values().stream()
                .filter(each -> Boolean.TRUE.equals(each.getGlobalDefault()));
    return classes.mapToInt(each -> Objects.requireNonNullElse(each.getValue(), 0)).min().orElse(0);
  }

  /**
   * Volcano's controllers write minResources in the words of a ResourceQuota, limits and counts
   * too.
   */
  private static Resources requestsAmong(Map<String, String> minResources) {
    Map<String, Long> requests = new HashMap<>();
    minResources.forEach((name, quantity) -> {
      if (!name.startsWith("limits.") && !name.startsWith("count/")) {
        String resource =
            name.startsWith(REQUESTS_PREFIX) ? name.substring(REQUESTS_PREFIX.length()) : name;
        requests.merge(resource, Quantities.amount(resource, quantity), Math::max);
      }
    });
    return new Resources(requests);
  }

  private static @Nullable TopologyWish wishOf(@Nullable NetworkTopology topology) {
    if (topology == null) {
      return null;
    }
    Long tier = topology.highestTierAllowed();
    return new TopologyWish(
        topology.mode() == NetworkTopology.Mode.HARD,
        tier == null ? null : DomainFeed.clampTier(tier),
        tierNameOf(topology));
  }

  private static @Nullable String tierNameOf(NetworkTopology topology) {
    String name = topology.highestTierName();
    return name == null || name.isEmpty() ? null : name;
  }

  private static GroupRef refOf(PodGroup group) {
    return new GroupRef(group.getMetadata().getNamespace(), group.getMetadata().getName());
  }
}
