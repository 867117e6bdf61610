package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobPhase;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The life of a release, from the built images on a real kubelet, for {@code make test-install}.
 */
class InstallRun {
  private static final String RELEASE = "volcano";
  private static final String DEPLOYMENT = "deployment/volcano-scheduler";
  private static final String OURS = "--namespace=" + Sandbox.NAMESPACE;

  private Sandbox sandbox;
  private Cluster cluster;
  private Worker worker;
  private int jobs;

  @Test
  void aRunningJobOutlastsAllThatIsDoneToMerapi() throws IOException {
    try (Sandbox started = Worker.start("install", ProcessHandle.current(), "--bare")) {
      sandbox = started;
      load("extender");
      load("kube-scheduler");
      try {
        liveThrough();
      } catch (RuntimeException | AssertionError failure) {
        System.err.println(sandbox.kubectl("get", "pods", "--all-namespaces").output());
        System.err.println(
            sandbox.kubectl("events", "--all-namespaces", "--types=Warning").output());
        System.err.println(logs());
        throw failure;
      }
    }
  }

  private void liveThrough() throws IOException {
    install();
    cluster = new Cluster(sandbox);
    worker = new Worker(cluster);
    checkTheControlPlaneIsRestricted();
    runAJobToItsEnd();
    Jobs training = job("train", "until [ -e /tmp/done ]; do sleep 1; done").submit();
    training.awaitPhase(JobPhase.RUNNING);

    explainThroughTheApiServer();

    upgrade("extender.port=8899,webhook.certificateLifetime=1m");
    runAJobToItsEnd();
    admitJobsThroughTwoRenewals();
    helm("rollback", RELEASE);
    runAJobToItsEnd();

    attachAnotherKubeScheduler();

    loseEveryReplica();
    runAJobToItsEnd();

    uninstall();
    install();
    runAJobToItsEnd();

    for (Pod pod : training.pods()) {
      assertThat(Pods.status(pod).getRestartCount()).isZero();
      worker.exec(pod.getMetadata().getName(), "touch /tmp/done").succeeded();
    }
    training.awaitPhase(JobPhase.COMPLETED);
    assertThat(training.creations()).isEqualTo(Map.of("worker-0", 1L, "worker-1", 1L));
    cluster.close(); // Which audits all that happened.
  }

  /** The proxy picks either replica. */
  private void explainThroughTheApiServer() {
    for (int tries = 0; tries < 4; tries++) {
      String answer =
          Command.run(
                  "bin/vcctl",
                  "explain",
                  "job",
                  "train",
                  "--namespace",
                  cluster.namespace(),
                  "--kubeconfig",
                  sandbox.kubeconfig())
              .succeeded();
      assertThat(answer).contains("train runs.", "worker (2 pods)");
    }
  }

  private void install() {
    helm(
        "install",
        RELEASE,
        "manifests/merapi",
        "--create-namespace",
        "--values=test/harness/values.yaml",
        "--set=kubeScheduler.image=merapi/kube-scheduler:test",
        // Three replicas must fit this machine during an upgrade.
        "--set=extender.resources.requests.cpu=50m,kubeScheduler.resources.requests.cpu=50m");
  }

  private void upgrade(String values) {
    helm("upgrade", RELEASE, "manifests/merapi", "--reuse-values", "--set=" + values);
  }

  /** These webhooks fail closed, so a single lapse of trust would throw. */
  private void admitJobsThroughTwoRenewals() {
    var secret =
        sandbox.client().secrets().inNamespace(Sandbox.NAMESPACE).withName("volcano-certificate");
    Job probe = Jobs.named(cluster, "probe").task("worker", 1, "").build();
    Set<String> certificates = new HashSet<>();
    Cluster.await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> {
          cluster.client().resource(probe).dryRun().create();
          certificates.add(secret.require().getData().get("tls.crt"));
          return certificates.size() > 2;
        });
  }

  private void attachAnotherKubeScheduler() throws IOException {
    OwnScheduler own = new OwnScheduler(sandbox);
    upgrade("attach.enabled=true,attach.tlsSecret=attach");
    own.startBesideTheCharts();
    runAJobToItsEnd();
    cluster.create(
        Pods.pod("guest", "volcano.sh/vgpu-cores=1")
            .editSpec()
            .withSchedulerName(OwnScheduler.NAME)
            .endSpec()
            .build());
    eventually(() -> assertThat(cluster.nodesOf("guest")).hasSize(1));
    cluster.deletePods("guest");

    upgrade("kubeScheduler.enabled=false");
    own.startInPlaceOfTheCharts();
    var launcher = Pods.container(Pods.MAIN, "cpu=10m", "true").build();
    job("mixed", "cuda-probe size")
        .task("launcher", 1, "", "{}", pod -> pod.editSpec().withContainers(launcher).endSpec())
        .submit()
        .awaitPhase(JobPhase.COMPLETED);
    checkTheShareOf("mixed");

    own.stop();
    upgrade("attach.enabled=false,kubeScheduler.enabled=true");
  }

  /** The API server names each pod of the namespace that the profile would refuse. */
  private void checkTheControlPlaneIsRestricted() {
    String warnings =
        sandbox
            .kubectl(
                "label",
                "namespace",
                Sandbox.NAMESPACE,
                "pod-security.kubernetes.io/enforce=restricted",
                "--dry-run=server")
            .succeeded();
    assertThat(warnings).contains("volcano-device-plugin-vgpu").doesNotContain("volcano-scheduler");
  }

  /** The webhooks then hold up neither an ordinary pod nor their own. */
  private void loseEveryReplica() {
    sandbox.kubectl("scale", DEPLOYMENT, OURS, "--replicas=0").succeeded();
    eventually(() -> assertThat(replicas()).isEmpty());
    worker.run(
        Pods.pod("ordinary", "cpu=10m")
            .editSpec()
            .withSchedulerName("default-scheduler")
            .endSpec());
    sandbox.kubectl("scale", DEPLOYMENT, OURS, "--replicas=2").succeeded();
    sandbox.kubectl("rollout", "status", DEPLOYMENT, OURS).succeeded();
  }

  private void uninstall() {
    cluster.submit(Gang.named("waiting").pods(1, "cpu=1000"));
    assertThat(cluster.pod("waiting-0").getSpec().getSchedulingGates()).hasSize(1);
    assertThat(cluster.pod("train-worker-0").getFinalizers()).hasSize(1);
    Path program = Command.ROOT.resolve("bin/extender");
    assertThat(Command.run(program, "clean-up", "--kubeconfig=" + sandbox.kubeconfig()).failed())
        .contains("still installed");

    helm("uninstall", RELEASE);

    KubernetesClient client = cluster.client();
    var webhooks = client.admissionRegistration().v1();
    assertThat(webhooks.mutatingWebhookConfigurations().list().getItems()).isEmpty();
    assertThat(webhooks.validatingWebhookConfigurations().list().getItems()).isEmpty();
    assertThat(cluster.pod("waiting-0").getSpec().getSchedulingGates()).isEmpty();
    assertThat(client.pods().list().getItems()).flatMap(HasMetadata::getFinalizers).isEmpty();
    assertThat(Jobs.named(cluster, "train").pods()).hasSize(2);
    eventually(
        () -> assertThat(client.pods().inNamespace(Sandbox.NAMESPACE).list().getItems()).isEmpty());
  }

  private void runAJobToItsEnd() {
    String name = "short-" + jobs++;
    job(name, "cuda-probe size").submit().awaitPhase(JobPhase.COMPLETED);
    checkTheShareOf(name);
  }

  private void checkTheShareOf(String job) {
    assertThat(Seen.parse(worker.log(job + "-worker-0")))
        .isEqualTo(worker.grantedTo(job + "-worker-0").getFirst());
  }

  private Jobs job(String name, String script) {
    var container = Pods.container(Pods.MAIN, Pods.memory(4096), "sh", "-c", script).build();
    return Jobs.named(cluster, name)
        .task("worker", 2, "", "{}", pod -> pod.editSpec().withContainers(container).endSpec());
  }

  private List<Pod> replicas() {
    var pods = sandbox.client().pods().inNamespace(Sandbox.NAMESPACE);
    return pods.withLabel("app.kubernetes.io/name", "merapi").list().getItems();
  }

  private String logs() {
    String selector = "--selector=app.kubernetes.io/name=merapi";
    return sandbox.kubectl("logs", OURS, selector, "--all-containers", "--prefix").output();
  }

  private void helm(String... arguments) {
    sandbox
        .helm(
            Stream.concat(Stream.of(arguments), Stream.of(OURS, "--wait", "--timeout=3m"))
                .toArray())
        .succeeded();
  }

  /** The node sees the sandbox's own folder, and none other for certain. */
  private void load(String image) throws IOException {
    Path tarball = Command.ROOT.resolve("target/images").resolve(image + ".tar");
    Path copy = Files.copy(tarball, sandbox.state(image + ".tar"));
    sandbox.run("enter", "ctr", "--namespace=k8s.io", "images", "import", copy).succeeded();
    Files.delete(copy);
  }
}
