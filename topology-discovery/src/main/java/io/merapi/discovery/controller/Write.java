package io.merapi.discovery.controller;

import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Preconditions;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.topology.HyperNodeSpec;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One change to a HyperNode.
 *
 * @param before null to create it
 * @param after null to delete it
 */
record Write(Step step, @Nullable HyperNode before, @Nullable HyperNode after) {
  /** Tells our HyperNodes from those that Volcano has left, which bear a source's label too. */
  static final String MANAGED_BY = "app.kubernetes.io/managed-by";

  static final String MANAGER = "merapi-topology-discovery";

  /**
   * In order. Of two parents the older keeps a member, so a member that gains its new parent before
   * it loses the old one is never without.
   */
  enum Step {
    CREATE,
    WIDEN,
    CHANGE,
    DELETE,
    /** Last, so that an acceptance lasts until all that it allows is done. */
    SPEND_ACCEPTANCE
  }

  static boolean isMarked(HyperNode hyperNode) {
    return MANAGER.equals(Metadata.labels(hyperNode).get(MANAGED_BY));
  }

  static boolean acceptsShrink(HyperNode hyperNode) {
    return "true".equalsIgnoreCase(Metadata.annotations(hyperNode).get(Names.ACCEPT_SHRINK));
  }

  /** The wanted ones come with children before their parents. */
  static List<Write> between(List<HyperNode> current, List<HyperNode> wanted) {
    Map<String, HyperNode> left = new TreeMap<>();
    current.forEach(hyperNode -> left.put(Watch.key(hyperNode), hyperNode));
    List<Write> writes = new ArrayList<>();
    for (HyperNode after : wanted) {
      after.getMetadata().getLabels().put(MANAGED_BY, MANAGER);
      HyperNode before = left.remove(Watch.key(after));
      if (before == null) {
        writes.add(new Write(Step.CREATE, null, after));
        continue;
      }
      if (!isAsWanted(before, after)) {
        boolean widens =
            Set.copyOf(after.getSpec().members()).containsAll(before.getSpec().members());
        writes.add(new Write(widens ? Step.WIDEN : Step.CHANGE, before, after));
      }
      if (acceptsShrink(before)) {
        writes.add(new Write(Step.SPEND_ACCEPTANCE, before, after));
      }
    }
    left.values().stream()
        .sorted(Comparator.comparingLong(hyperNode -> -hyperNode.getSpec().tier()))
        .map(before ->
            new Write(acceptsShrink(before) ? Step.SPEND_ACCEPTANCE : Step.DELETE, before, null))
        .forEach(writes::add);
    writes.sort(Comparator.comparing(Write::step));
    return writes;
  }

  /** Labels and annotations that others have added are left alone. */
  private static boolean isAsWanted(HyperNode current, HyperNode wanted) {
    HyperNodeSpec spec = wanted.getSpec();
    // Volcano's CRD before 1.14 drops the tier's name, however often it is written.
    var withoutTierName = new HyperNodeSpec(spec.tier(), null, spec.members());
    return (current.getSpec().equals(spec) || current.getSpec().equals(withoutTierName))
        && Metadata.labels(current).entrySet().containsAll(Metadata.labels(wanted).entrySet())
        && Metadata.annotation(current, Names.DEAD_RAILS)
            .equals(Metadata.annotation(wanted, Names.DEAD_RAILS));
  }

  String name() {
    return Watch.key(Objects.requireNonNull(after == null ? before : after));
  }

  String verb() {
    return before == null ? "create" : after == null ? "delete" : "update";
  }

  /** Each names the UID, so none lands on a HyperNode that has taken the name since. */
  void apply(KubernetesClient client) {
    if (before == null) {
      client.resource(Objects.requireNonNull(after)).create();
    } else if (after == null) {
      client.raw(
          "/apis/%s/hypernodes/%s".formatted(before.getApiVersion(), name()),
          "DELETE",
          new DeleteOptionsBuilder()
              .withPreconditions(new Preconditions(null, before.getMetadata().getUid()))
              .build());
    } else if (step == Step.SPEND_ACCEPTANCE) {
      MergePatch.of(before).set(null, "metadata", "annotations", Names.ACCEPT_SHRINK).apply(client);
    } else {
      MergePatch.of(before)
          .change(before.getSpec(), after.getSpec(), "spec")
          .set(Metadata.labels(after), "metadata", "labels")
          .set(
              Metadata.annotations(after).get(Names.DEAD_RAILS),
              "metadata",
              "annotations",
              Names.DEAD_RAILS)
          .apply(client);
    }
  }
}
