package io.merapi.bench.cluster;

import io.merapi.api.Names;
import io.merapi.bench.cluster.Api.Write;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.stream.IntStream;

/** The objects that are submitted. They leave nothing for a webhook to fill in. */
final class Manifests {
  static final int GANG_SIZE = 8;
  static final String PODS = "/api/v1/namespaces/default/pods";
  static final String GROUPS = "/apis/scheduling.volcano.sh/v1beta1/namespaces/default/podgroups";
  static final String JOBS = "/apis/batch.volcano.sh/v1alpha1/namespaces/default/jobs";

  /** No webhook is called for an object with this label. */
  static final String ADMITTED = "admitted";

  private Manifests() {}

  static String nodeName(int index) {
    return "node-" + index;
  }

  static Write node(int index) {
    return post(
        "/api/v1/nodes",
        """
        {"metadata": {"name": "%s", "labels": {"kubernetes.io/hostname": "%<s"}},
         "status": {"capacity": %s, "allocatable": %<s,
                    "conditions": [{"type": "Ready", "status": "True"}]}}\
        """
            .formatted(
                nodeName(index),
                """
                {"cpu": "96", "memory": "1Ti", "pods": "110", "nvidia.com/gpu": "8"}\
                """));
  }

  static List<String> membersOf(String gang) {
    return IntStream.range(0, GANG_SIZE).mapToObj(index -> gang + "-" + index).toList();
  }

  static String gangOf(String member) {
    return member.substring(0, member.lastIndexOf('-'));
  }

  static Write group(String name, boolean isAdmitted) {
    return post(
        GROUPS,
        """
        {"apiVersion": "scheduling.volcano.sh/v1beta1", "kind": "PodGroup",
         "metadata": {"name": "%s", "labels": {%s}},
         "spec": {"minMember": %d, "queue": "default"}}\
        """
            .formatted(name, labels(isAdmitted), GANG_SIZE));
  }

  /** One that is admitted is as the contender's webhook would have left it. */
  static Write member(String name, Contender contender, boolean isAdmitted) {
    String gate =
        isAdmitted && contender.gatesPods() ? "{\"name\": \"" + Names.GANG_GATE + "\"}" : "";
    return post(
        PODS,
        """
        {"metadata": {"name": "%s", "labels": {%s}, "annotations": {"%s": "%s"}},
         "spec": {"schedulerName": "%s", "schedulingGates": [%s], %s}}\
        """
            .formatted(
                name,
                labels(isAdmitted),
                Names.GROUP_NAME,
                gangOf(name),
                contender.schedulerName(),
                gate,
                containers(1)));
  }

  static Write lonePod(String name, Contender contender) {
    return post(
        PODS,
        """
        {"metadata": {"name": "%s"}, "spec": {"schedulerName": "%s", %s}}\
        """
            .formatted(name, contender.schedulerName(), containers(1)));
  }

  /** A member of a gang that is on its node already. */
  static Write resident(String name, String schedulerName, int node, int gpus) {
    return post(
        PODS,
        """
        {"metadata": {"name": "%s", "labels": {%s}, "annotations": {"%s": "%s"}},
         "spec": {"schedulerName": "%s", "nodeName": "%s", %s}}\
        """
            .formatted(
                name,
                labels(true),
                Names.GROUP_NAME,
                gangOf(name),
                schedulerName,
                nodeName(node),
                containers(gpus)));
  }

  /** What a kubelet reports once the pod has started. */
  static Write start(String pod) {
    return new Write(
        HttpMethod.PATCH,
        PODS + "/" + pod + "/status",
        """
        {"status": {"phase": "Running", "startTime": "%s", "hostIP": "10.0.0.1", "podIP": "10.1.0.1",
         "conditions": [
          {"type": "PodReadyToStartContainers", "status": "True", "lastTransitionTime": "%<s"},
          {"type": "Initialized", "status": "True", "lastTransitionTime": "%<s"},
          {"type": "Ready", "status": "True", "lastTransitionTime": "%<s"},
          {"type": "ContainersReady", "status": "True", "lastTransitionTime": "%<s"},
          {"type": "PodScheduled", "status": "True", "lastTransitionTime": "%<s"}],
         "containerStatuses": [{"name": "main", "ready": true, "started": true, "restartCount": 0,
          "state": {"running": {"startedAt": "%<s"}}, "image": "example.org/train:1",
          "imageID": "example.org/train@sha256:%064x", "containerID": "containerd://%064x"}]}}\
        """
            .formatted("2026-01-01T00:00:00Z", 1, pod.hashCode()));
  }

  static Write job(String name, Contender contender) {
    return post(
        JOBS,
        """
        {"apiVersion": "batch.volcano.sh/v1alpha1", "kind": "Job", "metadata": {"name": "%s"},
         "spec": {"schedulerName": "%s", "queue": "default", "maxRetry": 3, "minAvailable": %d,
          "tasks": [{"name": "worker", "maxRetry": 3, "replicas": %<d, "minAvailable": %<d,
                     "template": {"spec": {"restartPolicy": "Never", %s}}}]}}\
        """
            .formatted(name, contender.schedulerName(), GANG_SIZE, containers(1)));
  }

  static Write binding(String pod, int node) {
    return post(
        PODS + "/" + pod + "/binding",
        """
        {"metadata": {"name": "%s"}, "target": {"kind": "Node", "name": "%s"}}\
        """
            .formatted(pod, nodeName(node)));
  }

  /** Of one object, or of a whole collection. */
  static Write deletion(String path) {
    return new Write(HttpMethod.DELETE, path + "?gracePeriodSeconds=0", "");
  }

  private static String labels(boolean isAdmitted) {
    return isAdmitted ? "\"" + ADMITTED + "\": \"true\"" : "";
  }

  private static String containers(int gpus) {
    return """
    "containers": [{"name": "main", "image": "example.org/train:1",
      "command": ["python", "train.py"], "env": [{"name": "EPOCHS", "value": "90"}],
      "resources": {"requests": {"cpu": "1", "memory": "4Gi"}, "limits": {%s}}}]\
    """
        .formatted(gpus == 0 ? "" : "\"nvidia.com/gpu\": \"" + gpus + "\"");
  }

  private static Write post(String path, String body) {
    return new Write(HttpMethod.POST, path, body);
  }
}
