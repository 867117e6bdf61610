package io.merapi.engine.placement;

import io.merapi.engine.cluster.Pod;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.topology.Domain;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Words for why some batches find no room. It places pods to find out, so it needs a trial. */
final class Shortage {
  private static final int OBJECTIONS_SHOWN = 5;

  private final ResourceIndex resources;
  private final Packer packer;
  private final List<Batch> batches;
  private final String subject;

  Shortage(ResourceIndex resources, Packer packer, List<Batch> batches, String subject) {
    this.resources = resources;
    this.packer = packer;
    this.batches = batches;
    this.subject = subject;
  }

  String describe(Reach reach) {
    Scope scope = reach.nearestMiss(batches);
    Domain anchor = reach.anchor();
    if (scope == null) {
      return anchor == null
          ? "%s must stay within one HyperNode of tier %d or lower, and there is none"
              .formatted(reach.owner(), reach.highestTier())
          : "%s's members already span %s, which is above its highest allowed tier %d"
              .formatted(reach.owner(), anchor.name(), reach.highestTier());
    }
    String shortage = describeIn(scope, reach.minResources());
    if (scope.domain().parent() == null) {
      return shortage;
    }
    return anchor == null
        ? "no HyperNode of tier %d or lower has room; in the closest, %s"
            .formatted(reach.highestTier(), shortage)
        : "%s must stay in HyperNode %s with its other members; %s"
            .formatted(reach.owner(), scope.domain().name(), shortage);
  }

  String describeIn(Scope scope, Amounts minResources) {
    Domain domain = scope.domain();
    if (domain.nodes().isEmpty()) {
      return domain.name() + " has no nodes";
    }
    Amounts demand = scope.hasTotalsFor(minResources) ? Batch.demandOf(batches) : minResources;
    int resource = resources.shortOf(demand, domain.free()::get);
    if (resource >= 0) {
      return "%s needs %s %s, but %s has %s free"
          .formatted(
              subject,
              resources.format(resource, demand.get(resource)),
              resources.nameOf(resource),
              domain.name(),
              resources.format(resource, domain.free().get(resource)));
    }
    Pod stuck =
        Objects.requireNonNullElse(
            packer.packUntilStuck(batches, scope), batches.getFirst().sample());
    int size = Batch.countPods(batches);
    long placed =
        batches.stream()
            .flatMap(batch -> batch.pods().stream())
            .filter(pod -> pod.node() != null)
            .count();
    String outcome =
        size == 1
            ? "%s fits no node of %s".formatted(subject, domain.name())
            : "%s has room for %d of the %d pods that must start together, and pod %s fits nowhere"
                .formatted(domain.name(), placed, size, stuck.name());
    return outcome + ": " + count(new Objections(resources, stuck, domain.nodes()).counts());
  }

  /** Lists the commonest objections, each with how many nodes raise it. */
  static String count(Map<String, Integer> objections) {
    String shown =
        objections.entrySet().stream()
            .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
            .limit(OBJECTIONS_SHOWN)
            .map(entry ->
                "%d %s with %s"
                    .formatted(
                        entry.getValue(), entry.getValue() == 1 ? "node" : "nodes", entry.getKey()))
            .collect(Collectors.joining("; "));
    return objections.size() > OBJECTIONS_SHOWN ? shown + "; and others" : shown;
  }
}
