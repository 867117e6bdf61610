package io.merapi.api;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.merapi.api.schema.Absent;
import java.util.Map;
import java.util.Optional;

/** Reads the parts of an object's metadata that may be absent. */
public final class Metadata {
  private Metadata() {}

  public static Map<String, String> annotations(HasMetadata object) {
    return Absent.asEmpty(object.getMetadata().getAnnotations());
  }

  public static Map<String, String> labels(HasMetadata object) {
    return Absent.asEmpty(object.getMetadata().getLabels());
  }

  /** An annotation's value. An empty one counts as absent. */
  public static Optional<String> annotation(HasMetadata object, String name) {
    return Optional.ofNullable(annotations(object).get(name)).filter(value -> !value.isEmpty());
  }

  /** The reference that makes this object the controller of another. */
  public static OwnerReference controlledBy(HasMetadata owner) {
    ObjectMeta metadata = owner.getMetadata();
    return new OwnerReference(
        owner.getApiVersion(), true, true, owner.getKind(), metadata.getName(), metadata.getUid());
  }

  /** The one owner that manages the object. */
  public static Optional<OwnerReference> controller(HasMetadata object) {
    return Absent.asEmpty(object.getMetadata().getOwnerReferences()).stream()
        .filter(owner -> Boolean.TRUE.equals(owner.getController()))
        .findFirst();
  }
}
