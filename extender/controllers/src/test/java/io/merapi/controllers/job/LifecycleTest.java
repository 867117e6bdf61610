package io.merapi.controllers.job;

import static io.merapi.api.batch.JobPhase.COMPLETED;
import static io.merapi.api.batch.JobPhase.FAILED;
import static io.merapi.api.batch.JobPhase.PENDING;
import static io.merapi.api.batch.JobPhase.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.merapi.api.Fault;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.scheduling.PodGroupStatus;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A job's phases, where no policy steps in. Each test also runs with a controller that is killed
 * after every write, or every second one.
 */
@ParameterizedClass
@ValueSource(ints = {Integer.MAX_VALUE, 1, 2})
class LifecycleTest {
  @Parameter int writesBeforeCrash;

  @Test
  void podsAreCreatedOnlyOnceTheGroupIsAdmitted() {
    World world = job("tasks: [{name: w, replicas: 2}]");
    world.admits = false;
    world.settle().setGroupPhase(PodGroupStatus.Phase.PENDING).settle();
    assertThat(world.created).isEmpty();

    world.setGroupPhase(PodGroupStatus.Phase.INQUEUE).run().end("w0", 0).end("w1", 0).settle();

    assertThat(world.created).containsExactly("w0", "w1");
    assertThat(world.phases).containsExactly(PENDING, RUNNING, COMPLETED);
    assertThat(world.status().conditions())
        .extracting(JobStatus.Condition::status)
        .containsExactly("Pending", "Running", "Completed");
    assertThat(world.group).isNull();
    assertThat(world.pods.values()).hasSize(2).allMatch(pod -> pod.getFinalizers().isEmpty());
  }

  @Test
  void aWaitThatLastsIsExplained() {
    World world = job("tasks: [{name: w, replicas: 2}]");
    world.admits = false;
    world
        .settle()
        .setUnschedulable(PodGroupStatus.Phase.PENDING, "NotEnoughResources", "no room")
        .settle();
    assertThat(world.events).isEmpty();

    world.pass(5);

    assertThat(world.status().state().message()).endsWith("reason: no room");
    assertThat(world.events).extracting(Note::reason).containsExactly("PodGroupPending");
  }

  @Test
  void aSuccessOutlivesItsPod() {
    World world =
        job("policies: [{event: PodEvicted, action: RestartJob}]\ntasks: [{name: w, replicas: 2}]")
            .run();

    // The controller sees neither before both have happened.
    world.end("w0", 0).delete("w0").settle();

    assertThat(world.pods).containsOnlyKeys("w1");
    assertThat(world.groupSpec().minMember()).isEqualTo(1);
    assertThat(world.groupSpec().minResources()).containsEntry("cpu", "1");
    assertThat(world.end("w1", 0).settle().phases).containsExactly(PENDING, RUNNING, COMPLETED);
    assertThat(world.created).hasSize(2);
  }

  @Test
  void exitingWithZeroOnBeingDeletedIsNoSuccess() {
    World world = job("tasks: [{name: w, replicas: 1}]").run().delete("w0").end("w0", 0);
    world.pod("w0").getMetadata().setDeletionGracePeriodSeconds(0L);

    world.run();

    assertThat(world.created).containsExactly("w0", "w0");
    assertThat(world.phases).containsExactly(PENDING, RUNNING, PENDING, RUNNING);
  }

  @Test
  void minSuccessCompletesTheJobAndStopsTheRest() {
    World world = job("minSuccess: 1\ntasks: [{name: w, replicas: 3}]").run().end("w1", 0).settle();

    assertThat(world.status().phase()).isEqualTo(COMPLETED);
    assertThat(world.pods).containsOnlyKeys("w1");
    assertThat(Counts.of(world.status())).returns(1, Counts::succeeded).returns(0, Counts::live);
  }

  @Test
  void theCountsOfAFinishedJobOutliveItsPods() {
    World world = job("tasks: [{name: w, replicas: 2}]").run().end("w0", 0).end("w1", 1).settle();
    JobStatus end = world.status();

    world.delete("w0").delete("w1").settle();

    assertThat(end.state().message()).isEqualTo("1 pods of task w succeeded, and it needs 2");
    assertThat(end.taskStatusCount().get("w").phase())
        .containsOnly(entry("Succeeded", 1), entry("Failed", 1));
    assertThat(world.status()).isEqualTo(end);
  }

  @Test
  void aTaskMayMissItsMinimumOnlyIfTheJobsIsBelowTheirSum() {
    String tasks = "\ntasks: [{name: a, replicas: 1}, {name: b, replicas: 2, minAvailable: 1}]";
    assertThat(
            Stream.of("minAvailable: 2", "minAvailable: 1", "minAvailable: 1\nminSuccess: 3")
                .map(spec ->
                    job(spec + tasks)
                        .run()
                        .end("a0", 1)
                        .end("b0", 0)
                        .end("b1", 0)
                        .settle()
                        .status()
                        .phase()))
        .containsExactly(FAILED, COMPLETED, FAILED);
  }

  @Test
  void aReplacementBesideAFailedPodNeedNotWaitForIt() {
    World world = job("tasks: [{name: w, replicas: 3}]").run().end("w0", 1).delete("w1").settle();

    assertThat(world.groupSpec().minMember()).isEqualTo(2);
    assertThat(world.groupSpec().minTaskMember()).containsEntry("w", 2);
  }

  @Test
  void scalingAddsAndRemovesTheHighestIndexesWithoutEvents() {
    World world =
        job("policies: [{event: '*', action: AbortJob}]\ntasks: [{name: w, replicas: 3, minAvailable: 1}]")
            .run();

    assertThat(world.edit(spec -> spec.withObject("/tasks/0").put("replicas", 1)).run().pods)
        .containsOnlyKeys("w0");
    world.edit(spec -> spec.put("minAvailable", 2).withObject("/tasks/0").put("replicas", 2)).run();

    assertThat(world.pods).containsOnlyKeys("w0", "w1");
    assertThat(world.groupSpec().minMember()).isEqualTo(2);
    assertThat(world.events).isEmpty();
  }

  @Test
  void aTaskWaitsForThoseThatItDependsOnOutsideTheGangsMinimum() {
    World world =
        job("""
        tasks:
          - {name: a, replicas: 2}
          - {name: b, replicas: 1}
          - {name: all, replicas: 1, dependsOn: {name: [a, b]}}
          - {name: any, replicas: 1, dependsOn: {name: [a, b], iteration: any}}
        """)
            .settle();
    assertThat(world.groupSpec().minMember()).isEqualTo(3);
    assertThat(world.groupSpec().minResources()).containsEntry("cpu", "5");

    assertThat(world.start("a0").settle().pods).containsOnlyKeys("a0", "a1", "b0");
    assertThat(world.end("b0", 0).settle().pods).containsKey("any0").doesNotContainKey("all0");
    assertThat(world.start("a1").settle().pods).containsKey("all0");
    assertThat(world.groupSpec().minMember()).isEqualTo(5);
  }

  @Test
  void aDependencyThatFailedForGoodFailsTheJob() {
    World world =
        job("tasks: [{name: a, replicas: 1}, {name: b, replicas: 1, dependsOn: {name: [a]}}]")
            .settle()
            .end("a0", 1)
            .settle();

    assertThat(world.status().state())
        .returns(FAILED, JobStatus.State::phase)
        .returns("DependencyFailed", JobStatus.State::reason);
  }

  @Test
  void aStrandedPodThatTheJobCanDoWithoutEndsNothing() {
    World world =
        job("minAvailable: 1\ntasks: [{name: a, replicas: 1}, {name: b, replicas: 2, dependsOn: {name: [a]}}]")
            .run()
            .run();

    assertThat(world.end("a0", 1).delete("b1").settle().status().phase()).isEqualTo(RUNNING);
    assertThat(world.end("b0", 0).settle().status().phase()).isEqualTo(COMPLETED);
  }

  @Test
  void aLimitOnRestartsInPlaceFailsTheJobAndKeepsTheCulpritsLogs() {
    World world = job("tasks: [{name: w, replicas: 3}]");
    world.job.getMetadata().setAnnotations(Map.of(JobNames.MAX_CONTAINER_RESTARTS, "3"));
    assertThat(world.run().restartInPlace("w1", 2).settle().status().phase()).isEqualTo(RUNNING);

    world.restartInPlace("w1", 3).settle();

    assertThat(world.status().state().reason()).isEqualTo("TooManyRestarts");
    assertThat(world.pods).containsOnlyKeys("w1");
    assertThat(Counts.of(world.status())).returns(1, Counts::failed).returns(0, Counts::live);
  }

  @Test
  void aClaimIsCreatedOnceAndANamedOneIsAwaited() {
    World world =
        job("volumes: [{mountPath: /a, volumeClaim: {}}, {mountPath: /b, volumeClaimName: data}]\ntasks: [{name: w, replicas: 1}]")
            .run();
    assertThat(world.status().state().message())
        .isEqualTo("PersistentVolumeClaim data does not exist");
    assertThat(world.group).isNull();

    world.claims.add("data");
    world.run();

    String generated = world.job.getSpec().volumes().getFirst().volumeClaimName();
    assertThat(generated).matches("job-pvc-[0-9a-f]{12}");
    assertThat(world.claims).containsOnly("data", generated);
    assertThat(world.pod("w0").getSpec().getVolumes())
        .extracting(volume -> volume.getPersistentVolumeClaim().getClaimName())
        .containsExactly(generated, "data");
    assertThat(world.status().state().message()).isNull();
  }

  @Test
  void theTimeToLiveRunsFromTheEndAndNotFromAnAbort() {
    World world =
        job("ttlSecondsAfterFinished: 60\ntasks: [{name: w, replicas: 1}]")
            .run()
            .command("AbortJob")
            .settle()
            .pass(600);
    assertThat(world.deleted).isFalse();

    world.command("ResumeJob").run().end("w0", 0).settle();

    assertThat(world.status().runningDuration()).isEqualTo("10m0s");
    assertThat(world.pass(59).deleted).isFalse();
    assertThat(world.pass(1).deleted).isTrue();
  }

  @Test
  void aJobWithFaultsMakesNothingButLosesNothingEither() {
    World world = job("tasks: [{name: w, replicas: 2}]").run();
    world.faults.add(new Fault("spec.tasks[0].name", "is wrong"));

    world.edit(spec -> spec.withObject("/tasks/0").put("name", "other")).run();

    assertThat(world.pods).containsOnlyKeys("w0", "w1");
    assertThat(world.status().state().message()).isEqualTo("spec.tasks[0].name: is wrong");
  }

  @Test
  void theRunningPodsOfAJobThatVolcanoStartedAreTakenOver() {
    World world = job("tasks: [{name: w, replicas: 2}]").run();
    world.pods.values().forEach(pod -> pod.getMetadata().setFinalizers(List.of()));

    world.settle();

    assertThat(world.pods.values()).allMatch(pod -> pod.hasFinalizer(JobNames.TRACKING));
    assertThat(world.created).hasSize(2);
  }

  @Test
  void aRestartThatVolcanoBeganIsFinished() {
    World world =
        job("policies: [{event: PodFailed, action: AbortJob}]\ntasks: [{name: w, replicas: 4}]")
            .run();
    world.end("w0", 1).end("w1", 0);
    for (String pod : List.of("w0", "w1", "w2")) {
      world.pod(pod).getMetadata().setFinalizers(List.of());
      world.pod(pod).getMetadata().getAnnotations().put(Member.OUT_OF_SYNC, "true");
    }

    world.run();

    assertThat(world.created).containsExactlyInAnyOrder("w0", "w1", "w2", "w3", "w0", "w1", "w2");
    assertThat(world.status().running()).isEqualTo(4);
    assertThat(world.status().retryCount()).isZero();
  }

  @Test
  void volcanosMarkInATemplateCostsNoPod() {
    World world =
        job("""
        tasks:
        - name: w
          replicas: 1
          template:
            metadata: {annotations: {volcano.sh/controller-out-of-sync: "true"}}
            spec: {containers: [{name: main, image: none}]}
        """)
            .run();

    assertThat(world.created).containsExactly("w0");
  }

  @Test
  void aSuccessIsForgottenIfVolcanoHasStartedThatPodAgain() {
    World world = job("tasks: [{name: w, replicas: 2}]").run().end("w0", 0).settle();

    world.start("w0").end("w1", 0).settle();

    assertThat(world.status().phase()).isEqualTo(RUNNING);
    assertThat(world.pod("w0").isMarkedForDeletion()).isFalse();
    assertThat(world.end("w0", 0).settle().status().phase()).isEqualTo(COMPLETED);
  }

  private World job(String spec) {
    return new World(spec, writesBeforeCrash);
  }
}
