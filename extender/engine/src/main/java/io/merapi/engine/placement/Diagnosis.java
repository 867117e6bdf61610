package io.merapi.engine.placement;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.protocol.Obstacles;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.topology.Domain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why some batches find no room, in figures.
 *
 * @param limit null if no amount falls short
 */
public record Diagnosis(Obstacles.@Nullable Limit limit, Obstacles.NodeSurvey nodes) {
  /** Takes the permitted domain that comes nearest, if there is one. It leaves the trial undone. */
  static Diagnosis of(
      Cluster cluster, Trial trial, Packer packer, List<Batch> batches, @Nullable Scope nearest) {
    Pod stuck = nearest == null ? null : packer.packUntilStuck(batches, nearest);
    int placed = trial.placedSince(0).size();
    trial.undoTo(0);
    Pod pod = stuck == null ? batches.getFirst().sample() : stuck;
    Objections objections = new Objections(cluster.resources(), pod, cluster.nodes().all());
    if (nearest == null || stuck == null) {
      return new Diagnosis(null, objections.survey(null));
    }
    Domain domain = nearest.domain();
    boolean isWhole = domain.parent() == null;
    Obstacles.Scope scope = isWhole ? Obstacles.Scope.CLUSTER : Obstacles.Scope.HYPERNODE;
    Amounts demand = Batch.demandOf(batches);
    int resource = cluster.resources().shortOf(demand, domain.free()::get);
    Obstacles.Limit limit =
        resource < 0
            ? objections.leastLack()
            : new Obstacles.Limit(
                scope,
                domain.name(),
                cluster.resources().nameOf(resource),
                demand.get(resource),
                domain.free().get(resource),
                domain.size().get(resource));
    String words = "has room for %d of the %d pods".formatted(placed, Batch.countPods(batches));
    return new Diagnosis(
        limit, objections.survey(isWhole ? null : new Obstacles.Miss(scope, domain.name(), words)));
  }
}
