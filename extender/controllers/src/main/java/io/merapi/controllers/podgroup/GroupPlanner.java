package io.merapi.controllers.podgroup;

import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.PodGroupNames;
import io.merapi.api.PodRequests;
import io.merapi.api.Quantities;
import io.merapi.api.scheduling.NetworkTopology;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupSpec;
import io.merapi.api.scheduling.PodGroupStatus;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.schema.Absent;
import io.merapi.controllers.podgroup.Decision.Warning;
import io.merapi.kube.Failures;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides what an automatic group should be, from what the caches show. It does no I/O. */
final class GroupPlanner {
  /** A minimum that no gang reaches. It holds back a new group whose settings are unreadable. */
  static final int HELD = Integer.MAX_VALUE;

  private static final List<String> POD_ANNOTATIONS =
      List.of(
          Names.PREEMPTABLE,
          Names.COOLDOWN_TIME,
          Names.REVOCABLE_ZONE,
          Names.MIN_AVAILABLE,
          Names.MAX_UNAVAILABLE,
          Names.SLA_WAITING_TIME,
          Names.BARE_SLA_WAITING_TIME,
          Names.RUNNING_ESTIMATE);
  private static final List<String> POD_LABELS = List.of(Names.PREEMPTABLE, Names.COOLDOWN_TIME);

  private final @Nullable PodGroup existing;
  private final Census census;

  GroupPlanner(@Nullable PodGroup existing, Census census) {
    this.existing = existing;
    this.census = census;
  }

  /** The owner and the namespace are null while they are not in their caches. */
  Decision decide(@Nullable Owner owner, @Nullable Namespace namespace) {
    if (existing != null && !census.isInUse() && isAbandoned(existing, owner)) {
      return new Decision.Remove(existing);
    }
    Pod sample = census.sample();
    // A guess at the owner's minimum could start part of a gang, so wait for the owner. One that
    // has live pods and no replicas is either about to lose them or out of date in the cache.
    if (sample == null
        || owner == null
        || namespace == null
        || owner.beingDeleted()
        || owner.workload().isEmptied()) {
      return new Decision.Leave();
    }
    GroupSettings settings;
    try {
      settings = GroupSettings.read(sample, owner, namespace);
    } catch (IllegalArgumentException invalid) {
      return withInvalidSettings(sample, owner, Failures.describe(invalid));
    }
    NetworkTopology topology = settings.topology();
    Workload workload =
        topology != null && topology.mode() == NetworkTopology.Mode.HARD
            ? owner.workload().confined()
            : owner.workload();
    int minimum = workload.minimum(settings.minMember(), census);
    Warning warning =
        census.isShortOf(minimum)
            ? workload
                .conflict(settings.minMember(), census)
                .map(conflict -> new Warning("UnreachableMinimum", conflict))
                .orElse(null)
            : null;
    return ensure(sample, owner, spec(sample, settings, minimum), warning);
  }

  private static boolean isAbandoned(PodGroup group, @Nullable Owner owner) {
    String name = group.getMetadata().getName();
    if (owner != null) {
      return owner.workload().isEmptied()
          && name.equals(PodGroupNames.forOwner(owner.reference().getUid()));
    }
    // Its owner was deleted with --cascade=orphan, so the garbage collector will never take it.
    return Absent.asEmpty(group.getMetadata().getOwnerReferences()).isEmpty()
        && name.equals(Metadata.annotations(group).get(Names.AUTOMATIC_GROUP));
  }

  /** A typing error neither starts part of a gang nor disturbs one that runs. */
  private Decision withInvalidSettings(Pod sample, Owner owner, String fault) {
    PodGroupSpec spec =
        existing == null
            ? new PodGroupSpec(HELD, Map.of(), Map.of(), Queue.DEFAULT, null, null, List.of())
            : existing.getSpec();
    String outcome =
        spec.minMember() == HELD
            ? "no pod starts until it is corrected"
            : "the last valid settings stay in force";
    return ensure(sample, owner, spec, new Warning("InvalidAnnotation", fault + ": " + outcome));
  }

  private PodGroupSpec spec(Pod sample, GroupSettings settings, int minimum) {
    Map<String, String> minResources = new TreeMap<>();
    PodRequests.of(sample)
        .forEach((resource, amount) -> {
          long total = amount > Long.MAX_VALUE / minimum ? Long.MAX_VALUE : amount * minimum;
          minResources.put(resource, Quantities.format(resource, total));
        });
    return new PodGroupSpec(
        minimum,
        existing == null ? Map.of() : existing.getSpec().minTaskMember(),
        minResources,
        settings.queue(),
        sample.getSpec().getPriorityClassName(),
        settings.topology(),
        existing == null ? List.of() : existing.getSpec().subGroupPolicy());
  }

  private Decision ensure(Pod sample, Owner owner, PodGroupSpec spec, @Nullable Warning warning) {
    String name = PodGroupNames.automatic(sample);
    Map<String, String> annotations = new TreeMap<>();
    Map<String, String> labels = new TreeMap<>();
    if (existing != null) {
      copy(
          Metadata.annotations(existing),
          annotations,
          key -> !isInherited(key) && !key.equals(Names.WAITING_HINT));
      copy(Metadata.labels(existing), labels, key -> !POD_LABELS.contains(key));
    }
    copy(owner.annotations(), annotations, GroupPlanner::isInherited);
    copy(Metadata.annotations(sample), annotations, POD_ANNOTATIONS::contains);
    copy(Metadata.labels(sample), labels, POD_LABELS::contains);
    annotations.put(Names.AUTOMATIC_GROUP, name);
    if (warning != null) {
      annotations.put(Names.WAITING_HINT, warning.message());
    }
    PodGroup group = new PodGroup();
    group.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(sample.getMetadata().getNamespace())
            .withName(name)
            .withOwnerReferences(owner.reference())
            .withAnnotations(annotations)
            .withLabels(labels)
            .build());
    group.setSpec(spec);
    group.setStatus(new PodGroupStatus(PodGroupStatus.Phase.PENDING, 0, 0, 0, List.of()));
    return new Decision.Ensure(group, owner.subject(), warning);
  }

  private static boolean isInherited(String annotation) {
    return annotation.startsWith(Names.VOLCANO_PREFIX) || POD_ANNOTATIONS.contains(annotation);
  }

  private static void copy(
      Map<String, String> from, Map<String, String> to, Predicate<String> keys) {
    from.forEach((key, value) -> {
      if (keys.test(key)) {
        to.put(key, value);
      }
    });
  }
}
