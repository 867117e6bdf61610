package io.merapi.controllers.plugin;

import static io.merapi.controllers.plugin.Trial.task;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.api.Metadata;
import io.merapi.policy.job.Companion;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FrameworkPluginsTest {
  @Test
  void mpiTellsOnlyTheMasterOfTheWorkers() {
    Trial trial =
        Trial.of("mpi: [--master=launcher, --port=2022]", task("launcher", 1), task("worker", 2));

    assertThat(trial.variables("launcher", 0))
        .containsOnly(entry("MPI_HOST", "job-worker-0.job,job-worker-1.job"));
    assertThat(trial.variables("worker", 0)).isEmpty();
    assertThat(ports(trial.container("worker", 0))).containsExactly("mpijob-port 2022");
  }

  @Test
  void mpiNeedsAMasterButNoWorker() {
    assertThat(Trial.of("mpi: []", task("worker", 1)).faults())
        .singleElement(STRING)
        .startsWith("spec.plugins.mpi: The specified mpi master task was not found");
    assertThat(Trial.of("mpi: []", task("master", 1)).warnings()).isEmpty();
  }

  @Test
  void aPortIsDeclaredOnlyWhereTheApiServerWouldTakeIt() {
    Trial trial =
        Trial.of(
            "mpi: []",
            task("master", 1, "hostNetwork: true, containers: [{name: a}, {name: b}]"),
            task(
                "worker",
                1,
                "containers: [{name: a, ports: [{name: ssh, containerPort: 22}]}, {name: b, ports: [{name: mpijob-port, containerPort: 80}]}]"));

    assertThat(trial.pod("master", 0).getSpec().getContainers())
        .extracting(FrameworkPluginsTest::ports)
        .containsExactly(List.of("mpijob-port 22"), List.of());
    assertThat(trial.pod("worker", 0).getSpec().getContainers())
        .extracting(FrameworkPluginsTest::ports)
        .containsExactly(List.of("ssh 22"), List.of("mpijob-port 80", "null 22"));
  }

  @Test
  void pytorchRanksTheMasterAndThenTheWorkers() {
    Trial trial = Trial.of("pytorch: []", task("worker", 2), task("master", 1), task("board", 5));

    assertThat(trial.variables("worker", 1))
        .containsOnly(
            entry("MASTER_ADDR", "job-master-0.job"),
            entry("MASTER_PORT", "23456"),
            entry("WORLD_SIZE", "3"),
            entry("RANK", "2"));
    assertThat(trial.variables("master", 0)).containsEntry("RANK", "0");
    assertThat(trial.variables("board", 0)).doesNotContainKey("RANK");
    assertThat(ports(trial.container("master", 0))).containsExactly("pytorchjob-port 23456");
    assertThat(trial.pod("worker", 0).getSpec().getInitContainers()).isEmpty();
  }

  @Test
  void pytorchWithOneTaskInBothRolesCountsItOnce() {
    assertThat(Trial.of("pytorch: [--master=worker]", task("worker", 4)).variables("worker", 3))
        .contains(entry("WORLD_SIZE", "4"), entry("RANK", "3"));
  }

  @Test
  void pytorchWithoutAMasterSaysThatItDoesNothing() {
    Trial trial = Trial.of("pytorch: []", task("worker", 2));

    assertThat(trial.variables("worker", 0)).isEmpty();
    assertThat(trial.warnings()).singleElement(STRING).contains("no master task");
  }

  @Test
  void aWorkerThatWaitsForTheMasterAsksForNoMoreThanBefore() {
    Trial trial =
        Trial.of(
            "pytorch: [--wait-master-enabled, --wait-master-timeout=7, --wait-master-image=tools]",
            task("master", 1),
            task(
                "worker",
                1,
                "containers: [{name: main, resources: {limits: {cpu: 2, nvidia.com/gpu: 1}}}]"));

    Container wait = trial.pod("worker", 0).getSpec().getInitContainers().getFirst();

    assertThat(wait.getName() + " " + wait.getImage()).isEqualTo("wait-for-master tools");
    assertThat(wait.getCommand()).endsWith("job-master-0.job", "23456", "7");
    assertThat(wait.getResources().getLimits()).containsOnly(entry("cpu", new Quantity("2")));
    assertThat(trial.pod("master", 0).getSpec().getInitContainers()).isEmpty();
  }

  @Test
  void tensorflowDescribesTheClusterAndThePodsPlaceInIt() {
    Trial trial =
        Trial.of(
            "tensorflow: [--worker=trainer, --port=5000]",
            task("trainer", 2),
            task("ps", 1),
            task("chief", 0),
            task("board", 1));

    assertThat(trial.variables("trainer", 1).get("TF_CONFIG"))
        .isEqualToIgnoringWhitespace(
            """
            {"cluster": {"ps": ["job-ps-0.job:5000"], "worker": ["job-trainer-0.job:5000", "job-trainer-1.job:5000"]},
             "task": {"type": "worker", "index": 1}}
            """);
    assertThat(trial.variables("board", 0).get("TF_CONFIG")).contains("\"type\":\"board\"");
    assertThat(Trial.of("tensorflow: []", task("worker", 1)).variables("worker", 0)).isEmpty();
  }

  @Test
  void tensorflowRefusesRolesThatTogetherOutgrowTheVariable() {
    assertThat(Trial.of("tensorflow: []", task("worker", 3000), task("ps", 3000)).faults())
        .singleElement(STRING)
        .contains("TF_CONFIG would exceed the 128 KiB");
  }

  @Test
  void rayStartsTheHeadAndJoinsTheWorkersToIt() {
    Trial trial =
        Trial.of(
            "ray: [--port=2345, --workerContainer=ray]",
            task("head", 1),
            task("worker", 2, "containers: [{name: logs}, {name: ray}]"));

    assertThat(trial.container("head", 0).getCommand())
        .containsExactly(
            "sh",
            "-c",
            "ray start --head --block --dashboard-host=0.0.0.0 --port=2345 --dashboard-port=8265 --ray-client-server-port=10001");
    assertThat(ports(trial.container("head", 0)))
        .containsExactly("gcs 2345", "dashboard 8265", "client-server 10001");
    assertThat(trial.pod("worker", 1).getSpec().getContainers())
        .extracting(Container::getCommand)
        .containsExactly(
            List.of(), List.of("sh", "-c", "ray start --block --address=job-head-0.job:2345"));
    assertThat(trial.companions())
        .containsExactly(
            new Companion.Service(
                "job-head-svc",
                "head",
                Map.of("gcs", 2345, "dashboard", 8265, "client-server", 10_001)));
  }

  @Test
  void rayTellsWhatKeepsItFromStarting() {
    assertThat(Trial.of("ray: []", task("worker", 1)).faults())
        .singleElement(STRING)
        .contains("no head task");
    assertThat(Trial.of("ray: [--port=8265]", task("head", 1)).faults())
        .singleElement(STRING)
        .contains("must differ");
    assertThat(Trial.of("ray: []", task("head", 1, "containers: [{name: main}]")).warnings())
        .singleElement(STRING)
        .contains("--headContainer");
  }

  @Test
  void hcclrankTakesTheTemplatesRankOrElseCounts() {
    Trial trial =
        Trial.of(
            "hcclrank: []",
            task("master", 2),
            task("worker", 2),
            task("board", 1),
            task("ranked", 1, "containers: [{name: main, env: [{name: RANK, value: '17'}]}]"),
            "{name: marked, replicas: 1, template: {metadata: {annotations: {hccl/rankIndex: '9'}}}}");

    assertThat(
            List.of(
                trial.pod("master", 1),
                trial.pod("worker", 1),
                trial.pod("board", 0),
                trial.pod("ranked", 0),
                trial.pod("marked", 0)))
        .extracting(FrameworkPluginsTest::rank)
        .containsExactly("1", "3", "none", "17", "9");
  }

  @Test
  void hcclrankFillsAnEmptyAnnotation() {
    String worker =
        "{name: worker, replicas: 2, template: {metadata: {annotations: {hccl/rankIndex: ''}}}}";

    assertThat(rank(Trial.of("hcclrank: []", worker).pod("worker", 1))).isEqualTo("1");
  }

  @Test
  void hcclrankSeesTheRankOfPytorchWhateverTheirOrder() {
    assertThat(
            rank(
                Trial.of("hcclrank: [], pytorch: [--worker=w]", task("master", 1), task("w", 2))
                    .pod("w", 1)))
        .isEqualTo("2");
  }

  private static String rank(Pod pod) {
    return Metadata.annotation(pod, "hccl/rankIndex").orElse("none");
  }

  private static List<String> ports(Container container) {
    return container.getPorts().stream()
        .map(port -> port.getName() + " " + port.getContainerPort())
        .toList();
  }
}
