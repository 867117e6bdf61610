package io.merapi.controllers.podgroup;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;

/** Objects as the API server would give them, all in the namespace {@code team}. */
final class Fixtures {
  static final String GROUP = "podgroup-owner";
  static final OwnerReference OWNER =
      new OwnerReferenceBuilder().withUid("owner").withController(true).build();

  private Fixtures() {}

  static <T> T parse(String yaml, Class<T> type) {
    return new KubernetesSerialization().unmarshal(yaml, type);
  }

  static Pod pod(String uid, Stage stage, Map<String, String> annotations) {
    Pod pod =
        parse(
            """
            metadata: {namespace: team, creationTimestamp: "2026-01-01T00:00:00Z"}
            spec:
              schedulerName: volcano
              priorityClassName: high
              containers: [{name: main, resources: {requests: {cpu: 500m, memory: 1Gi}}}]
            status: {phase: Pending}
            """,
            Pod.class);
    pod.getMetadata().setUid(uid);
    pod.getMetadata().setOwnerReferences(List.of(OWNER));
    pod.getMetadata().setAnnotations(annotations);
    pod.getSpec().setNodeName(stage == Stage.WAITING ? null : "node");
    switch (stage) {
      case LEAVING -> pod.getMetadata().setDeletionTimestamp("2026-01-02T00:00:00Z");
      case SUCCEEDED -> pod.getStatus().setPhase("Succeeded");
      case FAILED -> pod.getStatus().setPhase("Failed");
      case WAITING, PLACED -> {}
    }
    return pod;
  }
}
