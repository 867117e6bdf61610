package io.merapi.controllers.podgroup;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.PodGroupNames;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Decides which group a pod's annotations should name. A name that a user gave always stays. */
public final class GroupNameAnnotations {
  private GroupNameAnnotations() {}

  /**
   * The annotations for a pod that is being created. A name of ours is dropped first, since it came
   * with a copy of another pod. A bare pod gets none yet, because it has no UID.
   */
  public static Map<String, String> forNewPod(Pod pod) {
    Map<String, String> annotations = new HashMap<>(Metadata.annotations(pod));
    if (isOurChoice(pod)) {
      annotations.remove(Names.GROUP_NAME);
      annotations.remove(Names.AUTOMATIC_GROUP);
    }
    if (isOursToName(pod) && Metadata.controller(pod).isPresent()) {
      annotations.putAll(naming(pod));
    }
    return annotations;
  }

  /**
   * The annotations that a stored pod lacks. An adopted pod moves to its new owner's group, or that
   * gang would be short of it. An orphan stays where it is, so that its gang holds together.
   */
  static Map<String, String> missingFrom(Pod pod) {
    boolean unnamed = Metadata.annotation(pod, Names.GROUP_NAME).isEmpty();
    boolean adopted =
        isOurChoice(pod) && Metadata.controller(pod).isPresent() && !PodGroupNames.isAutomatic(pod);
    return unnamed || adopted ? naming(pod) : Map.of();
  }

  private static boolean isOursToName(Pod pod) {
    return Metadata.annotation(pod, Names.GROUP_NAME).isEmpty() || isOurChoice(pod);
  }

  private static boolean isOurChoice(Pod pod) {
    Optional<String> chosen = Metadata.annotation(pod, Names.AUTOMATIC_GROUP);
    return chosen.isPresent() && chosen.equals(Metadata.annotation(pod, Names.GROUP_NAME));
  }

  private static Map<String, String> naming(Pod pod) {
    String group = PodGroupNames.automatic(pod);
    return Map.of(Names.GROUP_NAME, group, Names.AUTOMATIC_GROUP, group);
  }
}
