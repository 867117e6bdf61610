package io.merapi.gpu.limiter;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.schema.Absent;
import java.util.stream.Stream;

/** A container's wish to run without the limiter. */
public final class OptOut {
  public static final String VARIABLE = "CUDA_DISABLE_CONTROL";

  private OptOut() {}

  public static boolean isSetBy(Pod pod, String container) {
    return Stream.concat(
            pod.getSpec().getContainers().stream(),
            Absent.asEmpty(pod.getSpec().getInitContainers()).stream())
        .filter(each -> each.getName().equals(container))
        .flatMap(each -> Absent.asEmpty(each.getEnv()).stream())
        .anyMatch(variable ->
            variable.getName().equals(VARIABLE)
                && String.valueOf(variable.getValue()).matches("(?i)true|1"));
  }
}
