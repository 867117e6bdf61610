package io.merapi.controllers.job;

import static io.merapi.api.batch.JobPhase.ABORTED;
import static io.merapi.api.batch.JobPhase.ABORTING;
import static io.merapi.api.batch.JobPhase.COMPLETED;
import static io.merapi.api.batch.JobPhase.COMPLETING;
import static io.merapi.api.batch.JobPhase.FAILED;
import static io.merapi.api.batch.JobPhase.PENDING;
import static io.merapi.api.batch.JobPhase.RESTARTING;
import static io.merapi.api.batch.JobPhase.RUNNING;
import static io.merapi.api.batch.JobPhase.TERMINATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.hub.HubNames;
import io.merapi.api.scheduling.PodGroupStatus;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Policies, time-outs and Commands. Each test also runs with a controller that is killed after
 * every write, or every second one.
 */
@ParameterizedClass
@ValueSource(ints = {Integer.MAX_VALUE, 1, 2})
class PolicyTest {
  @Parameter int writesBeforeCrash;

  @Test
  void restartJobRunsAllAgainInANewGroupForOneRetry() {
    World world =
        job("policies: [{event: PodFailed, action: RestartJob}]\nplugins: {ssh: []}\ntasks: [{name: w, replicas: 4}]")
            .run();

    world.end("w0", 0).settle().end("w1", 1).end("w2", 1).run();

    assertThat(world.phases).containsExactly(PENDING, RUNNING, RESTARTING, PENDING, RUNNING);
    assertThat(world.created).hasSize(8);
    assertThat(world.groupsCreated).isEqualTo(2);
    assertThat(world.withdrawals).isZero();
    assertThat(world.status())
        .returns(1, JobStatus::retryCount)
        .returns(1, JobStatus::version)
        .returns(0, JobStatus::succeeded);
    assertThat(world.pod("w0").getMetadata().getAnnotations())
        .contains(entry(JobNames.JOB_VERSION, "1"), entry(JobNames.RETRY_COUNT, "1"));
    assertThat(world.events)
        .extracting(Note::message)
        .containsExactly(
            "Start to execute action RestartJob, for PodFailed of pod job-w-1 and 1 more");
  }

  @Test
  void theLastRetryStopsTheRunningPodsAndKeepsTheFailedOne() {
    World world =
        job(
            "policies: [{event: PodFailed, action: RestartJob}]\nplugins: {ssh: []}\ntasks: [{name: w, replicas: 2}]");

    for (int attempt = 0; attempt < 3; attempt++) {
      world.run().end("w0", 1).settle();
    }

    assertThat(world.status().phase()).isEqualTo(FAILED);
    assertThat(world.status().state().message())
        .isEqualTo("maxRetry is 3, and the last retry was for PodFailed of pod job-w-0");
    assertThat(world.created).hasSize(6);
    assertThat(world.pods).containsOnlyKeys("w0");
    assertThat(world.withdrawals).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "RestartPod, w2",
    "RestartPartition, w2 w3",
    "RestartTask, w0 w1 w2 w3",
    "RestartJob, m0 w0 w1 w2 w3"
  })
  void aRestartReachesJustSoFar(String action, String restarted) {
    World world =
        job("""
        policies: [{event: PodFailed, action: %s}]
        tasks: [{name: m, replicas: 1}, {name: w, replicas: 4, partitionPolicy: {totalPartitions: 2, partitionSize: 2}}]
        """
                .formatted(action))
            .run();
    world.created.clear();

    world.end("w2", 1).run();

    assertThat(world.created).containsExactlyInAnyOrder(restarted.split(" "));
    assertThat(world.status()).returns(RUNNING, JobStatus::phase).returns(1, JobStatus::retryCount);
  }

  @ParameterizedTest
  @CsvSource({"3, COMPLETING, COMPLETED", "4, ABORTING, ABORTED", "5, TERMINATING, TERMINATED"})
  void theTasksPoliciesComeFirstAndThenTheFirstMatch(
      int exitCode, JobPhase passing, JobPhase last) {
    World world =
        job("""
        policies: [{exitCode: 3, action: RestartJob}, {exitCode: 4, action: AbortJob}, {event: PodFailed, action: TerminateJob}]
        tasks: [{name: w, replicas: 2, policies: [{exitCode: 3, action: CompleteJob}]}]
        """)
            .run();
    world.podsLinger = true;
    assertThat(world.end("w0", exitCode).settle().status().phase()).isEqualTo(passing);

    world.podsLinger = false;

    assertThat(world.settle().status().phase()).isEqualTo(last);
    assertThat(world.pods).containsOnlyKeys("w0");
  }

  @Test
  void workersThatFailAsTheMasterCompletesDoNotRestartTheJob() {
    World world =
        job("""
        policies: [{event: PodFailed, action: RestartJob}]
        tasks: [{name: w, replicas: 2}, {name: m, replicas: 1, policies: [{event: TaskCompleted, action: CompleteJob}]}]
        """)
            .run();

    assertThat(world.end("m0", 0).end("w0", 1).settle().phases)
        .endsWith(RUNNING, COMPLETING, COMPLETED);
  }

  @Test
  void theEventThatCameFirstDecides() {
    World world =
        job("policies: [{exitCode: 1, action: TerminateJob}, {exitCode: 137, action: RestartJob}]\ntasks: [{name: w, replicas: 2}]")
            .run();

    assertThat(world.end("w1", 137).pass(5).end("w0", 1).run().status().phase()).isEqualTo(RUNNING);
  }

  @ParameterizedTest
  @CsvSource({"true, 0, 1", "false, 1, 2"})
  void onlyMerapisOwnEvictionIsFreeAndKeepsTheGroup(boolean byMerapi, int retries, int groups) {
    World world =
        job("policies: [{events: [PodEvicted, PodFailed], action: RestartJob}]\ntasks: [{name: w, replicas: 2}]")
            .run();

    world.end("w1", 1).evict("w0", byMerapi).run();

    assertThat(world.status())
        .returns(RUNNING, JobStatus::phase)
        .returns(retries, JobStatus::retryCount);
    assertThat(world.groupsCreated).isEqualTo(groups);
    assertThat(world.created).hasSize(4);
  }

  @Test
  void aMarkFromAnEvictionThatNeverHappenedMakesNothingFree() {
    World world =
        job("policies: [{event: PodEvicted, action: RestartJob}]\ntasks: [{name: w, replicas: 1}]")
            .run();
    world
        .pod("w0")
        .getMetadata()
        .getAnnotations()
        .put(JobNames.EVICTION_ORDERED, "2027-01-01T00:00:00Z");

    assertThat(world.pass(300).evict("w0", false).run().status().retryCount()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"RestartPod, w1", "RestartTask, w0 w1"})
  void aPodThatIsPendingTooLongIsReplaced(String action, String restarted) {
    World world =
        job(
            "policies: [{event: PodPending, action: %s, timeout: 10s}]\ntasks: [{name: m, replicas: 1}, {name: w, replicas: 2}]"
                .formatted(action));
    world.settle().start("m0").start("w0").settle().created.clear();

    assertThat(world.pass(10).created).isEmpty();
    assertThat(world.pass(1).created).containsExactly(restarted.split(" "));
    assertThat(world.run().pass(600).status().retryCount()).isEqualTo(1);
  }

  @Test
  void anyEventDoesNotIncludeBeingPendingWithoutATimeOut() {
    assertThat(
            job("policies: [{event: '*', action: AbortJob}]\ntasks: [{name: w, replicas: 1}]")
                .settle()
                .pass(600)
                .phases)
        .containsExactly(PENDING);
  }

  @Test
  void anEvictedPodsTimerRingsOnlyIfItsReplacementDoesNotRun() {
    World world =
        job("policies: [{event: PodEvicted, action: AbortJob, timeout: 1m}]\ntasks: [{name: w, replicas: 2}]")
            .run();
    assertThat(world.delete("w0").settle().pass(59).run().pass(600).status().phase())
        .isEqualTo(RUNNING);

    world.delete("w0").settle().pass(30).delete("w0").settle();

    assertThat(world.pass(29).status().phase()).isEqualTo(PENDING);
    assertThat(world.pass(1).status().phase()).isEqualTo(ABORTED);
    assertThat(world.events)
        .filteredOn(event -> event.message().startsWith("Execute action AbortJob after 1m0s"))
        .hasSize(2);
  }

  @Test
  void aJobDoesNotFailWhileATimerMayRestartIt() {
    World world =
        job("policies: [{event: PodFailed, action: RestartPod, timeout: 5s}]\ntasks: [{name: w, replicas: 1}]")
            .run();

    assertThat(world.end("w0", 1).settle().groupSpec().minMember()).isOne();
    world.pass(5).run().end("w0", 0).settle();

    assertThat(world.phases)
        .containsExactly(PENDING, RUNNING, RESTARTING, PENDING, RUNNING, COMPLETED);
  }

  @Test
  void restartsInPlaceAddUpToTaskFailed() {
    World world =
        job("tasks: [{name: w, replicas: 2, policies: [{event: TaskFailed, action: TerminateJob}]}]")
            .run();

    assertThat(world.restartInPlace("w0", 2).settle().status().phase()).isEqualTo(RUNNING);
    assertThat(world.restartInPlace("w1", 1).settle().status().phase()).isEqualTo(TERMINATED);
  }

  @Test
  void aBrokenGangRaisesUnknownOnce() {
    World world =
        job("policies: [{event: Unknown, action: RestartJob}]\ntasks: [{name: w, replicas: 2}]")
            .run();

    world
        .delete("w0")
        .settle()
        .setUnschedulable(PodGroupStatus.Phase.UNKNOWN, "NotEnoughTasks", "1 of 2")
        .settle();
    assertThat(world.status().retryCount())
        .as("while the scheduler has not seen the replacement")
        .isZero();

    world.setUnschedulable(PodGroupStatus.Phase.UNKNOWN, "NotEnoughResources", "no room").run();

    assertThat(world.status()).returns(RUNNING, JobStatus::phase).returns(1, JobStatus::retryCount);
  }

  @Test
  void resumingKeepsWhatSucceededAndRunsTheRestAgain() {
    World world =
        job("tasks: [{name: a, replicas: 1, policies: [{event: TaskCompleted, action: AbortJob}]}, {name: w, replicas: 2}]")
            .run();
    world.end("w0", 1).end("a0", 0).settle().created.clear();

    world.command("ResumeJob").run();

    assertThat(world.phases).endsWith(ABORTING, ABORTED, RESTARTING, PENDING, RUNNING);
    assertThat(world.created).containsExactly("w0", "w1");
  }

  @Test
  void aCompletionThatAnAbortPutOffHoldsAfterTheResume() {
    World world =
        job("tasks: [{name: m, replicas: 1, policies: [{event: TaskCompleted, action: CompleteJob}]}, {name: w, replicas: 2}]")
            .run();

    world.end("m0", 0).command("AbortJob").settle().command("ResumeJob").run();

    assertThat(world.status().phase()).isEqualTo(COMPLETED);
    assertThat(world.created).hasSize(3);
  }

  @Test
  void podsThatWereCreatedMomentsApartTimeOutForOneRetry() {
    World world =
        job("policies: [{event: PodPending, action: RestartPod, timeout: 10s}]\ntasks: [{name: w, replicas: 3}]")
            .settle();
    world.pass(1).delete("w1").settle().pass(2).delete("w2").settle().created.clear();

    world.pass(15);

    assertThat(world.created).containsExactly("w0", "w1", "w2");
    assertThat(world.status().retryCount()).isOne();
  }

  @ParameterizedTest
  @CsvSource({"30, 0", "300, 1"})
  void aPeerThatFailsSoonAfterAnEvictionSpendsNoRetry(int seconds, int retries) {
    World world =
        job("policies: [{exitCode: 1, action: RestartJob}]\ntasks: [{name: w, replicas: 2, minAvailable: 1}]")
            .run();

    world.evict("w1", true).settle().pass(seconds).end("w0", 1).run();
    assertThat(world.status().retryCount()).isEqualTo(retries);

    assertThat(world.end("w0", 1).run().status().retryCount())
        .as("for a pod that is newer than the eviction")
        .isEqualTo(retries + 1);
  }

  @ParameterizedTest
  @CsvSource({"RestartJob, 4", "TerminateJob, 3"})
  void aDrainedPodCountsAsFailedOnlyForARestart(String action, int created) {
    World world =
        job("policies: [{event: PodFailed, action: %s}]\ntasks: [{name: w, replicas: 2}]"
                .formatted(action))
            .run();

    assertThat(world.evict("w0", false).run().status().phase()).isEqualTo(RUNNING);
    assertThat(world.created).hasSize(created);
  }

  @Test
  void aCommandThatAHubRepeatsIsCarriedOutOnce() {
    World world = job("tasks: [{name: w, replicas: 2}]").run();

    for (int time = 0; time < 2; time++) {
      world
          .command("RestartJob")
          .commands
          .forEach(command ->
              command.getMetadata().setAnnotations(Map.of(HubNames.FORWARDED_FROM, "one")));
      world.run();
    }

    assertThat(world.status().retryCount()).isEqualTo(1);
    assertThat(world.commands).isEmpty();
  }

  @Test
  void eachCommandIsCarriedOutOnceAndInOrder() {
    World world = job("tasks: [{name: w, replicas: 2}]").run();

    world.command("RestartJob").run().command("AbortJob").command("ResumeJob").run();

    assertThat(world.status()).returns(RUNNING, JobStatus::phase).returns(2, JobStatus::retryCount);
    assertThat(world.commands).isEmpty();
    assertThat(world.events).filteredOn(event -> event.reason().equals("CommandIssued")).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource({
    "ResumeJob, the job is Running",
    "Explode, a job has no such action",
    "RestartPod, a Command cannot name a task or a pod"
  })
  void aCommandThatCannotApplySaysWhy(String action, String why) {
    World world = job("tasks: [{name: w, replicas: 1}]").run().command(action).settle();

    assertThat(world.events)
        .extracting(Note::message)
        .singleElement()
        .asString()
        .endsWith("was refused: " + why);
    assertThat(world.phases).containsExactly(PENDING, RUNNING);
  }

  private World job(String spec) {
    return new World(spec, writesBeforeCrash);
  }
}
