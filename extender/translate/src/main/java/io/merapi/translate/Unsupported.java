package io.merapi.translate;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueSpec;
import io.merapi.api.vgpu.VgpuResources;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Names the fields and annotations of Volcano that an object uses and that nothing acts on. */
final class Unsupported {
  private static final List<String> ON_PODS =
      List.of("scheduling.volcano.sh/queue-allocation-gate");

  private static final List<String> ON_GROUPS = List.of("volcano.sh/task-topology");

  private final Set<String> names = new TreeSet<>();

  private Unsupported(HasMetadata object, List<String> annotations) {
    annotations.forEach(name -> addIf(Metadata.annotation(object, name).isPresent(), name));
  }

  static List<String> in(Pod pod) {
    return new Unsupported(pod, ON_PODS).words();
  }

  static List<String> in(PodGroup group) {
    return new Unsupported(group, ON_GROUPS).words();
  }

  static List<String> in(Queue queue) {
    QueueSpec spec = queue.getSpec();
    return new Unsupported(queue, List.of())
        .addIf(!spec.extendClusters().isEmpty(), "spec.extendClusters")
        .addIf(isSet(spec.type()), "spec.type")
        .addUncounted(spec.capability())
        .addUncounted(spec.deserved())
        .addUncounted(spec.guarantee() == null ? Map.of() : spec.guarantee().resource())
        .words();
  }

  /** A percentage is counted as memory. */
  private Unsupported addUncounted(Map<String, String> amounts) {
    String percentage = VgpuResources.DEFAULT.percentage();
    return addIf(amounts.containsKey(percentage), percentage);
  }

  private static boolean isSet(@Nullable String text) {
    return text != null && !text.isEmpty();
  }

  private Unsupported addIf(boolean isUsed, String name) {
    if (isUsed) {
      names.add(name);
    }
    return this;
  }

  private List<String> words() {
    return names.isEmpty()
        ? List.of()
        : List.of("not supported, and without effect: " + String.join(", ", names));
  }
}
