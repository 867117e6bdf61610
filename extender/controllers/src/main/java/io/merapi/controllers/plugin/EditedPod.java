package io.merapi.controllers.plugin;

import static io.merapi.controllers.plugin.EditedContainer.plus;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.KeyToPathBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.merapi.api.Metadata;
import io.merapi.api.schema.Absent;
import io.merapi.policy.job.ContainerDraft;
import io.merapi.policy.job.JobView;
import io.merapi.policy.job.PodDraft;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries a plugin's changes into a pod. */
record EditedPod(Pod pod, JobView.Task task, int index) implements PodDraft {
  /** The root of a Secret's volume is writable by all, so sshd would not trust a key there. */
  private static final String SECRET_FOLDER = "keys";

  @Override
  public List<ContainerDraft> containers() {
    return List.copyOf(edited(spec().getContainers()).toList());
  }

  @Override
  public List<ContainerDraft> allContainers() {
    return List.copyOf(everyContainer());
  }

  @Override
  public Optional<String> annotation(String name) {
    return Metadata.annotation(pod, name);
  }

  @Override
  public void annotate(String name, String value) {
    Map<String, String> annotations = new LinkedHashMap<>(Metadata.annotations(pod));
    annotations.put(name, value);
    pod.getMetadata().setAnnotations(annotations);
  }

  @Override
  public void setHost(String hostname, String subdomain) {
    if (!DnsNames.isLabel(hostname) || !DnsNames.isLabel(subdomain)) {
      throw new IllegalArgumentException(
          "the host name %s and the subdomain %s must each be %s"
              .formatted(hostname, subdomain, DnsNames.LABEL_RULE));
    }
    spec().setHostname(hostname);
    spec().setSubdomain(subdomain);
  }

  @Override
  public void mountConfigMap(String name, String path) {
    mount(name, new VolumeBuilder().withNewConfigMap().withName(name).endConfigMap(), path, null);
  }

  @Override
  public void mountSecret(String name, List<String> keys, String path, int fileMode) {
    VolumeBuilder volume =
        new VolumeBuilder()
            .withNewSecret()
            .withSecretName(name)
            .withDefaultMode(fileMode)
            .withItems(
                keys.stream()
                    .map(key ->
                        new KeyToPathBuilder()
                            .withKey(key)
                            .withPath(SECRET_FOLDER + "/" + key)
                            .build())
                    .toList())
            .endSecret();
    mount(name, volume, path, SECRET_FOLDER);
  }

  @Override
  public void addInitContainer(String name, String image, List<String> command) {
    if (everyContainer().stream().anyMatch(other -> other.name().equals(name))) {
      return;
    }
    ResourceRequirements first =
        Absent.asEmpty(spec().getContainers()).stream()
            .findFirst()
            .map(Container::getResources)
            .orElseGet(ResourceRequirements::new);
    Container added =
        new ContainerBuilder()
            .withName(name)
            .withImage(image)
            .withNewResources()
            .withRequests(cpuAndMemory(first.getRequests()))
            .withLimits(cpuAndMemory(first.getLimits()))
            .endResources()
            .build();
    new EditedContainer(spec(), added).setCommand(command);
    spec().setInitContainers(plus(spec().getInitContainers(), added));
  }

  private void mount(String object, VolumeBuilder volume, String path, @Nullable String subPath) {
    List<String> taken = Absent.asEmpty(spec().getVolumes()).stream().map(Volume::getName).toList();
    String name = object;
    for (int number = 0; !DnsNames.isLabel(name) || taken.contains(name); number++) {
      name = "plugin-" + number;
    }
    spec().setVolumes(plus(spec().getVolumes(), volume.withName(name).build()));
    VolumeMountBuilder mount =
        new VolumeMountBuilder().withName(name).withMountPath(path).withSubPath(subPath);
    everyContainer().forEach(container -> container.mount(mount.build()));
  }

  private List<EditedContainer> everyContainer() {
    return Stream.concat(edited(spec().getInitContainers()), edited(spec().getContainers()))
        .toList();
  }

  private Stream<EditedContainer> edited(@Nullable List<Container> containers) {
    return Absent.asEmpty(containers).stream().map(each -> new EditedContainer(spec(), each));
  }

  private PodSpec spec() {
    return pod.getSpec();
  }

  private static Map<String, Quantity> cpuAndMemory(@Nullable Map<String, Quantity> amounts) {
    Map<String, Quantity> kept = new LinkedHashMap<>(Absent.asEmpty(amounts));
    kept.keySet().retainAll(Set.of("cpu", "memory"));
    return kept;
  }
}
