package io.merapi.controllers.plugin;

import static io.merapi.controllers.plugin.Trial.task;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.merapi.policy.job.Companion;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HostPluginsTest {
  private static final String WITH_INIT =
      "initContainers: [{name: fetch}], containers: [{name: main}]";

  @Test
  void envReachesInitContainersAndOverridesTheTemplate() {
    Trial trial =
        Trial.of(
            "env: null",
            task(
                "a",
                3,
                "initContainers: [{name: fetch, env: null}], containers: [{name: main, env: [{name: VC_TASK_INDEX, value: x}]}]"));

    PodSpec pod = trial.pod("a", 2).getSpec();

    assertThat(List.of(pod.getInitContainers().getFirst(), pod.getContainers().getFirst()))
        .extracting(Trial::variables)
        .containsOnly(Map.of("VC_TASK_INDEX", "2", "VK_TASK_INDEX", "2"));
  }

  @Test
  void svcListsTheHostsOfEachTask() {
    Trial trial =
        Trial.of(
            "svc: []",
            task("gpu-worker", 2),
            task("none", 0),
            task("fixed", 3, "hostname: one, subdomain: other"));

    assertThat(trial.data())
        .containsOnly(
            entry("gpu_worker.host", "job-gpu-worker-0.job\njob-gpu-worker-1.job"),
            entry("VC_GPU_WORKER_HOSTS", "job-gpu-worker-0.job,job-gpu-worker-1.job"),
            entry("VC_GPU_WORKER_NUM", "2"),
            entry("none.host", ""),
            entry("VC_NONE_HOSTS", ""),
            entry("VC_NONE_NUM", "0"),
            entry("fixed.host", "one.other"),
            entry("VC_FIXED_HOSTS", "one.other"),
            entry("VC_FIXED_NUM", "1"));
    assertThat(trial.companions())
        .contains(new Companion.HeadlessService("job", false), new Companion.NetworkPolicy("job"));
    assertThat(trial.pod("fixed", 2).getSpec())
        .extracting(PodSpec::getHostname, PodSpec::getSubdomain)
        .containsExactly("one", "other");
  }

  @Test
  void svcNamesThePodAndShowsItTheLists() {
    PodSpec pod = Trial.of("svc: []", task("a", 2, WITH_INIT)).pod("a", 1).getSpec();

    assertThat(pod.getHostname() + "." + pod.getSubdomain()).isEqualTo("job-a-1.job");
    assertThat(pod.getVolumes().getFirst().getConfigMap().getName()).isEqualTo("job-svc");
    assertThat(List.of(pod.getInitContainers().getFirst(), pod.getContainers().getFirst()))
        .allSatisfy(container -> {
          assertThat(container.getVolumeMounts())
              .extracting(VolumeMount::getName, VolumeMount::getMountPath)
              .containsExactly(tuple("job-svc", "/etc/volcano"));
          assertThat(container.getEnv())
              .extracting(variable -> variable.getValueFrom().getConfigMapKeyRef().getKey())
              .containsExactly("VC_A_HOSTS", "VC_A_NUM");
        });
  }

  @Test
  void svcHeedsItsSwitches() {
    Trial trial =
        Trial.of(
            "svc: [--publish-not-ready-addresses, -disable-network-policy=T, --inject-hosts-env=false]",
            task("a", 1));

    assertThat(trial.companions()).hasSize(2).contains(new Companion.HeadlessService("job", true));
    assertThat(trial.container("a", 0).getEnv()).isEmpty();
    assertThat(trial.warnings()).isEmpty();
  }

  @Test
  void aListTooLongForAVariableIsLeftOutAndTheFileStays() {
    Trial trial = Trial.of("svc: [], mpi: []", task("master", 1), task("worker", 10_000));

    assertThat(trial.data())
        .doesNotContainKey("VC_WORKER_HOSTS")
        .containsEntry("VC_WORKER_NUM", "10000");
    assertThat(trial.data().get("worker.host")).hasLineCount(10_000);
    assertThat(trial.variables("master", 0)).isEmpty();
    assertThat(trial.container("master", 0).getEnv())
        .allMatch(variable -> variable.getValueFrom().getConfigMapKeyRef().getOptional());
    assertThat(trial.warnings())
        .satisfiesExactly(
            it ->
                assertThat(it).contains("VC_WORKER_HOSTS is left out", "/etc/volcano/worker.host"),
            it -> assertThat(it).contains("MPI_HOST is left out"));
  }

  @Test
  void withoutVariablesAListStaysForAsLongAsTheConfigMapHasRoom() {
    String plugin = "svc: [--inject-hosts-env=false]";

    assertThat(Trial.of(plugin, task("worker", 10_000)).data()).containsKey("VC_WORKER_HOSTS");
    assertThat(Trial.of(plugin, task("worker", 40_000)).data())
        .containsOnlyKeys("worker.host", "VC_WORKER_NUM");
  }

  @Test
  void billionsOfReplicasAreRefusedWithoutBeingListed() {
    Trial trial =
        Trial.of(
            "svc: [], ssh: [], mpi: [], tensorflow: []",
            task("master", 1),
            task("worker", Integer.MAX_VALUE));

    assertThat(trial.faults())
        .satisfiesExactly(
            it ->
                assertThat(it)
                    .startsWith("spec.plugins.svc: the host files would exceed the 1 MiB"),
            it -> assertThat(it).startsWith("spec.plugins.tensorflow: task worker has more hosts"));
  }

  @Test
  void svcRefusesNamesThatDnsCannotHold() {
    assertThat(Trial.named("a.b", "svc: []", task("a", 1)).faults())
        .singleElement(STRING)
        .contains("the name of Service a.b must be");
    // Only the last pod's name is too long.
    assertThat(Trial.named("j".repeat(59), "svc: []", task("a", 10)).faults()).isEmpty();
    assertThat(Trial.named("j".repeat(59), "svc: []", task("a", 11)).faults())
        .singleElement(STRING)
        .contains("in task a, the host name", "-a-10 ");
  }

  @Test
  void aVolumeTakesAnotherNameIfItMust() {
    Trial trial = Trial.of("svc: []", task("a", 1, WITH_INIT + ", volumes: [{name: job-svc}]"));

    assertThat(trial.pod("a", 0).getSpec().getVolumes())
        .extracting(Volume::getName)
        .containsExactly("job-svc", "plugin-0");
    assertThat(Trial.named("a.b", "ssh: []", task("a", 1)).container("a", 0).getVolumeMounts())
        .extracting(VolumeMount::getName)
        .containsExactly("plugin-0");
  }

  @Test
  void aMountThatIsInTheWayIsNamed() {
    Trial trial =
        Trial.of(
            "ssh: []",
            task(
                "a",
                1,
                "containers: [{name: main, volumeMounts: [{name: own, mountPath: /root/.ssh}]}]"));

    assertThat(trial.faults())
        .containsExactly(
            "spec.plugins.ssh: in task a, container main already mounts a volume at /root/.ssh");
  }
}
