package io.merapi.api.data;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.StandardCondition;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Says which clusters hold some data. */
@Model
@Group("datadependency.volcano.sh")
@Version("v1alpha1")
public final class DataSource extends CustomResource<DataSource.Spec, DataSource.Status> {
  /** An annotation: {@code CLUSTER/NODE}, with commas or white space between them. */
  public static final String PREFERRED_NODES = "merapi.io/preferred-nodes";

  @Override
  protected Spec initSpec() {
    return new Spec("", "", "", new Locality(List.of()), Map.of(), null);
  }

  @Override
  protected Status initStatus() {
    return new Status(List.of(), 0, List.of());
  }

  /** A claim matches it by the first three fields. */
  @Model
  public record Spec(
      @JsonPropertyDescription("Such as hive or s3.") @Required String system,
      @JsonPropertyDescription("Such as table or bucket.") @Required String type,
      @JsonPropertyDescription("The data's name in that system.") @Required String name,
      @Required Locality locality,
      Map<String, String> attributes,
      @JsonPropertyDescription("With Delete, it goes when its last claim does. Default: Retain.")
          @Nullable String reclaimPolicy) {
    public Spec {
      locality = Objects.requireNonNullElse(locality, new Locality(List.of()));
      attributes = Absent.asEmpty(attributes);
    }
  }

  /** The clusters that hold the data. */
  @Model
  public record Locality(
      @Required @JsonInclude(JsonInclude.Include.ALWAYS) List<String> clusterNames) {
    public Locality {
      clusterNames = Absent.asEmpty(clusterNames);
    }
  }

  /** The claims that are bound to it. */
  @Model
  public record Status(
      List<ObjectReference> claimRefs, @Int32 int boundClaims, List<StandardCondition> conditions) {
    public Status {
      claimRefs = Absent.asEmpty(claimRefs);
      conditions = Absent.asEmpty(conditions);
    }
  }
}
