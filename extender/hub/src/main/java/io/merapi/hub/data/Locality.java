package io.merapi.hub.data;

import io.merapi.api.batch.Job;
import io.merapi.api.batch.TaskSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;

/**
 * Where a workload's claims let it run.
 *
 * @param obstacle why it can run nowhere yet, or null
 * @param clusters those that hold all of its data, or null if it claims none
 * @param nodes those to prefer, by cluster
 */
public record Locality(
    @Nullable String obstacle, @Nullable Set<String> clusters, Map<String, Set<String>> nodes) {
  public static final Locality ANYWHERE = new Locality(null, null, Map.of());

  private static final int WEIGHT = 100;

  public boolean allows(String cluster) {
    return obstacle == null && (clusters == null || clusters.contains(cluster));
  }

  /** Has the pods of a job, whose templates are its own, prefer the nodes of one cluster. */
  public void steer(Job job, String cluster) {
    Set<String> names = nodes.getOrDefault(cluster, Set.of());
    for (TaskSpec task : names.isEmpty() ? List.<TaskSpec>of() : job.getSpec().tasks()) {
      ArrayNode terms =
          Objects.requireNonNull(task.template())
              .withObject("/spec/affinity/nodeAffinity")
              .withArrayProperty("preferredDuringSchedulingIgnoredDuringExecution");
      // A field's requirement takes one value.
      for (String name : names) {
        terms
            .addObject()
            .put("weight", WEIGHT)
            .putObject("preference")
            .putArray("matchFields")
            .addObject()
            .put("key", "metadata.name")
            .put("operator", "In")
            .putArray("values")
            .add(name);
      }
    }
  }
}
