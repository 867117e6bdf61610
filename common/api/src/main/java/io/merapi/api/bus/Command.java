package io.merapi.api.bus;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.Metadata;
import io.merapi.api.hub.HubNames;
import io.merapi.api.schema.Model;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A request to act on another object, deleted by whoever serves it. It has no spec or status. */
@Model
@Group("bus.volcano.sh")
@Version("v1alpha1")
public final class Command extends CustomResource<Void, Void> implements Namespaced {
  public static final String OPEN_QUEUE = "OpenQueue";
  public static final String CLOSE_QUEUE = "CloseQueue";
  public static final String SYNC_QUEUE = "SyncQueue";

  /** Timestamps are in whole seconds. Within one, resource versions tell, which are numbers. */
  public static final Comparator<Command> OLDEST_FIRST =
      Comparator.comparing(
          Command::getMetadata,
          Comparator.comparing(ObjectMeta::getCreationTimestamp)
              .thenComparingInt(metadata -> metadata.getResourceVersion().length())
              .thenComparing(ObjectMeta::getResourceVersion));

  @JsonPropertyDescription("What to do, such as OpenQueue or CloseQueue.")
  private @Nullable String action;

  @JsonPropertyDescription("The object to do it to.")
  private @Nullable Target target;

  @JsonPropertyDescription("Why, in one word.")
  private @Nullable String reason;

  @JsonPropertyDescription("Why, in a sentence.")
  private @Nullable String message;

  /** Has the fields of an owner reference. */
  @Model
  public record Target(
      @Required String apiVersion,
      @Required String kind,
      @Required String name,
      @Required String uid,
      @Nullable Boolean controller,
      @Nullable Boolean blockOwnerDeletion) {}

  /** Its UID, or that of the Command that a hub repeats by it, which is then served only once. */
  public String identity() {
    return Metadata.annotation(this, HubNames.FORWARDED_FROM).orElse(getMetadata().getUid());
  }

  public @Nullable String getAction() {
    return action;
  }

  public void setAction(@Nullable String action) {
    this.action = action;
  }

  public @Nullable Target getTarget() {
    return target;
  }

  public void setTarget(@Nullable Target target) {
    this.target = target;
  }

  public @Nullable String getReason() {
    return reason;
  }

  public void setReason(@Nullable String reason) {
    this.reason = reason;
  }

  public @Nullable String getMessage() {
    return message;
  }

  public void setMessage(@Nullable String message) {
    this.message = message;
  }
}
