package io.merapi.translate;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.PodGroupNames;
import io.merapi.api.Quantities;
import io.merapi.api.batch.Job;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupSpec;
import io.merapi.api.scheduling.PodGroupStatus;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.Blueprint;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.SubGroupRule;
import io.merapi.engine.spec.TaskTopology;
import io.merapi.engine.spec.TopologyWish;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a PodGroup means, but for its priority class. All that can fail is done on construction. */
final class GroupReading {
  private final PodGroup group;
  private final PodGroupSpec spec;
  private final long createdAt;
  private final GroupPhase storedPhase;
  private final Map<String, Long> minResources = new HashMap<>();
  private final List<String> ignored;
  private final @Nullable TopologyWish wish;
  private final List<SubGroupRule> subGroups;
  private final GroupAnnotations annotations;
  private final TaskTopology tasks;
  private @Nullable String fault;

  GroupReading(
      PodGroup group, Function<Map<String, Long>, Optional<String>> screen, VgpuResources vgpu) {
    this.group = group;
    spec = group.getSpec();
    createdAt = Timestamps.createdAt(group);
    PodGroupStatus.Phase phase = group.getStatus().phase();
    storedPhase = phase == null ? GroupPhase.PENDING : GroupPhase.valueOf(phase.name());
    ignored = new ArrayList<>(Unsupported.in(group));
    if (spec.minTaskMember().values().stream().mapToLong(count -> Math.max(0, count)).sum()
        > spec.minMember()) {
      ignored.add("spec.minTaskMember is ignored, as it adds up to more than spec.minMember");
    }
    spec.minResources().forEach(this::readMinResource);
    // Controllers add up all that the pods ask for, but no node has a total of percentages.
    minResources.remove(vgpu.percentage());
    screen.apply(minResources).ifPresent(name -> fault = "spec.minResources names " + name);
    tasks = TaskTopologies.of(group, ignored::add);
    wish = TopologyWishes.read(spec.networkTopology(), "spec.networkTopology", ignored::add);
    subGroups = readSubGroups();
    annotations = GroupAnnotations.of(group, ignored::add);
  }

  static GroupRef refOf(PodGroup group) {
    return new GroupRef(group.getMetadata().getNamespace(), group.getMetadata().getName());
  }

  PodGroup group() {
    return group;
  }

  /** The Job whose pods it holds, or null. */
  @Nullable OwnerReference job() {
    String name = group.getMetadata().getName();

    return Job.ownerOf(group)
        .filter(owner ->
            name.equals(owner.getName()) || name.equals(owner.getName() + "-" + owner.getUid()))
        .orElse(null);
  }

  boolean isPending() {
    return storedPhase == GroupPhase.PENDING;
  }

  /** What the group asks for in vain. */
  List<String> ignored() {
    return ignored;
  }

  /** A reservation counts only at start-up. A group that comes with one later is a copy. */
  Event.PutGroup eventWith(
      QueueGates.Standing standing,
      int priority,
      boolean mayEvictOthers,
      @Nullable Blueprint blueprint,
      boolean isStartingUp) {
    return new Event.PutGroup(
        new GroupSpec(
            refOf(group),
            group.getMetadata().getUid(),
            createdAt,
            standing.queue(),
            priority,
            spec.minMember(),
            spec.minTaskMember(),
            new Resources(minResources),
            wish,
            subGroups,
            annotations.toTerms(mayEvictOthers, mayGrow(), standing.dismissal()),
            tasks,
            Metadata.labels(group),
            blueprint,
            Metadata.annotation(group, Names.WAITING_HINT).orElse(null),
            fault != null ? fault : standing.refusal()),
        storedPhase,
        isStartingUp && Metadata.annotation(group, Names.RESERVED_NODES).isPresent());
  }

  /**
   * Volcano's controllers write minResources in the words of a ResourceQuota, limits and counts
   * too.
   */
  private void readMinResource(String name, String quantity) {
    if (name.startsWith("limits.") || name.startsWith("count/")) {
      return;
    }
    String resource = name.replaceFirst("^requests\\.", "");
    if (!ResourceLists.isNative(resource) && !Resources.isExtended(resource)) {
      ignored.add("%s in spec.minResources is ignored, as no node has it".formatted(name));
      return;
    }
    try {
      minResources.merge(resource, Quantities.amount(resource, quantity), Math::max);
    } catch (IllegalArgumentException unreadable) {
      fault = "spec.minResources cannot be read: " + unreadable.getMessage();
    }
  }

  /**
   * An automatic group's minimum rises when a rollout takes its old peers away, which is a loss.
   */
  private boolean mayGrow() {
    return Metadata.controller(group).isPresent()
        && !PodGroupNames.looksAutomatic(group.getMetadata().getName());
  }

  private List<SubGroupRule> readSubGroups() {
    try {
      return SubGroupPolicies.read(spec.subGroupPolicy(), ignored::add);
    } catch (IllegalArgumentException unusable) {
      fault = unusable.getMessage();
      return List.of();
    }
  }
}
