package io.merapi.api;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;

/** Which PodGroup a pod belongs to. The scheduler and the controllers agree without a write. */
public final class PodGroupNames {
  private static final String PREFIX = "podgroup-";

  private PodGroupNames() {}

  /** The group that the pod names, or else its automatic one. */
  public static String of(Pod pod) {
    return Metadata.annotation(pod, Names.GROUP_NAME).orElseGet(() -> automatic(pod));
  }

  /** Whether the pod's group is one that Merapi creates. */
  public static boolean isAutomatic(Pod pod) {
    return of(pod).equals(automatic(pod));
  }

  /** The automatic group of the pod's controller, or of the pod itself if it has none. */
  public static String automatic(Pod pod) {
    return forOwner(
        Metadata.controller(pod).map(OwnerReference::getUid).orElse(pod.getMetadata().getUid()));
  }

  /** Whether a name has the form of an automatic group's. */
  public static boolean looksAutomatic(String name) {
    return name.startsWith(PREFIX);
  }

  /** The automatic group of the owner with this UID. */
  public static String forOwner(String uid) {
    return PREFIX + uid;
  }
}
