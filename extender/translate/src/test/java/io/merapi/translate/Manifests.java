package io.merapi.translate;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.Names;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.topology.HyperNode;

/** Objects from the insides of YAML flow mappings. Their UIDs are their names after "uid-". */
final class Manifests {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  private Manifests() {}

  static <T extends HasMetadata> T of(Class<T> kind, String name, String metadata, String rest) {
    return YAML.unmarshal(
        "---\n{metadata: {name: %s, uid: uid-%s, %s}, %s}".formatted(name, name, metadata, rest),
        kind);
  }

  static Node node(String name, String labels) {
    return node(name, labels, "");
  }

  static Node node(String name, String labels, String spec) {
    return of(
        Node.class,
        name,
        "labels: {%s}".formatted(labels),
        "spec: {%s}, status: {allocatable: {cpu: 8, pods: 110}}".formatted(spec));
  }

  /** A pod of ours that waits, in the group "gang". */
  static Pod pod(String spec) {
    return pod("waiting", "", spec);
  }

  static Pod pod(String name, String labels, String spec) {
    return of(
        Pod.class,
        name,
        "namespace: team, labels: {%s}, annotations: {%s: gang}"
            .formatted(labels, Names.GROUP_NAME),
        "spec: {schedulerName: volcano, %s}".formatted(spec));
  }

  /** A bound pod of another scheduler. */
  static Pod resident(String name, String namespace, String node, String labels, String spec) {
    return of(
        Pod.class,
        name,
        "namespace: %s, labels: {%s}".formatted(namespace, labels),
        "spec: {nodeName: %s, %s}".formatted(node, spec));
  }

  static Namespace namespace(String name, String labels) {
    return of(Namespace.class, name, "labels: {%s}".formatted(labels), "");
  }

  static PodGroup group(String name, String spec) {
    return of(PodGroup.class, name, "namespace: team", "spec: {%s}".formatted(spec));
  }

  static Queue queue(String name, String spec) {
    return of(Queue.class, name, "", "spec: {%s}".formatted(spec));
  }

  static HyperNode hyperNode(String name, String members) {
    return of(HyperNode.class, name, "", "spec: {tier: 1, members: [%s]}".formatted(members));
  }

  static <T extends HasMetadata> T annotated(T object, String name, String value) {
    object.getMetadata().getAnnotations().put(name, value);
    return object;
  }
}
