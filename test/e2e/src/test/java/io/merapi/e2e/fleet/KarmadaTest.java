package io.merapi.e2e.fleet;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Cluster.steadily;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.batch.Job;
import io.merapi.api.training.HyperJob;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.Queues;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.e2e.fixture.Workloads;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Serialization;
import io.merapi.sandbox.Component;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A hub against Karmada's own CRDs. None of Karmada's programs runs: the test makes the bindings
 * that its detector would, and a CRD of ours stands in for its aggregated API of clusters.
 */
class KarmadaTest {
  private static final String FOUR = "nvidia.com/gpu=4";
  private static final String JOB = "batch.volcano.sh/v1alpha1 Job";
  private static final String HYPERJOB_WITH_DATA =
      """
      kind: DataSource
      metadata: {name: corpus}
      spec: {system: s3, type: bucket, name: corpus, locality: {clusterNames: [west, north]}}
      ---
      kind: DataSourceClaim
      metadata: {name: corpus}
      spec:
        system: s3
        dataSourceType: bucket
        dataSourceName: corpus
        workload: {apiVersion: training.volcano.sh/v1alpha1, kind: HyperJob, name: llm}
      ---
      kind: HyperJob
      metadata: {name: llm}
      spec:
        replicatedJobs:
        - name: trainer
          replicas: 2
          clusterNames: [east, west]
          templateSpec:
            tasks:
            - {name: worker, replicas: 1, template: {spec: {containers: [{name: main, image: trainer}]}}}
      """;

  private static Sandbox sandbox;

  @BeforeAll
  static void start(@TempDir Path crds) throws IOException {
    try (Stream<Path> own = Files.list(Command.ROOT.resolve("manifests/merapi/crds"))) {
      Stream<Path> foreign =
          Stream.of(
                  "work.karmada.io_resourcebindings.yaml",
                  "policy.karmada.io_propagationpolicies.yaml")
              .map(Fleet::foreignCrd);
      for (Path file : Stream.concat(own, foreign).toList()) {
        Files.copy(file, crds.resolve(file.getFileName()));
      }
    }
    Files.writeString(
        crds.resolve("clusters.yaml"),
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: clusters.cluster.karmada.io}
        spec:
          group: cluster.karmada.io
          scope: Cluster
          names: {kind: Cluster, plural: clusters}
          versions:
          - {name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
        """);
    sandbox = Sandbox.up("karmada", "--hub", "--set=hub.karmada=true", "--crds", crds);
    for (String name : List.of("east", "west")) {
      create(
          sandbox.client(),
          """
          apiVersion: cluster.karmada.io/v1alpha1
          kind: Cluster
          metadata: {name: %s}
          status:
            conditions: [{type: Ready, status: "True"}]
            resourceSummary: {allocatable: {cpu: "64", memory: 1Ti, pods: "110", nvidia.com/gpu: "16"}}
          """
              .formatted(name));
    }
  }

  @AfterAll
  static void stop() {
    sandbox.close();
  }

  @Test
  void bindingsAreHeldAndReleasedInQueueOrderWithinTheLimit() {
    try (Cluster hub = new Cluster(sandbox)) {
      new Queues(hub).create("team", "capability: {nvidia.com/gpu: 8}");
      hub.create(Workloads.priorityClass("urgent", 10));
      Jobs first = Jobs.named(hub, "first").task("worker", 2, FOUR).with("queue: team").submit();
      assertThat(isSuspended(bind(hub, JOB, "first", "suspension: {dispatching: true}"))).isTrue();
      awaitRelease(hub, "first");
      assertThat(binding(hub, "first").<Boolean>get("spec", "suspension", "dispatching")).isTrue();
      assertThat(isSuspended(bind(hub, "v1 ConfigMap", "settings", ""))).isFalse();

      hub.create(
          Workloads.deployment(
                  2,
                  Workloads.pod("serve", FOUR)
                      .editMetadata()
                      .addToAnnotations(Names.QUEUE_NAME, "team")
                      .endMetadata())
              .editSpec()
              .withPaused(true)
              .endSpec()
              .build());
      bind(hub, "apps/v1 Deployment", "serve", "");
      Jobs.named(hub, "urgent")
          .task("worker", 2, FOUR)
          .with("queue: team\npriorityClassName: urgent")
          .submit();
      bind(hub, JOB, "urgent", "");
      awaitReason(hub, "urgent", "queue team has a capability of 8 with 8 in use");
      sandbox.kill(Component.EXTENDER);
      sandbox.start(Component.EXTENDER);
      eventually(() ->
          assertThat(Fleet.vcctl(sandbox, "explain job urgent -n " + hub.namespace()))
              .contains("in place 1 of 2", "capability of 8"));

      MergePatch.of(first.get())
          .set("Completed", "status", "state", "phase")
          .applyToStatus(hub.client());
      awaitRelease(hub, "urgent");
      steadily(() -> assertThat(isSuspended(binding(hub, "serve"))).isTrue());
      hub.client().resources(Job.class).withName("urgent").delete();
      awaitRelease(hub, "serve");
    }
  }

  @Test
  void aHyperJobsPartsAreReleasedTogetherToTheClustersOfItsData() {
    try (Cluster hub = new Cluster(sandbox)) {
      Fleet.apply(hub, HYPERJOB_WITH_DATA);
      eventually(() ->
          assertThat(
                  hub.client()
                      .resources(Job.class)
                      .withLabel(HyperJob.NAME, "llm")
                      .list()
                      .getItems())
              .hasSize(2));
      assertThat(
              sandbox
                  .kubectl(
                      "get",
                      "propagationpolicy",
                      "llm-trainer-1",
                      "-n",
                      hub.namespace(),
                      "-o",
                      "jsonpath={.spec.placement.clusterAffinity}")
                  .succeeded())
          .isEqualTo("{\"clusterNames\":[\"east\",\"west\"]}");

      String placement = "placement: {clusterAffinity: {clusterNames: [east, west]}}";
      bind(hub, JOB, "llm-trainer-0", placement);
      awaitReason(hub, "llm-trainer-0", "yet to make the ResourceBinding of llm-trainer-1");
      bind(hub, JOB, "llm-trainer-1", placement);

      for (String part : List.of("llm-trainer-0", "llm-trainer-1")) {
        awaitRelease(hub, part);
        assertThat(
                binding(hub, part)
                    .<List<String>>get("spec", "placement", "clusterAffinity", "clusterNames"))
            .containsExactly("west");
        MergePatch.of(Jobs.named(hub, part).get())
            .set("Completed", "status", "state", "phase")
            .applyToStatus(hub.client());
      }
      eventually(() ->
          assertThat(
                  hub.client()
                      .resources(HyperJob.class)
                      .withName("llm")
                      .require()
                      .getStatus()
                      .hasEnded())
              .isTrue());
    }
  }

  @Test
  void aJobThatOnlyHasTheNameOfAPartWaitsInItsOwnQueue() {
    try (Cluster hub = new Cluster(sandbox)) {
      new Queues(hub).create("tight", "capability: {nvidia.com/gpu: 4}");
      Jobs.named(hub, "first").task("worker", 1, FOUR).with("queue: tight").submit();
      bind(hub, JOB, "first", "");
      awaitRelease(hub, "first");
      Jobs.named(hub, "llm-trainer-1").task("worker", 1, FOUR).with("queue: tight").submit();
      bind(hub, JOB, "llm-trainer-1", "");
      Fleet.apply(
          hub, HYPERJOB_WITH_DATA.substring(HYPERJOB_WITH_DATA.indexOf("kind: HyperJob\n")));
      eventually(() ->
          assertThat(hub.client().resources(Job.class).withName("llm-trainer-0").get())
              .isNotNull());
      bind(hub, JOB, "llm-trainer-0", "");

      awaitReason(hub, "llm-trainer-0", "yet to make the ResourceBinding of llm-trainer-1");
      awaitReason(hub, "llm-trainer-1", "queue tight");
    }
  }

  /** The type is an API version and a kind. */
  private static GenericKubernetesResource bind(
      Cluster hub, String type, String name, String field) {
    return create(
        hub.client(),
        """
        apiVersion: work.karmada.io/v1alpha2
        kind: ResourceBinding
        metadata: {name: %1$s, namespace: %2$s}
        spec:
          resource: {apiVersion: %3$s, name: %1$s, namespace: %2$s}
          %4$s
        """
            .formatted(name, hub.namespace(), type.replace(" ", ", kind: "), field));
  }

  private static GenericKubernetesResource create(KubernetesClient client, String yaml) {
    return client
        .resource(Serialization.shared().unmarshal(yaml, GenericKubernetesResource.class))
        .create();
  }

  private static GenericKubernetesResource binding(Cluster hub, String name) {
    return hub.client()
        .genericKubernetesResources("work.karmada.io/v1alpha2", "ResourceBinding")
        .withName(name)
        .require();
  }

  private static boolean isSuspended(GenericKubernetesResource binding) {
    return Boolean.TRUE.equals(binding.get("spec", "suspension", "scheduling"));
  }

  private static void awaitRelease(Cluster hub, String name) {
    eventually(() -> assertThat(isSuspended(binding(hub, name))).as(name).isFalse());
  }

  private static void awaitReason(Cluster hub, String name, String words) {
    eventually(() ->
        assertThat(Metadata.annotation(binding(hub, name), "merapi.io/waiting").orElse(""))
            .contains(words));
    assertThat(isSuspended(binding(hub, name))).isTrue();
  }
}
