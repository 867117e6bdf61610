package io.merapi.controllers.flow;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobSpec;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here is called: the answers are given. */
class ProbeJudgeTest {
  private static final String HTTP = "httpGetList: [{taskName: server, port: 8080, path: ready}]";

  private static FlowRun probing(String targets, String probe) {
    return FlowRun.start(
        "[{name: server}, {name: data}, {name: client, dependsOn: {targets: [%s], probe: {%s}}}]"
            .formatted(targets, probe),
        "",
        "");
  }

  private static Pod addPod(FlowRun run, int index) {
    Pod pod =
        FlowRun.YAML.unmarshal(
            "metadata: {uid: pod-%d}\nspec: {}\nstatus: {phase: Running, podIP: 192.0.2.%d}"
                .formatted(index, index + 1),
            Pod.class);
    pod.getMetadata().setOwnerReferences(List.of(run.job("server").asOwner()));
    run.pods.put("f-server-server-" + index, pod);
    return pod;
  }

  @Test
  void aStepStartsOnceTheTasksMinimumHasReachedThePhase() {
    FlowRun run = probing("server", "taskStatusList: [{taskName: server, phase: Running}]");
    run.set("server", "Running", "Running: 1, Pending: 8, Failed: 1");
    assertThat(run.obstacles)
        .containsExactly("Step client waits for task server of job f-server to be Running");

    run.set("server", "Running", "Running: 1, Succeeded: 1");

    assertThat(run.jobs).containsKeys("server", "client");
    assertThat(run.obstacles).isEmpty();
  }

  @Test
  void aStepStartsOnceTheTasksMinimumAnswersAndTheOtherTargetsHaveCompleted() {
    FlowRun run =
        probing("server, data", HTTP + ", tcpSocketList: [{taskName: server, port: 9090}]");
    addPod(run, 0);
    run.answer = Optional.empty();
    assertThat(run.settle().calls).isEmpty();

    run.set("data", "Completed", "");
    assertThat(run.calls)
        .extracting(call -> call.address().toString())
        .containsExactlyInAnyOrder("/192.0.2.1:8080", "/192.0.2.1:9090");
    assertThat(run.obstacles)
        .singleElement()
        .asString()
        .endsWith("to listen on port 9090: pod f-server-server-1 is not running");

    addPod(run, 7);
    run.answer = Optional.of("answers with status 503");
    assertThat(run.settle().made).doesNotContain("client");
    run.answer = Optional.empty();
    assertThat(run.settle().made).contains("client");
    assertThat(run.calls).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "foreign, is not running", "leaving, is not running", "ended, is not running",
    "host, is on the host's network", "localhost, has no address", "'', has no address",
    "127.0.0.1, outside any pod network", "::1, outside any pod network",
        "::ffff:127.0.0.1, outside any pod network",
    "0.0.0.0, outside any pod network", "fe80::1, outside any pod network"
  })
  void onlyThePodAddressOfARunningPodOfTheJobIsCalled(String defect, String why) {
    FlowRun run = probing("server", HTTP);
    Pod pod = addPod(run, 0);
    switch (defect) {
      case "foreign" -> pod.getMetadata().setOwnerReferences(List.of(run.job("data").asOwner()));
      case "leaving" -> pod.getMetadata().setDeletionTimestamp("2026-01-01T00:00:00Z");
      case "ended" -> pod.getStatus().setPhase("Succeeded");
      case "host" -> pod.getSpec().setHostNetwork(true);
      default -> pod.getStatus().setPodIP(defect);
    }

    run.settle();

    assertThat(run.calls).isEmpty();
    assertThat(run.obstacles).singleElement().asString().contains("pod f-server-server-0 ", why);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          svc: []                                                         | gives no answer within 2 seconds | true
          svc: []                                                         | refuses or breaks the connection | true
          svc: [--disable-network-policy, --disable-network-policy=false] | gives no answer within 2 seconds | true
          svc: []                                                         | answers with status 503          | false
          svc: [--disable-network-policy]                                 | gives no answer within 2 seconds | false
          svc: [-disable-network-policy=True]                             | gives no answer within 2 seconds | false
          env: []                                                         | gives no answer within 2 seconds | false
          """)
  void aPodThatCannotBeReachedBehindTheSvcPluginsPolicyIsExplained(
      String plugins, String answer, boolean explained) {
    FlowRun run = probing("server", HTTP + ", tcpSocketList: [{taskName: server, port: 9090}]");
    Job job = run.job("server");
    job.setSpec(
        SpecPatch.apply(
            job.getSpec(),
            FlowRun.YAML.unmarshal("plugins: {%s}".formatted(plugins), JobSpec.class)));
    addPod(run, 0);
    run.answer = Optional.of(answer);

    assertThat(run.settle().obstacles)
        .filteredOn(
            message -> message.startsWith("The svc plugin gives job f-server a NetworkPolicy"))
        .hasSize(explained ? 1 : 0);
  }

  @Test
  void aProbeOfNoTaskIsReportedAndCompletionStillCounts() {
    FlowRun run = probing("server", "tcpSocketList: [{taskName: sever, port: 80}]");
    assertThat(run.obstacles).singleElement().asString().contains("none has the task sever");

    run.set("server", "Completed", "");

    assertThat(run.made).contains("client");
  }
}
