package io.merapi.cli;

import static io.merapi.cli.ScriptedServer.JOBS;
import static io.merapi.cli.ScriptedServer.PODS;
import static io.merapi.cli.ScriptedServer.list;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Times;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected layouts are the format strings of Volcano's tables. */
class OutputTest extends WithServer {
  private static final String QUEUES = "GET /apis/scheduling.volcano.sh/v1beta1/queues";
  private static final String TRAIN =
      """
      {apiVersion: batch.volcano.sh/v1alpha1, kind: Job,
       metadata: {name: train, namespace: default, uid: u1, creationTimestamp: '2026-03-02T01:00:00Z', managedFields: [1]},
       spec: {queue: lab, schedulerName: volcano, minAvailable: 2,
              tasks: [{replicas: 1, name: ps}, {replicas: 4, name: worker, template: {spec: {containers: [{image: busybox}]}}}]},
       status: {state: {phase: Running}, minAvailable: 2, running: 3, pending: 2, retryCount: 1,
                taskStatusCount: {worker: {phase: {Pending: 2, Running: 2}}},
                conditions: [{status: Running, lastTransitionTime: '2026-03-02T01:00:09Z'}]}}
      """;
  private static final String ODD =
      "{metadata: {name: odd, labels: {volcano.sh/job-type: DistributedTraining}}, spec: {tasks: 7}, status: {running: many}}";

  @Test
  void jobsHaveVolcanosColumnsAndTheLocalDate() {
    server
        .on("GET " + JOBS, list(TRAIN))
        .on("GET /apis/batch.volcano.sh/v1alpha1/jobs", list(TRAIN));
    String row = "%-8s%-15s%-12s%-12s%-12s%-6s%-10s%-10s%-12s%-10s%-12s%-10s\n";
    String titles =
        row.formatted(
            "Name",
            "Creation",
            "Phase",
            "JobType",
            "Replicas",
            "Min",
            "Pending",
            "Running",
            "Succeeded",
            "Failed",
            "Unknown",
            "RetryCount");
    String train = row.formatted("train", "2026-03-01", "Running", "Batch", 5, 2, 2, 3, 0, 0, 0, 1);

    assertThat(server.run("vcctl job list").succeeded()).isEqualTo(titles + train);
    assertThat(server.run("vjobs --no-headers").succeeded()).isEqualTo(train);
    assertThat(server.run("vcctl -A job list").succeeded())
        .isEqualTo("Namespace   " + titles + "default     " + train);
    assertThat(server.run("vcctl job list -owide").succeeded())
        .containsPattern("1 +lab +volcano +3m5s +<none>");
  }

  @Test
  void jobsAreChosenAndAnOddOneSpoilsNothing() {
    server.on("GET " + JOBS, list(ODD, TRAIN));

    assertThat(server.run("vcctl job list").succeeded())
        .containsPattern("odd +<unknown> +DistributedTraining 0 ")
        .contains("train");
    for (String flags :
        List.of(
            "-q lab",
            "-S volcano",
            "--selector rai",
            "-q other --queue=lab --all-namespaces=false")) {
      assertThat(server.run("vcctl job list -o name " + flags).succeeded())
          .isEqualTo("job.batch.volcano.sh/train\n");
    }
    assertThat(server.run("vcctl job list -q none -l a=b").succeeded())
        .isEqualTo("No resources found\n");
    assertThat(server.last().line()).endsWith("?labelSelector=a=b");
    assertThat(server.run("vcctl job list -q none -o json").succeeded())
        .isEqualTo("{\n  \"apiVersion\": \"v1\",\n  \"items\": [],\n  \"kind\": \"List\"\n}\n");
    assertThat(server.run("vcctl job list -o yaml").succeeded())
        .contains("    name: train\n")
        .doesNotContain("managedFields");
  }

  @Test
  void aJobIsShownWithItsEventsOldestFirst() {
    server.on("GET " + JOBS + "/train", TRAIN);
    server.on(
        "GET /api/v1/namespaces/default/events",
        list(
            "{reason: Later, lastTimestamp: '2026-03-02T01:03:00Z', firstTimestamp: '2026-03-01T01:03:00Z', count: 3, message: \"a\\e[2Jb\"}",
            "{reason: Earlier, lastTimestamp: '2026-03-02T01:00:00Z'}"));

    String view = server.run("vjobs -n train -N default").succeeded();

    assertThat(view)
        .startsWith("Name:       \ttrain\nNamespace:  \tdefault\nLabels:     \t<none>\n")
        .contains(
            "  Creation Timestamp:\t2026-03-01 20:00:00 -0500 EST\n",
            "    Phase:\tRunning\n",
            "worker:\tPending=2,Running=2",
            "a [2Jb")
        .containsSubsequence(
            "Min Available:",
            "\tworker\n",
            "Replicas:\t4",
            "Image:\tbusybox",
            "RetryCount:",
            "Running \t2026",
            "Earlier",
            "Later",
            "5s (x3 over 24h)")
        .containsOnlyOnce("Phase:");
    assertThat(server.last().line()).endsWith("involvedObject.uid=u1");
  }

  @Test
  void queuesHaveVolcanosColumnsWhichNeverRunTogether() {
    String queue =
        "{metadata: {name: lab}, spec: {weight: 2, parent: %s}, status: {state: Open, running: 4, completed: 5}}";
    server.on(QUEUES, list(queue.formatted("null"))).on(QUEUES, list(queue.formatted("research")));
    String brief = "%-25s%-8s%-8s%-8s%-8s%-8s%-8s\n";
    String full = brief.replace("\n", "%-8s%-8s\n");

    assertThat(server.run("vcctl queue list").succeeded())
        .isEqualTo(
            full.formatted(
                    "Name",
                    "Weight",
                    "State",
                    "Parent",
                    "Inqueue",
                    "Pending",
                    "Running",
                    "Unknown",
                    "Completed")
                + full.formatted("lab", 2, "Open", "root", 0, 0, 4, 0, 5));
    assertThat(server.run("vcctl queue list").succeeded()).contains("research 0");
    assertThat(server.run("vqueues").succeeded())
        .isEqualTo(
            brief.formatted("Name", "Weight", "State", "Inqueue", "Pending", "Running", "Unknown")
                + brief.formatted("lab", 2, "Open", 0, 0, 4, 0));
  }

  @Test
  void flowsAndPodsHaveVolcanosColumns() {
    server.on(
        "GET /apis/flow.volcano.sh/v1alpha1/namespaces/default/jobflows",
        list(
            "{metadata: {name: etl, namespace: default, creationTimestamp: '2026-02-27T00:00:00Z'}, status: {state: {phase: Succeed}}}"));
    server.on(
        "GET " + PODS,
        """
        {kind: Table, columnDefinitions: [{name: Name}, {name: Ready}, {name: Status}, {name: Restarts}, {name: Age}],
         rows: [{cells: [b, 1/1, Running, '0', 5s], object: {metadata: {name: b, labels: {volcano.sh/queue-name: lab}}}},
                {cells: [c, 1/1, Running, '0', 5s], object: {metadata: {name: c}}},
                {cells: [a, 0/1, Error, '2', 9s], object: {metadata: {name: a, annotations: {scheduling.volcano.sh/queue-name: lab}}}}]}
        """);
    String row = "%-9s%-11s%-15s%-9s%-10s\n";

    assertThat(server.run("vcctl jobflow list").succeeded())
        .isEqualTo(
            "Name    Namespace    Phase      Age     \netl     default      Succeed    3d1h    \n");
    assertThat(server.run("vcctl pod list -q lab").succeeded())
        .isEqualTo(
            row.formatted("Name", "Ready", "Status", "Restart", "Age")
                + row.formatted("a", "0/1", "Error", 2, "9s")
                + row.formatted("b", "1/1", "Running", 0, "5s"));
    server
        .run("vcctl pod list -j train -q other")
        .failed(Exit.FAILED, "job train is not in queue other");
  }

  @ParameterizedTest
  @CsvSource({
    "-5, 0s",
    "119, 119s",
    "120, 2m",
    "599, 9m59s",
    "10799, 179m",
    "10860, 3h1m",
    "172799, 47h",
    "691200, 8d",
    "63158400, 2y1d",
    "300000000, 9y"
  })
  void agesReadAsInKubectl(long seconds, String age) {
    assertThat(new Times(Run.CLOCK).age(Run.CLOCK.instant().minusSeconds(seconds).toString()))
        .isEqualTo(age);
  }
}
