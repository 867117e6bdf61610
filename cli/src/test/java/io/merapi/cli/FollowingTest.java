package io.merapi.cli;

import static io.merapi.cli.ScriptedServer.JOBS;
import static io.merapi.cli.ScriptedServer.PODS;
import static io.merapi.cli.ScriptedServer.json;
import static io.merapi.cli.ScriptedServer.list;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.cli.terminal.Exit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The commands that wait and follow. */
class FollowingTest extends WithServer {
  private static final String JOB = "GET " + JOBS + "/a";

  private static String job(String phase) {
    return """
    {kind: Job, metadata: {name: a, namespace: default, uid: u1, resourceVersion: '5'},
     spec: {tasks: [{name: ps, replicas: 1}, {name: gpu, replicas: 11}]}, status: {state: {phase: %s, message: why}}}
    """
        .formatted(phase);
  }

  private static String pod(String task, int index, String phase, int restarts) {
    return """
    {metadata: {name: a-%s-%d, uid: %1$s%2$d, namespace: default, resourceVersion: '6', labels: {volcano.sh/task-spec: %1$s}, ownerReferences: [{uid: u1}]},
     spec: {containers: [{name: main}, {name: side}]},
     status: {phase: %s, containerStatuses: [{name: main, restartCount: %d, state: {%s: {}}}]}}
    """
        .formatted(task, index, phase, restarts, phase.equals("Pending") ? "waiting" : "running");
  }

  private static String event(String type, String object) {
    return "{type: %s, object: %s}".formatted(type, object);
  }

  private void log(String pod, String text) {
    server.raw("GET " + PODS + "/" + pod + "/log", 200, text);
  }

  private void goes(String phase, String... events) {
    server.on(JOB, job(phase)).on("GET " + JOBS, list(job(phase))).on("WATCH " + JOBS, events);
  }

  @Test
  void aWaitSeesTheEndOfAJobThatIsDeletedAtOnce() {
    goes("Aborted", event("MODIFIED", job("Running")), event("DELETED", job("Completed")));

    Run run = server.run("vcctl job wait a");

    assertThat(run)
        .isEqualTo(
            new Run(
                Exit.DONE,
                "job a is Completed\n",
                "vcctl: job a is Aborted: why; waiting on, as it can be resumed\n"));
  }

  @Test
  void aWaitTellsAFailureFromATimeOut() {
    server.on(JOB, job("Failed")).on(JOB, job("Completed")).on(JOB, job("Pending"));

    server.run("vcctl job wait a").failed(Exit.ENDED_OTHERWISE, "job a is Failed: why");
    server.run("vcctl job wait a --for running").succeeded();
    server.run("vcctl job wait a --timeout 0").failed(Exit.TIMED_OUT, "job a is Pending");
  }

  @Test
  void aJobThatWasReplacedUnseenCountsAsDeleted() {
    server
        .on(JOB, job("Running"))
        .on("GET " + JOBS, list(job("Completed").replace("u1", "u2")))
        .on("WATCH " + JOBS);

    server.run("vcctl job wait a").failed(Exit.NOT_FOUND, "job a was deleted");
    assertThat(server.run("vcctl job wait a --for delete").succeeded())
        .isEqualTo("job a is deleted\n");
  }

  @Test
  void aWaitOutlastsAnOutageAndAnExpiredVersion() {
    server
        .on(JOB, job("Running"))
        .on("GET " + JOBS, list(job("Running")))
        .on("GET " + JOBS, list(job("Completed")));
    server.raw("WATCH " + JOBS, 500, "").on("WATCH " + JOBS, event("ERROR", "{code: 410}"));

    Run run = server.run("vcctl job wait a");

    assertThat(run.out()).isEqualTo("job a is Completed\n");
    assertThat(run.err()).hasLineCount(1).contains("trying again");
  }

  @Test
  void aWaitThatMayNotWatchSaysSo() {
    server.on(JOB, job("Running")).raw("GET " + JOBS, 403, json("{message: forbidden}"));

    server.run("vcctl job wait a").failed(Exit.FAILED, "forbidden");
  }

  @Test
  void logsComeByTaskAndIndexAndOneFailureStopsNoOther() {
    server.on(JOB, job("Running"));
    server.on(
        "GET " + PODS,
        list(
            pod("gpu", 10, "Running", 0),
            pod("gpu", 2, "Running", 0),
            pod("gpu", 3, "Running", 0),
            pod("gpu", 4, "Pending", 0),
            pod("gpu", 5, "Running", 0).replace("u1", "older"),
            pod("ps", 0, "Running", 0)));
    log("a-ps-0", "one\n\ntwo\n");
    log("a-gpu-2", "unfinished");
    log("a-gpu-10", "last\n");
    server.raw("GET " + PODS + "/a-gpu-3/log", 500, json("{message: no route to its node}"));

    Run run = server.run("vcctl job logs a --tail 5 --since 2m");

    assertThat(run.out())
        .isEqualTo(
            "[a-ps-0] one\n[a-ps-0] \n[a-ps-0] two\n[a-gpu-2] unfinished\n[a-gpu-10] last\n");
    run.failed(Exit.FAILED, "pod a-gpu-3: no route");
    assertThat(server.last().line()).endsWith("?container=main&sinceSeconds=120&tailLines=5");
  }

  @Test
  void onePodsLogIsUntouched() {
    server.on(JOB, job("Running")).on("GET " + PODS, list(pod("gpu", 2, "Running", 0)));
    log("a-gpu-2", "1%\r2%");

    assertThat(server.run("vcctl job logs a --pod gpu-2").succeeded()).isEqualTo("1%\r2%");
    assertThat(server.lines().get(1)).contains("metadata.name=a-gpu-2");
    assertThat(server.run("vcctl job logs a -t gpu --prefix=false").succeeded())
        .isEqualTo("1%\r2%");
    server.run("vcctl job logs a --pod a-gpu-11").failed(Exit.NOT_FOUND, "has no pod a-gpu-11");
    server.run("vcctl job logs a -t cpu").failed(Exit.NOT_FOUND, "only ps, gpu");
    server.run("vcctl job logs a -c side").failed(Exit.NOT_FOUND, "no container side");
  }

  @Test
  void followingTakesEachRunOfAContainerOnce() {
    goes("Pending");
    server
        .on("GET " + PODS, list(pod("ps", 0, "Pending", 0)))
        .on("GET " + PODS, list(pod("ps", 0, "Succeeded", 1)));
    server.on(
        "WATCH " + PODS,
        event("MODIFIED", pod("ps", 0, "Running", 0)),
        event("MODIFIED", pod("ps", 0, "Running", 0)),
        event("MODIFIED", pod("ps", 0, "Running", 1)),
        event("MODIFIED", pod("ps", 0, "Succeeded", 1)));
    log("a-ps-0", "run\n");

    assertThat(server.run("vcctl job logs a -f -t ps").succeeded()).isEqualTo("run\nrun\n");
    assertThat(server.lines()).anyMatch(line -> line.endsWith("follow=true"));
  }

  @Test
  void followingEndsWithTheJobAndMissesNoPod() {
    goes("Running", event("MODIFIED", job("Failed")));
    server.on("GET " + PODS, list(pod("gpu", 0, "Failed", 0))).on("WATCH " + PODS);
    log("a-gpu-0", "out of memory\n");

    assertThat(server.run("vcctl job logs a -f").succeeded())
        .isEqualTo("[a-gpu-0] out of memory\n");
  }

  @Test
  void followingEndsQuietlyWhenTheReaderLeaves() {
    goes("Running");
    server.on("GET " + PODS, list(pod("gpu", 0, "Running", 0))).on("WATCH " + PODS);
    log("a-gpu-0", "more\n");
    var closed =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw new IOException("Broken pipe");
          }
        };

    assertThat(Run.into(closed, server.variables(), "", "vcctl", "job", "logs", "a", "-f"))
        .isEqualTo(new Run(Exit.BROKEN_PIPE, "", ""));
  }

  @Test
  void aLogIsTriedAgainUntilItOpens() {
    server.on(JOB, job("Completed")).on("GET " + PODS, list(pod("ps", 0, "Succeeded", 0)));
    server.raw("GET " + PODS + "/a-ps-0/log", 500, "");
    log("a-ps-0", "whole\n");

    assertThat(server.run("vcctl job logs a -f -t ps").succeeded()).isEqualTo("whole\n");
  }

  @Test
  void aLogThatEndsEarlyAndOneThatNeverEndsAreReported() {
    goes("Running");
    server
        .on("GET " + PODS, list(pod("gpu", 0, "Running", 0), pod("gpu", 1, "Running", 0)))
        .on("WATCH " + PODS);
    log("a-gpu-0", "cut\n");
    server.raw("GET " + PODS + "/a-gpu-1/log", ScriptedServer.SILENT, "");
    var endsTheJobAtAComplaint =
        new ByteArrayOutputStream() {
          @Override
          public void flush() {
            server.on("WATCH " + JOBS, event("MODIFIED", job("Failed")));
          }
        };

    Run run =
        Run.into(
            OutputStream.nullOutputStream(),
            endsTheJobAtAComplaint,
            server.variables(),
            "",
            "vcctl job logs a -f --request-timeout 4s".split(" "));

    assertThat(run.err())
        .hasLineCount(2)
        .containsSubsequence("a-gpu-0: its log ended, though", "a-gpu-1: gave up");
    assertThat(run.exit()).isEqualTo(Exit.FAILED);
  }

  @Test
  void whatHasNoLogsIsNotWaitedFor() {
    server.on(
        JOB,
        job("Running")
            .replace(
                "status: {",
                "status: {controlledResources: {merapi.io/succeeded: 'gpu=0-3,8;ps=0'}, "));
    server.on("GET " + PODS, list());

    server.run("vcctl job logs a -f -t ps").failed(Exit.NOT_FOUND, "no chosen pod");
    server.run("vcctl job logs a -f --pod gpu-8").failed(Exit.NOT_FOUND, "no chosen pod");
    server.run("vcctl job logs a -f -c typo").failed(Exit.NOT_FOUND, "has a container typo");
  }

  @Test
  void theOnlyPodGoingAwayIsAFailure() {
    server.on(JOB, job("Running")).on("GET " + PODS, list(pod("ps", 0, "Running", 0)));
    server.raw("GET " + PODS + "/a-ps-0/log", 404, json("{message: not found}"));

    assertThat(server.run("vcctl job logs a --pod ps-0").exit()).isEqualTo(Exit.NOT_FOUND);
  }

  @Test
  void aWaitRenewsItsCredentialsAgainAfterAFailedRenewal() {
    server.on(JOB, job("Running")).on("WATCH " + JOBS);
    IntStream.range(0, 3).forEach(_ -> server.raw("GET " + JOBS, 401, ""));
    server.on("GET " + JOBS, list(job("Completed")));

    Run run = server.run("vcctl job wait a -v 6");

    assertThat(run.out()).isEqualTo("job a is Completed\n");
    assertThat(run.err()).containsSubsequence(": 401", ": 401", "trying again", ": 401", ": 200");
  }
}
