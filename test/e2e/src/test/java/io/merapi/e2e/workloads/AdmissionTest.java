package io.merapi.e2e.workloads;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.merapi.api.Names;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.e2e.fixture.AdmissionOff;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command.Result;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Queues;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.e2e.fixture.Workloads;
import io.merapi.kube.MergePatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The chart's webhook configurations, between the real API server and the extender. */
@OnSandbox
class AdmissionTest {
  private static final String JOB =
      """
      apiVersion: batch.volcano.sh/v1alpha1
      kind: Job
      metadata: {name: train}
      spec: {%s}
      """;
  private static final String TEMPLATE =
      "template: {spec: {containers: [{name: main, image: busybox}]}}";

  private final Cluster cluster;
  @TempDir private Path folder;

  AdmissionTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void aQueueItsChildAndAJobGoInAsOneFileWhichCanBeAppliedAgainOrScaled() throws IOException {
    String queues =
        """
        # An older kubectl takes a file that starts with a brace for JSON.
        {apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: lab}}
        ---
        {apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: team}, spec: {parent: lab}}
        ---
        """;
    String manifest =
        queues
            + JOB.formatted(
                """
                queue: team, tasks: [{replicas: 2, TEMPLATE}],
                  volumes: [{mountPath: /data, volumeClaim: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]\
                """);
    try {
      apply(manifest).succeeded();
      JobSpec spec = job().getSpec();
      assertThat(List.of(spec.schedulerName(), spec.minAvailable(), spec.tasks().getFirst().name()))
          .isEqualTo(List.of("volcano", 2, "default0"));
      assertThat(new Queues(cluster).get("lab").getSpec().reclaimable()).isTrue();
      eventually(
          () -> assertThat(job().getSpec().volumes().getFirst().volumeClaimName()).isNotNull());
      JobSpec named = job().getSpec();

      apply(manifest.replace("replicas: 2", "replicas: 3")).succeeded();
      assertThat(job().getSpec().replicas()).isEqualTo(3);
      assertThat(job().getSpec().volumes()).isEqualTo(named.volumes());
      assertThat(apply(expanded(manifest).replace("busybox", "alpine")).failed())
          .contains("spec.tasks[0].template.spec.containers[0].image: job updates may not change");
    } finally {
      cluster.sandbox().kubectl("delete", "queue", "team", "lab", "--ignore-not-found").succeeded();
    }
  }

  @Test
  void oneRunShowsEveryFaultOfEveryKindAndTheWarnings() throws IOException {
    String output =
        apply(
                JOB.formatted(
                        """
                        minAvailable: 9, plugins: {svc: [--colour=red]}, policies: [{event: JobUpdated, action: AbortJob}],
                          tasks: [{name: a, TEMPLATE}, {name: a, template: {spec: {containers: [{name: a, imgae: a}]}}}]\
                        """)
                    + """
                    ---
                    {apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: lost}, spec: {queue: nowhere}}
                    ---
                    {apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: odd}, spec: {guarantee: {resource: {cpu: 1}}}}
                    ---
                    {apiVersion: batch.volcano.sh/v1alpha1, kind: CronJob, metadata: {name: nightly},
                     spec: {schedule: often, jobTemplate: {spec: {plugins: {big: []}, tasks: [{TEMPLATE}]}}}}
                    ---
                    {apiVersion: flow.volcano.sh/v1alpha1, kind: JobTemplate, metadata: {name: step}, spec: {}}
                    ---
                    {apiVersion: flow.volcano.sh/v1alpha1, kind: JobTemplate, metadata: {name: mpi},
                     spec: {plugins: {mpi: []}, tasks: [{name: worker, replicas: 1, TEMPLATE}]}}
                    ---
                    {apiVersion: flow.volcano.sh/v1alpha1, kind: JobTemplate, metadata: {name: unreadable},
                     spec: {plugins: {env: []}, tasks: [{template: {spec: {containers: 3}}}]}}
                    ---
                    {apiVersion: flow.volcano.sh/v1alpha1, kind: JobFlow, metadata: {name: flow},
                     spec: {flows: [{name: step, dependsOn: {targets: [absent]}}]}}
                    ---
                    {apiVersion: topology.volcano.sh/v1alpha1, kind: HyperNode, metadata: {name: empty}, spec: {tier: 1}}
                    ---
                    {apiVersion: topology.volcano.sh/v1alpha1, kind: HyperNode, metadata: {name: ahead},
                     spec: {tier: 1, members: [{type: Node, selector: {regexMatch: {pattern: "gpu(?=-1)"}}}]}}
                    """,
                "--dry-run=server")
            .failed();

    assertThat(output)
        .contains(
            "spec.minAvailable: job 'minAvailable' should not be greater than total replicas",
            "spec.tasks[1].name: duplicated task name a",
            "spec.tasks[1].template.spec.containers[0].image: is required",
            "Warning: spec.tasks[1].template.spec.containers[0].imgae: unknown field; did you mean image?",
            "Warning: spec.policies[0].event: has no effect",
            "Warning: spec.plugins",
            "The specified mpi master task was not found",
            "spec.tasks[0].template.spec.containers: must be a list",
            "spec.queue: unable to find queue: nowhere",
            "spec.deserved.cpu: deserved[cpu] must be >= guarantee[cpu]=1",
            "schedule is not a valid cron expression",
            "unable to find job plugin: big",
            "spec.tasks: No task specified in job spec",
            "jobflow Flow is not DAG: vertex is not defined",
            "spec.members: member must have at least one member",
            "spec.members[0].selector.regexMatch.pattern: member regexMatch pattern is invalid");
    assertThatThrownBy(
            () -> cluster.client().resources(Queue.class).withName(Queue.DEFAULT).dryRun().delete())
        .hasMessageContaining("`default` queue can not be deleted");
  }

  @Test
  void aFaultyJobFromBeforeCanBeScaledAndItsMetadataCostsNoCall() throws IOException {
    try (var _ = new AdmissionOff(cluster)) {
      apply(JOB.formatted("queue: nowhere, tasks: [{replicas: 1}]")).succeeded();
    }
    double calls = counted("apiserver_admission_webhook_request_total", "job.merapi.io");

    MergePatch.of(job()).set("yes", "metadata", "labels", "seen").apply(cluster.client());
    assertThat(counted("apiserver_admission_webhook_request_total", "job.merapi.io"))
        .isEqualTo(calls);

    apply(JOB.formatted("queue: nowhere, tasks: [{replicas: 2}]")).succeeded();
    assertThat(counted("apiserver_admission_webhook_request_total", "job.merapi.io"))
        .isGreaterThan(calls);
  }

  @Test
  void jobsPodGroupsAndPodsAreAdmittedWithoutAnApiRead() {
    Job job =
        cluster
            .client()
            .getKubernetesSerialization()
            .unmarshal(expanded(JOB.formatted("tasks: [{replicas: 100, TEMPLATE}]")), Job.class);
    Gang gang = Gang.named("train").pods(1, "cpu=1");
    double reads = readsOfQueues();

    for (int round = 0; round < 20; round++) {
      assertThat(cluster.client().resource(job).dryRun().create().getSpec().minAvailable())
          .isEqualTo(100);
      cluster.client().resource(gang.podGroup()).dryRun().create();
      assertThat(admitted(gang.members().getFirst()).getSchedulingGates()).hasSize(1);
    }

    assertThat(readsOfQueues()).isEqualTo(reads);
  }

  @Test
  void aResourceGroupTakesAPodFromAnotherSchedulerAndOutlastsABrokenEdit() {
    ConfigMap configMap =
        cluster
            .client()
            .configMaps()
            .inNamespace(Sandbox.NAMESPACE)
            .withName("volcano-admission-configmap")
            .require();
    Consumer<String> configure =
        text ->
            MergePatch.of(configMap)
                .set(text, "data", "volcano-admission.conf")
                .apply(cluster.sandbox().client());
    Pod pod =
        Workloads.pod("guest", "")
            .editMetadata()
            .addToAnnotations("volcano.sh/resource-group", "gpu")
            .endMetadata()
            .editSpec()
            .withSchedulerName("default-scheduler")
            .endSpec()
            .build();
    try {
      configure.accept(
          "resourceGroups: [{resourceGroup: gpu, schedulerName: volcano, labels: {pool: gpu}}]");
      eventually(() -> assertThat(admitted(pod).getSchedulerName()).isEqualTo("volcano"));

      configure.accept("resourceGroups: gpu");
      cluster.awaitEvent(
          "volcano-admission-configmap", "InvalidConfiguration", "resourceGroups: must be a list");
      assertThat(admitted(pod).getNodeSelector()).containsEntry("pool", "gpu");
      assertThat(admitted(pod).getSchedulingGates()).hasSize(1);
    } finally {
      configure.accept("");
    }
  }

  @Test
  void theWebhooksThatAreOffByDefaultWorkOnceTheyAreOn() throws IOException {
    new Queues(cluster).create("science", "");
    MergePatch.of(cluster.client().namespaces().withName(cluster.namespace()).require())
        .set("science", "metadata", "annotations", Names.QUEUE_NAME)
        .apply(cluster.client());
    PodGroup group = Gang.named("train").pods(1, "").podGroup();
    Pod pod =
        Workloads.pod("spare", "")
            .editMetadata()
            .addToAnnotations(Names.MIN_AVAILABLE, "0")
            .endMetadata()
            .build();
    assertThat(cluster.client().resource(group).dryRun().create().getSpec().queue())
        .isEqualTo(Queue.DEFAULT);
    admitted(pod);

    installWebhooks("admission.mutate.podgroups=true,admission.validate.pods=true");

    eventually(() -> {
      assertThatThrownBy(() -> admitted(pod)).hasMessageContaining("must be a positive integer");
      assertThat(cluster.client().resource(group).dryRun().create().getSpec().queue())
          .isEqualTo("science");
    });
    assertThat(
            apply(
                    JOB.formatted("tasks: [{TEMPLATE}]"),
                    "--dry-run=server",
                    "--output=jsonpath={.spec.queue}")
                .succeeded())
        .isEqualTo("science");
  }

  @Test
  void withoutWorkloadsNoWebhookMatchesTheirKinds() {
    assertThat(
            renderWebhooks(
                "workloads.enabled=false,admission.mutate.podgroups=true,admission.validate.queues=false"))
        .contains("mutatequeue.merapi.io", "mutatepodgroup.merapi.io")
        .doesNotContain("batch.volcano.sh", "flow.volcano.sh", "validatequeue.merapi.io");
  }

  /** As a second release would, but for the test's namespace alone and to the one extender. */
  private void installWebhooks(String values) {
    String authority =
        cluster
            .client()
            .secrets()
            .inNamespace(Sandbox.NAMESPACE)
            .withName("volcano-certificate")
            .require()
            .getData()
            .get("ca.crt");
    String yaml =
        renderWebhooks(values + ",webhook.url=" + cluster.sandbox().endpoint("WEBHOOK"))
            .replace("clientConfig:", "clientConfig:\n      caBundle: " + authority)
            .replace(
                "sideEffects: None",
                "sideEffects: None\n    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}"
                    .formatted(cluster.namespace()));
    List<HasMetadata> objects = cluster.client().getKubernetesSerialization().unmarshal(yaml);
    cluster.create(
        objects.stream()
            .filter(object -> object.getMetadata().getName().equals("other-admission"))
            .toList());
  }

  private String renderWebhooks(String values) {
    return cluster
        .sandbox()
        .helm(
            "template",
            "other",
            "manifests/merapi",
            "--show-only=templates/webhook.yaml",
            "--set=" + values)
        .succeeded();
  }

  private PodSpec admitted(Pod pod) {
    return cluster.client().resource(pod).dryRun().create().getSpec();
  }

  private Job job() {
    return cluster.client().resources(Job.class).withName("train").require();
  }

  private static String expanded(String text) {
    return text.replace("TEMPLATE", TEMPLATE);
  }

  private Result apply(String text, String... flags) throws IOException {
    Path file = Files.writeString(folder.resolve("manifest.yaml"), expanded(text));
    return cluster
        .sandbox()
        .kubectl(
            Stream.concat(
                    Stream.of("apply", "-n", cluster.namespace(), "-f", file), Stream.of(flags))
                .toArray());
  }

  private double readsOfQueues() {
    return counted("apiserver_request_total", "resource=\"queues\".*verb=\"(GET|LIST)\"");
  }

  /** The sum of the API server's series whose labels have a match of the pattern. */
  private double counted(String metric, String labels) {
    return cluster
        .client()
        .raw("/metrics")
        .lines()
        .filter(line -> line.startsWith(metric + "{"))
        .filter(Pattern.compile(labels).asPredicate())
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }
}
