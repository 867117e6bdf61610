package io.merapi.api.data;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.StandardCondition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps a workload in the clusters of a {@link DataSource}. */
@Model
@Group("datadependency.volcano.sh")
@Version("v1alpha1")
public final class DataSourceClaim
    extends CustomResource<DataSourceClaim.Spec, DataSourceClaim.Status> implements Namespaced {
  // Its phases. The second is also the type of its condition.
  public static final String PENDING = "Pending";
  public static final String BOUND = "Bound";

  @Override
  protected Spec initSpec() {
    return new Spec("", "", "", new Workload("", "", "", null), Map.of());
  }

  @Override
  protected Status initStatus() {
    return new Status(PENDING, null, List.of());
  }

  /** Which data, and for whom. */
  @Model
  public record Spec(
      @Required String system,
      @Required String dataSourceType,
      @JsonPropertyDescription("The spec.name of a DataSource.") @Required String dataSourceName,
      @Required Workload workload,
      @JsonPropertyDescription("Of several DataSources, one with the same goes first.")
          Map<String, String> attributes) {
    public Spec {
      attributes = Absent.asEmpty(attributes);
    }
  }

  /** An object of the claim's own namespace. */
  @Model
  public record Workload(
      @Required String apiVersion,
      @Required String kind,
      @Required String name,
      @Nullable String namespace) {}

  /** Whether a DataSource matches. */
  @Model
  public record Status(
      @Default(PENDING) @Nullable String phase,
      @Nullable String boundDataSource,
      List<StandardCondition> conditions) {
    public Status {
      conditions = Absent.asEmpty(conditions);
    }
  }
}
