package io.merapi.cli;

import static io.merapi.cli.ScriptedServer.JOBS;
import static io.merapi.cli.ScriptedServer.PODS;
import static io.merapi.cli.ScriptedServer.list;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** A path that no test scripts is not found, which for a collection means that it is empty. */
class DoctorTest extends WithServer {
  private static final String CRDS = "GET /apis/apiextensions.k8s.io/v1/customresourcedefinitions/";
  private static final String DEPLOYMENTS = "GET /apis/apps/v1/deployments";
  private static final String ALL_PODS = "GET /api/v1/pods";
  private static final String NODES = "GET /api/v1/nodes";
  private static final String QUEUES = "GET /apis/scheduling.volcano.sh/v1beta1/queues";
  private static final String LEASE =
      "GET /apis/coordination.k8s.io/v1/namespaces/batch/leases/big-scheduler";
  private static final String VOLCANOS_SCHEDULER =
      """
      {metadata: {name: old, namespace: legacy}, spec: {replicas: 1, template: {spec: {
        volumes: [{configMap: {name: old-conf}}],
        containers: [{image: "mirror:5000/vc-scheduler:v1.15.1"}]}}}}
      """;

  private String version = "v1.34.3";

  @Test
  void beforeTheInstallationVolcanoAndItsConfigurationAreWarnedOf() {
    server
        .on(
            DEPLOYMENTS,
            list(
                VOLCANOS_SCHEDULER,
                "{metadata: {name: agent, labels: {app: agent-scheduler}}, spec: {replicas: 1}}"))
        .on(
            "GET /api/v1/namespaces/legacy/configmaps/old-admission-configmap",
            "{kind: ConfigMap, data: {volcano-admission.conf: '#- resourceGroup: management'}}")
        .on(
            "GET /api/v1/namespaces/legacy/configmaps/old-controller-configmap",
            "{kind: ConfigMap, data: {volcano-controller.conf: 'sources: [{enabled: true}]'}}")
        .on(
            "GET /api/v1/namespaces/legacy/configmaps/old-conf",
            """
            {kind: ConfigMap, metadata: {name: old-conf, namespace: legacy},
             data: {volcano-scheduler.conf: "actions: enqueue"}}
            """)
        .on(
            CRDS + "queues.scheduling.volcano.sh",
            """
            {kind: CustomResourceDefinition, metadata: {name: queues.scheduling.volcano.sh,
              annotations: {meta.helm.sh/release-name: old, helm.sh/resource-policy: keep}}}
            """);
    version = "v1.31.0-eks-1";

    Run run = examine("-o json");

    assertThat(run.exit()).isEqualTo(Exit.DONE);
    assertFound(run, "versions warning", "v1.31.0-eks-1", "only with 1.32, 1.34");
    assertFound(run, "crds warning", "missing", "jobs.batch.volcano.sh");
    assertFound(run, "crds warning", "drops spec.weight");
    assertFound(run, "crds warning", "removing the Helm release old", "queues.scheduling");
    assertFound(run, "volcano warning", "scheduler runs", "Deployment legacy/old");
    assertFound(run, "configuration warning", "no allocate action", "ConfigMap legacy/old-conf");
    assertFound(run, "volcano warning", "an agent");
    assertFound(run, "configuration warning", "discovery.enabled");
    assertThat(run.out()).doesNotContain("resource groups");
    assertThat(server.lines()).allMatch(line -> line.startsWith("GET "));
  }

  @Test
  void afterItWhatIsLeftOfVolcanoIsAProblem() {
    install("--workloads=true", VOLCANOS_SCHEDULER, controllers(1));
    server
        .on(
            "GET /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations",
            list(
                "{metadata: {name: theirs}, webhooks: [{name: validatejob.volcano.sh}]}",
                "{metadata: {name: ours}, webhooks: [{name: validatejob.merapi.io}]}"))
        .raw(
            "POST " + JOBS,
            500,
            "{\"message\": \"failed calling webhook \\\"validatejob.volcano.sh\\\": no service\"}")
        .on(
            ALL_PODS,
            list(
                pod(
                    "held",
                    "",
                    "schedulingGates: [{name: scheduling.volcano.sh/queue-allocation-gate}]")));

    Run run = examine("-o json");

    assertThat(run.exit()).isEqualTo(Exit.UNWELL);
    assertFound(run, "volcano problem", "scheduler runs");
    assertFound(run, "volcano problem", "controllers run");
    assertFound(run, "volcano problem", "webhooks are registered", "Configuration theirs]");
    assertFound(run, "webhooks problem", "no Job can be created", "delete its configuration");
    assertFound(run, "webhooks problem", "gets no gate");
    assertFound(run, "workloads problem", "queue-allocation-gate", "Pod team/held");
    assertFound(run, "scheduler problem", "no replica holds the lease", "batch/big-scheduler");
    assertFound(run, "scheduler warning", "1 of 2 replicas");
    assertFound(run, "versions warning", "kube-scheduler is 1.33");
    assertThat(server.lines())
        .filteredOn(line -> !line.startsWith("GET "))
        .containsExactly("POST " + PODS + "?dryRun=All", "POST " + JOBS + "?dryRun=All");
  }

  @Test
  void volcanosControllersMayRunTheJobsIfMerapiDoesNot() {
    install("--workloads=false", controllers(1));

    assertFound(examine("-o json"), "volcano warning", "controllers run");
    assertThat(server.lines()).noneMatch(line -> line.startsWith("POST " + JOBS));
  }

  @Test
  void aLeaseCountsOnlyWhileItIsRenewed() {
    install("--workloads=true", controllers(0));
    for (int age : List.of(5, 300)) {
      server.on(
          LEASE,
          "{kind: Lease, spec: {holderIdentity: one, leaseDurationSeconds: 15, renewTime: '%s'}}"
              .formatted(Run.CLOCK.instant().minusSeconds(age)));
    }

    Run first = examine("-o json");

    assertFound(first, "scheduler ok", "one leads");
    assertFound(first, "volcano ok", "no part of Volcano runs");
    assertFound(examine("-o json"), "scheduler problem", "no replica holds");
  }

  @Test
  void aForbiddenCheckIsSaidAndStopsNoOther() {
    String refusal = "{\"message\": \"%s is forbidden\"}";
    server
        .raw(NODES, 403, refusal.formatted("nodes"))
        .raw(DEPLOYMENTS, 403, refusal.formatted("deployments"))
        .raw("GET /api/v1/configmaps", 403, refusal.formatted("configmaps"))
        .on(QUEUES, list("{metadata: {name: odd, uid: a}, spec: {type: kubernetes}}"))
        .on(ALL_PODS, list(pod("gated", "", "schedulingGates: [{name: merapi.io/gang}]")));

    Run run = examine("-o json");

    assertThat(run.exit()).isEqualTo(Exit.UNCHECKED);
    assertFound(run, "gpus unchecked", "nodes is forbidden");
    assertFound(run, "volcano unchecked", "deployments is forbidden");
    assertFound(run, "scheduler unchecked", "configmaps is forbidden");
    assertFound(run, "fields warning", "spec.type", "Queue odd");
    // Merapi may well be there, so its gate is no leftover.
    assertFound(run, "workloads unchecked", "configmaps is forbidden");
  }

  @Test
  void eachNodeThatSharesCardsIsToldItsNextStep() {
    String kept = "labels: {merapi.io/gpu-mode: volcano}";
    server
        .on(
            NODES,
            list(
                node("ancient", "1.6.28", "", ""),
                node("busy", "1.7.24", "", kept),
                node("idle", "2.1.0", "", kept),
                node("ours", "1.7.24", "merapi.io/gpu-links: '0:'", ""),
                node("sick", "2.1.0", "merapi.io/gpu-problem: no driver", "")))
        .on(
            ALL_PODS,
            list(pod("old", "annotations: {volcano.sh/bind-phase: success}", "nodeName: busy")));

    Run run = examine("-o json");

    assertFound(run, "gpus problem", "has no CDI", "[Node ancient]");
    assertFound(run, "gpus warning", "merapi.io/gpu-mode=volcano", "[Node ancient]");
    assertFound(run, "gpus warning", "enable_cdi", "[Node busy]");
    assertFound(run, "gpus warning", "pods still have cards", "[Node busy]");
    assertFound(run, "gpus warning", "can be switched", "[Node idle]");
    assertFound(run, "gpus problem", "no driver", "[Node sick]");
    assertThat(run.out()).doesNotContain("Node ours");
  }

  @Test
  void workThatAChangeOfSchedulerDisturbsIsNamed() {
    String member = "annotations: {scheduling.k8s.io/group-name: broken}";
    server
        .on(
            ALL_PODS,
            "{kind: List, metadata: {continue: more}, items: [%s]}"
                .formatted(pod("survivor", member, "nodeName: one")))
        .on(
            ALL_PODS,
            list(
                pod("replacement", member, "schedulingGates: [{name: merapi.io/gang}]"),
                pod("tracked", "finalizers: [merapi.io/job-tracking]", "")))
        .on(
            "GET /apis/scheduling.volcano.sh/v1beta1/podgroups",
            list("{metadata: {name: broken, namespace: team, uid: g}, spec: {minMember: 2}}"))
        .on(QUEUES, list("{metadata: {name: line, uid: q}, spec: {dequeueStrategy: fifo}}"))
        .on(
            "GET /apis/flow.volcano.sh/v1alpha1/jobflows",
            list(
                "{metadata: {name: etl, namespace: team}, spec: {flows: [{patch: {}, dependsOn: {probe: {}}}]}}"))
        .on(
            "GET /apis/batch.volcano.sh/v1alpha1/jobs",
            list(
                "{metadata: {name: bad, namespace: team}, status: {state: {reason: InvalidSpec, message: why}}}"));

    Run run = examine("-o json");

    assertFound(run, "workloads warning", "below its minimum", "PodGroup team/broken");
    assertFound(run, "workloads problem", "left its gate", "Pod team/replacement");
    assertFound(run, "workloads problem", "finalizer merapi.io/job-tracking", "Pod team/tracked");
    assertFound(run, "workloads problem", "gets no new pod: why", "Job team/bad");
    assertFound(run, "fields warning", "fifo", "Queue line");
    assertFound(run, "fields warning", "probe", "JobFlow team/etl");
    assertFound(run, "fields warning", "patch", "JobFlow team/etl");
    assertThat(server.lines()).anyMatch(line -> line.contains("continue=more"));
  }

  @Test
  void theTextNamesAFewObjectsUnlessItIsWide() {
    assertThat(examine("").out())
        .contains("versions\n  ok         Kubernetes is v1.34.3\n", "- and 5 more\n", "To do: ")
        .endsWith("\nProblems: 0. Warnings: 1. Not checked: 0.\n");
    assertThat(examine("-o wide").out()).contains("jobtemplates.flow").doesNotContain("5 more");
  }

  @Test
  void aFileTakesThePlaceOfTheClustersConfiguration() throws IOException {
    Path file = Files.writeString(folder.resolve("conf"), "actions: levitate");

    assertFound(examine("-o json --scheduler-conf " + file), "configuration problem", "levitate");
    examine("--scheduler-conf " + folder.resolve("absent")).failed(Exit.BAD_INPUT, "no such file");
  }

  @Test
  void withoutAClusterThereIsNoReport() {
    server.raw("GET /version", 401, "{}");

    server.run("vcctl doctor").failed(Exit.NO_CLUSTER, "credentials");
  }

  private Run examine(String flags) {
    return server.on("GET /version", "gitVersion: " + version).run("vcctl doctor " + flags);
  }

  /** As the release "big" in the namespace "batch". */
  private void install(String flag, String... otherDeployments) {
    String labels = "{app.kubernetes.io/name: merapi, app.kubernetes.io/instance: big}";
    String scheduler =
        """
        {metadata: {name: big-scheduler, namespace: batch, labels: %s}, status: {readyReplicas: 1},
         spec: {replicas: 2, template: {spec: {containers: [{name: extender, args: [%s]},
           {name: kube-scheduler, image: "mirror:5000/kube-scheduler:v1.33.1"}]}}}}
        """
            .formatted(labels, flag);
    server
        .on(DEPLOYMENTS, list(scheduler, String.join(",", otherDeployments)))
        .on(
            "GET /api/v1/configmaps",
            list(
                """
                {metadata: {name: big-scheduler-configmap, namespace: batch, labels: %s},
                 data: {volcano-scheduler.conf: "actions: allocate"}}
                """
                    .formatted(labels)));
  }

  private static String controllers(int replicas) {
    return "{metadata: {name: control, labels: {app: volcano-controller}}, spec: {replicas: %d}}"
        .formatted(replicas);
  }

  private static String pod(String name, String metadata, String spec) {
    return """
    {metadata: {name: %s, uid: %<s, namespace: team, creationTimestamp: "2026-01-01T00:00:00Z", %s},
     spec: {schedulerName: volcano, containers: [{name: main}], %s}}
    """
        .formatted(name, metadata, spec);
  }

  private static String node(String name, String containerd, String annotations, String labels) {
    return """
    {metadata: {name: %s, uid: %<s, annotations: {
       volcano.sh/node-vgpu-register: "GPU-1,10,1024,NVIDIA-A100,true,hami-core:", %s}, %s},
     spec: {}, status: {nodeInfo: {containerRuntimeVersion: "containerd://%s"}}}
    """
        .formatted(name, annotations, labels, containerd);
  }

  /** Also that every finding but a good one says what to do. */
  private static void assertFound(Run run, String checkAndLevel, String... words) {
    assertThat(run.err()).isEmpty();
    var findings = Json.list(JsonMapper.shared().readTree(run.out()), "findings");
    assertThat(findings)
        .allMatch(
            each -> Json.text(each, "level").equals("ok") == Json.text(each, "remedy").isEmpty())
        .map(each ->
            Stream.of("check", "level", "message", "remedy")
                    .map(field -> Json.text(each, field))
                    .collect(Collectors.joining(" "))
                + Json.list(each, "objects").stream().map(name -> Json.text(name)).toList())
        .filteredOn(line -> line.startsWith(checkAndLevel))
        .as(run.out())
        .anySatisfy(line -> assertThat(line).contains(words));
  }
}
