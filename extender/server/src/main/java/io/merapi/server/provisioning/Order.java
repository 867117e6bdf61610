package io.merapi.server.provisioning;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplate;
import io.fabric8.kubernetes.api.model.PodTemplateBuilder;
import io.merapi.api.Metadata;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.kube.Watch;
import io.merapi.translate.configuration.Autoscaling;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What one gang asks for, as a request and its templates. A request cannot be changed, so its name
 * follows from its content: other demand is another request, and a restart finds the same one.
 */
final class Order {
  /** The label on all that we make. */
  static final String OURS = "merapi.io/node-demand";

  /** How many requests for the same demand have come to nothing. */
  static final String EARLIER_TRIES = "merapi.io/earlier-tries";

  private static final int LONGEST_PREFIX = 40;

  /** So many pods like this one. */
  record Part(Pod sample, int count) {}

  private final PodGroup group;
  private final List<Part> parts;
  private final Autoscaling settings;
  private final String name;

  Order(PodGroup group, List<Part> parts, Autoscaling settings) {
    this.group = group;
    this.parts = parts;
    this.settings = settings;
    // A pod's generation rises when its spec is changed, as a gated pod's tolerations can be.
    List<String> pods =
        parts.stream()
            .map(part ->
                "%d of %s at %s"
                    .formatted(
                        part.count(),
                        part.sample().getMetadata().getUid(),
                        part.sample().getMetadata().getGeneration()))
            .toList();
    String content =
        group.getMetadata().getUid()
            + settings.provisioningClass()
            + new TreeMap<>(settings.parameters())
            + pods;
    String digest = UUID.nameUUIDFromBytes(content.getBytes(StandardCharsets.UTF_8)).toString();
    String prefix = group.getMetadata().getName().replace('.', '-');
    this.name =
        prefix.substring(0, Math.min(prefix.length(), LONGEST_PREFIX))
            + "-"
            + digest.substring(digest.lastIndexOf('-') + 1);
  }

  PodGroup group() {
    return group;
  }

  String name() {
    return name;
  }

  String key() {
    return Watch.key(group.getMetadata().getNamespace(), name);
  }

  int podCount() {
    return parts.stream().mapToInt(Part::count).sum();
  }

  List<String> templateKeys() {
    return indices().mapToObj(index -> key() + "-" + index).toList();
  }

  List<PodTemplate> templates() {
    return indices().mapToObj(this::template).toList();
  }

  ProvisioningRequest request(int earlierTries) {
    ProvisioningRequest request = new ProvisioningRequest();
    request.setMetadata(
        metadata(name)
            .edit()
            .addToAnnotations(EARLIER_TRIES, Integer.toString(earlierTries))
            .build());
    request.setSpec(
        new ProvisioningRequest.Spec(
            settings.provisioningClass(),
            settings.parameters(),
            indices()
                .mapToObj(index ->
                    new ProvisioningRequest.PodSet(
                        new ProvisioningRequest.TemplateName(name + "-" + index),
                        parts.get(index).count()))
                .toList()));
    return request;
  }

  private IntStream indices() {
    return IntStream.range(0, parts.size());
  }

  private PodTemplate template(int index) {
    Pod sample = parts.get(index).sample();
    PodSpec spec = new PodSpecBuilder(sample.getSpec()).build();
    spec.setSchedulingGates(List.of());
    spec.setEphemeralContainers(List.of());
    Stream.concat(spec.getInitContainers().stream(), spec.getContainers().stream())
        .forEach(Order::dropWhatMayBeSecret);
    return new PodTemplateBuilder()
        .withMetadata(metadata(name + "-" + index))
        .withNewTemplate()
        .withNewMetadata()
        .withLabels(Metadata.labels(sample))
        .endMetadata()
        .withSpec(spec)
        .endTemplate()
        .build();
  }

  private static void dropWhatMayBeSecret(Container container) {
    container.setCommand(List.of());
    container.setArgs(List.of());
    container.setEnv(List.of());
  }

  private ObjectMeta metadata(String objectName) {
    return new ObjectMetaBuilder()
        .withNamespace(group.getMetadata().getNamespace())
        .withName(objectName)
        .addToLabels(OURS, "true")
        .addNewOwnerReference()
        .withApiVersion(group.getApiVersion())
        .withKind(group.getKind())
        .withName(group.getMetadata().getName())
        .withUid(group.getMetadata().getUid())
        .withController(true)
        .endOwnerReference()
        .build();
  }
}
