package io.merapi.controllers.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.merapi.api.schema.Absent;
import io.merapi.policy.job.ContainerDraft;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries a plugin's changes into a container of a pod. */
record EditedContainer(PodSpec pod, Container container) implements ContainerDraft {
  private static final Pattern EXPANDED_BY_KUBELET = Pattern.compile("\\$(?=[$(])");

  /** A template may spell an absent list as null. */
  static <T> List<T> plus(@Nullable List<T> list, T element) {
    List<T> longer = new ArrayList<>(Absent.asEmpty(list));
    longer.add(element);
    return longer;
  }

  @Override
  public String name() {
    return requireNonNullElse(container.getName(), "");
  }

  @Override
  public Optional<String> variable(String name) {
    return Absent.asEmpty(container.getEnv()).stream()
        .filter(variable -> name.equals(variable.getName()))
        .reduce((_, later) -> later)
        .map(EnvVar::getValue);
  }

  @Override
  public void setVariable(String name, String value) {
    if ((name + value).getBytes(UTF_8).length > LONGEST_VARIABLE) {
      throw new IllegalArgumentException(
          name + " would exceed the 128 KiB that Linux allows a variable");
    }
    container.setEnv(plus(container.getEnv(), new EnvVar(name, literal(value), null)));
  }

  @Override
  public void setVariableFrom(String name, String configMap, String key) {
    EnvVar variable =
        new EnvVarBuilder()
            .withName(name)
            .withNewValueFrom()
            .withNewConfigMapKeyRef(key, configMap, true)
            .endValueFrom()
            .build();
    container.setEnv(plus(container.getEnv(), variable));
  }

  @Override
  public void openPort(String name, int port) {
    // On the host's network each is a host port, which the API server lets only one container have.
    boolean sharesPorts =
        Boolean.TRUE.equals(pod.getHostNetwork())
            && Absent.asEmpty(pod.getContainers()).contains(container);
    boolean isDeclared =
        (sharesPorts ? pod.getContainers() : List.of(container))
            .stream()
                .flatMap(EditedContainer::ports)
                .anyMatch(each -> Objects.equals(each.getContainerPort(), port));
    if (!isDeclared) {
      boolean isNameTaken = ports(container).anyMatch(each -> name.equals(each.getName()));
      ContainerPort opened =
          new ContainerPortBuilder()
              .withName(isNameTaken ? null : name)
              .withContainerPort(port)
              .build();
      container.setPorts(plus(container.getPorts(), opened));
    }
  }

  @Override
  public void setCommand(List<String> command) {
    container.setCommand(command.stream().map(EditedContainer::literal).toList());
  }

  void mount(VolumeMount mount) {
    if (Absent.asEmpty(container.getVolumeMounts()).stream()
        .anyMatch(other -> mount.getMountPath().equals(other.getMountPath()))) {
      throw new IllegalArgumentException(
          "container %s already mounts a volume at %s".formatted(name(), mount.getMountPath()));
    }
    container.setVolumeMounts(plus(container.getVolumeMounts(), mount));
  }

  private static Stream<ContainerPort> ports(Container container) {
    return Absent.asEmpty(container.getPorts()).stream();
  }

  private static String literal(String text) {
    return EXPANDED_BY_KUBELET.matcher(text).replaceAll("\\$\\$");
  }
}
