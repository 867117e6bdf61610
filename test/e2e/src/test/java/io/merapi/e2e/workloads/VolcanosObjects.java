package io.merapi.e2e.workloads;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Workloads;
import io.merapi.kube.MergePatch;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes objects as Volcano's controllers and scheduler do, by their source of August 2026. The
 * names are spelt out, so that a change to one of Merapi's constants shows.
 */
record VolcanosObjects(Cluster cluster) {
  static final String NODE = "node";

  /** With the defaults of Volcano's admission. */
  static final String JOB_SPEC =
      """
      schedulerName: volcano, queue: default, maxRetry: 3, minAvailable: 2,
      tasks: [{name: worker, replicas: 2, minAvailable: 2, maxRetry: 3, template: {
        metadata: {}, spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}}]
      """;

  private static final String GROUP_NAME = "scheduling.k8s.io/group-name";

  static String now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  /** The type is as {@code v1/Secret}, and the fields are in YAML's flow style. */
  HasMetadata create(String type, String name, @Nullable HasMetadata owner, String fields) {
    int slash = type.lastIndexOf('/');
    var object = parse(fields);
    object.setApiVersion(type.substring(0, slash));
    object.setKind(type.substring(slash + 1));
    object.setMetadata(object.getMetadata() == null ? new ObjectMeta() : object.getMetadata());
    object.getMetadata().setName(name);
    object
        .getMetadata()
        .setOwnerReferences(owner == null ? List.of() : List.of(controlledBy(owner)));
    return cluster.client().resource(object).create();
  }

  HasMetadata setStatus(HasMetadata object, String fields) {
    var changed = (GenericKubernetesResource) cluster.client().resource(object).get();
    changed.setAdditionalProperty("status", parse(fields).getAdditionalProperties());
    return cluster.client().resource(changed).updateStatus();
  }

  /** A Job of two workers. It has been restarted once, so neither of its counters is zero. */
  HasMetadata job(
      String name, @Nullable HasMetadata owner, String moreSpec, String phase, String moreStatus) {
    HasMetadata job =
        create(
            "batch.volcano.sh/v1alpha1/Job",
            name,
            owner,
            "spec: {%s, %s}".formatted(JOB_SPEC, moreSpec));
    return setStatus(
        job,
        """
        state: {phase: %s, lastTransitionTime: "%s"},
        conditions: [{status: %1$s, lastTransitionTime: "%2$s"}],
        minAvailable: 2, version: 1, retryCount: 1, runningDuration: 1m30.5s, %s
        """
            .formatted(phase, now(), moreStatus));
  }

  /** Such a Job with its PodGroup and both its pods. */
  HasMetadata runningJob(
      String name, @Nullable HasMetadata owner, String moreSpec, String moreStatus) {
    String counts = "running: 2, taskStatusCount: {worker: {phase: {Running: 2}}}, ";
    HasMetadata job = job(name, owner, moreSpec, "Running", counts + moreStatus);
    group(job, "Running");
    pods(job, NODE);
    return job;
  }

  HasMetadata completedJob(String name, @Nullable HasMetadata owner) {
    return job(
        name,
        owner,
        "",
        "Completed",
        "succeeded: 2, taskStatusCount: {worker: {phase: {Succeeded: 2}}}");
  }

  HasMetadata group(HasMetadata job, String phase) {
    return group(groupOf(job), job, "minMember: 2, minTaskMember: {worker: 2}", phase);
  }

  void pods(HasMetadata job, @Nullable String node) {
    pod(job, 0, node);
    pod(job, 1, node);
  }

  Pod pod(HasMetadata job, int index, @Nullable String node) {
    String name = job.getMetadata().getName();
    Map<String, String> both =
        Map.of(
            "volcano.sh/job-name",
            name,
            "volcano.sh/queue-name",
            "default",
            "volcano.sh/task-spec",
            "worker",
            "volcano.sh/task-index",
            String.valueOf(index));
    return cluster.create(
        Workloads.pod(name, "")
            .editMetadata()
            .withName(name + "-worker-" + index)
            .withOwnerReferences(controlledBy(job))
            .addToLabels(both)
            .addToLabels("volcano.sh/job-namespace", cluster.namespace())
            .addToAnnotations(both)
            .addToAnnotations(GROUP_NAME, groupOf(job))
            .addToAnnotations("volcano.sh/job-version", "1")
            .addToAnnotations("volcano.sh/job-retry-count", "1")
            .addToAnnotations("volcano.sh/template-uid", name + "-worker")
            .endMetadata()
            .editSpec()
            .withRestartPolicy("Never")
            .withNodeName(node)
            .endSpec()
            .build());
  }

  /** What the plugins svc and ssh make. */
  List<HasMetadata> companions(HasMetadata job) {
    String name = job.getMetadata().getName();
    String pods =
        "{volcano.sh/job-name: %s, volcano.sh/job-namespace: %s}"
            .formatted(name, cluster.namespace());
    return List.of(
        create("v1/Service", name, job, "spec: {clusterIP: None, selector: %s}".formatted(pods)),
        create(
            "v1/ConfigMap",
            name + "-svc",
            job,
            """
            data: {worker.host: "%s-worker-0.%<s\\n%<s-worker-1.%<s", VC_WORKER_NUM: "2",
              VC_WORKER_HOSTS: "%<s-worker-0.%<s,%<s-worker-1.%<s"}
            """
                .formatted(name)),
        create(
            "networking.k8s.io/v1/NetworkPolicy",
            name,
            job,
            """
            spec: {podSelector: {matchLabels: %s}, policyTypes: [Ingress],
              ingress: [{from: [{podSelector: {matchLabels: %<s}}]}]}
            """
                .formatted(pods)),
        create(
            "v1/Secret",
            name + "-ssh",
            job,
            "stringData: {id_rsa: old, id_rsa.pub: old, authorized_keys: old, config: old}"));
  }

  /** Runs a Deployment of two pods, and returns its automatic PodGroup. */
  HasMetadata deployment(String name) {
    cluster.create(Workloads.deployment(2, Workloads.pod(name, "")).build());
    eventually(() -> assertThat(cluster.pods(name)).hasSize(2));
    HasMetadata owner = cluster.client().apps().replicaSets().list().getItems().getFirst();
    String group = "podgroup-" + owner.getMetadata().getUid();
    for (Pod pod : cluster.pods(name)) {
      MergePatch.of(pod).set(group, "metadata", "annotations", GROUP_NAME).apply(cluster.client());
      cluster.bindByHand(pod.getMetadata().getName(), NODE);
    }
    return group(group, owner, "minMember: 1", "Running");
  }

  private HasMetadata group(String name, HasMetadata owner, String minimums, String phase) {
    return create(
        "scheduling.volcano.sh/v1beta1/PodGroup",
        name,
        owner,
        """
        spec: {queue: default, minResources: {pods: "2", count/pods: "2"}, %s},
        status: {phase: %s, conditions: [{type: Scheduled, status: "True", transitionID: cycle,
          reason: tasks in gang are ready to be scheduled, lastTransitionTime: "%s"}]}
        """
            .formatted(minimums, phase, now()));
  }

  private GenericKubernetesResource parse(String fields) {
    return cluster
        .client()
        .getKubernetesSerialization()
        .unmarshal("---\n{" + fields + "}", GenericKubernetesResource.class);
  }

  private static String groupOf(HasMetadata job) {
    return job.getMetadata().getName() + "-" + job.getMetadata().getUid();
  }

  private static OwnerReference controlledBy(HasMetadata owner) {
    return new OwnerReference(
        owner.getApiVersion(),
        true,
        true,
        owner.getKind(),
        owner.getMetadata().getName(),
        owner.getMetadata().getUid());
  }
}
