package io.merapi.server.consultation;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.engine.spec.GroupRef;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The bodies of calls, with the JSON names of Volcano's request types. */
final class Requests {
  private final Snapshot cluster;

  Requests(Snapshot cluster) {
    this.cluster = cluster;
  }

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  ObjectNode sessionOpen() {
    ObjectNode request = object();
    ObjectNode jobs = request.putObject("Jobs");
    cluster
        .groups()
        .forEach((ref, group) -> jobs.set(Infos.idOf(ref), jobOf(group, TaskStatus::of)));
    ObjectNode nodes = request.putObject("Nodes");
    ObjectNode revocable = request.putObject("RevocableNodes");
    cluster
        .nodes()
        .forEach((name, node) -> {
          ObjectNode info = nodeOf(node);
          nodes.set(name, info);
          if (!info.path("RevocableZone").asString().isEmpty()) {
            revocable.set(name, info);
          }
        });
    ObjectNode queues = request.putObject("Queues");
    cluster.queues().forEach((name, queue) -> queues.set(name, Infos.queue(queue)));
    ObjectNode namespaces = request.putObject("NamespaceInfo");
    for (ResourceQuota quota : cluster.quotas()) {
      String namespace = quota.getMetadata().getNamespace();
      namespaces
          .withObjectProperty(namespace)
          .put("Name", namespace)
          .withObjectProperty("QuotaStatus")
          .putPOJO(quota.getMetadata().getName(), quota.getStatus());
    }
    return request;
  }

  ObjectNode sessionClose() {
    return object();
  }

  ObjectNode predicate(Pod pod, Node node) {
    return object().set("task", Infos.task(pod)).set("node", nodeOf(node));
  }

  ObjectNode prioritize(Pod pod, List<Node> nodes) {
    ObjectNode request = object().set("task", Infos.task(pod));
    request.putArray("nodes").addAll(nodes.stream().map(this::nodeOf).toList());
    return request;
  }

  ObjectNode eviction(Pod evictor, List<Pod> evictees) {
    ObjectNode request = object().set("evictor", Infos.task(evictor));
    request.putArray("evictees").addAll(evictees.stream().map(Infos::task).toList());
    return request;
  }

  ObjectNode job(PodGroup group) {
    return object().set("job", jobOf(group, TaskStatus::of));
  }

  /** Volcano asks once it has tried the pods on nodes, so a service counts the allocated ones. */
  ObjectNode jobAsIfPlaced(PodGroup group) {
    Function<Pod, TaskStatus> placed =
        pod -> TaskStatus.of(pod) == TaskStatus.PENDING ? TaskStatus.ALLOCATED : TaskStatus.of(pod);
    return object().set("job", jobOf(group, placed));
  }

  ObjectNode queue(Queue queue) {
    return object().set("queue", Infos.queue(queue));
  }

  ObjectNode task(Pod pod, TaskStatus status) {
    return object().set("task", Infos.task(pod, status));
  }

  private ObjectNode nodeOf(Node node) {
    return Infos.node(node, cluster.residentsOf(node.getMetadata().getName()));
  }

  private ObjectNode jobOf(PodGroup group, Function<Pod, TaskStatus> statusOf) {
    GroupRef ref = Snapshot.refOf(group);
    return Infos.job(group, cluster.specOf(ref), cluster.membersOf(ref), statusOf);
  }
}
