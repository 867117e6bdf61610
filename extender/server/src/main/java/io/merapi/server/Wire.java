package io.merapi.server;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.PodRef;
import io.merapi.kube.http.BadRequestException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The messages of kube-scheduler's extender protocol. Field names are matched in any letter case,
 * on both sides. Each accessor that checks its field answers a bad one with a 400.
 */
final class Wire {
  private Wire() {}

  /** The request of filter and prioritize. It has whole nodes unless nodeCacheCapable is set. */
  record NodeArguments(
      @Nullable Pod pod, @Nullable NodeItems nodes, @Nullable List<String> nodeNames) {
    Pod checkedPod() {
      return checked(pod);
    }

    List<String> candidates() {
      if (nodeNames != null) {
        return nodeNames.stream().map(name -> required(name, "each of NodeNames")).toList();
      }
      return Absent.asEmpty(required(nodes, "NodeNames or Nodes").items()).stream()
          .map(node ->
              required(
                  required(required(node, "each of Nodes").getMetadata(), "each node's metadata")
                      .getName(),
                  "each node's name"))
          .toList();
    }

    /** An answer in the same form as this request. */
    FilterResult answer(
        Set<String> passed, Map<String, String> failed, Map<String, String> unresolvable) {
      if (nodeNames != null || nodes == null) {
        return new FilterResult(null, List.copyOf(passed), failed, unresolvable);
      }
      List<Node> kept =
          Absent.asEmpty(nodes.items()).stream()
              .filter(node -> passed.contains(node.getMetadata().getName()))
              .toList();
      return new FilterResult(new NodeItems(kept), null, failed, unresolvable);
    }
  }

  record NodeItems(@Nullable List<Node> items) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record FilterResult(
      @JsonProperty("Nodes") @Nullable NodeItems nodes,
      @JsonProperty("NodeNames") @Nullable List<String> nodeNames,
      @JsonProperty("FailedNodes") Map<String, String> failed,
      @JsonProperty("FailedAndUnresolvableNodes") Map<String, String> unresolvable) {}

  record HostPriority(@JsonProperty("Host") String host, @JsonProperty("Score") long score) {}

  record BindArguments(
      @Nullable String podName,
      @Nullable String podNamespace,
      @Nullable String podUid,
      @Nullable String node) {
    PodRef ref() {
      return new PodRef(
          required(podUid, "PodUID"),
          objectName(podNamespace, "PodNamespace"),
          objectName(podName, "PodName"));
    }

    String checkedNode() {
      return objectName(node, "Node");
    }
  }

  record BindResult(@JsonProperty("Error") String error) {}

  record PreemptArguments(
      @Nullable Pod pod,
      @Nullable Map<String, Victims> nodeNameToVictims,
      @Nullable Map<String, MetaVictims> nodeNameToMetaVictims) {
    Pod checkedPod() {
      return checked(pod);
    }

    Map<String, MetaVictims> victimsByNode() {
      Map<String, MetaVictims> byNode = new TreeMap<>();
      Absent.asEmpty(nodeNameToVictims)
          .forEach((node, victims) ->
              byNode.put(node, required(victims, "each node's victims").toMeta()));
      Absent.asEmpty(nodeNameToMetaVictims)
          .forEach((node, victims) -> byNode.put(node, required(victims, "each node's victims")));
      return byNode;
    }
  }

  record Victims(@Nullable List<Pod> pods, long numPdbViolations) {
    MetaVictims toMeta() {
      return new MetaVictims(
          Absent.asEmpty(pods).stream()
              .map(pod -> new MetaPod(uidOf(required(pod, "each victim"))))
              .toList(),
          numPdbViolations);
    }
  }

  record MetaVictims(
      @JsonProperty("Pods") @Nullable List<MetaPod> pods,
      @JsonProperty("NumPDBViolations") long budgetViolations) {
    List<String> uids() {
      return Absent.asEmpty(pods).stream()
          .map(pod -> required(required(pod, "each victim").uid(), "each victim's UID"))
          .toList();
    }
  }

  record MetaPod(@JsonProperty("UID") @Nullable String uid) {}

  record PreemptResult(
      @JsonProperty("NodeNameToMetaVictims") Map<String, MetaVictims> victimsByNode) {}

  private static Pod checked(@Nullable Pod pod) {
    Pod present = required(pod, "Pod");
    required(present.getMetadata(), "Pod.metadata");
    required(present.getSpec(), "Pod.spec");
    return present;
  }

  private static String uidOf(HasMetadata object) {
    return required(
        required(object.getMetadata(), "each pod's metadata").getUid(), "each pod's metadata.uid");
  }

  /** These names become part of an API path. */
  private static String objectName(@Nullable String name, String field) {
    if (!required(name, field).matches("[a-z0-9][-a-z0-9.]{0,252}")) {
      throw new BadRequestException(field + " is not the name of a Kubernetes object");
    }
    return required(name, field);
  }

  private static <T> T required(@Nullable T value, String field) {
    if (value == null || value.equals("")) {
      throw new BadRequestException("the request needs " + field);
    }
    return value;
  }
}
