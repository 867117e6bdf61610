package io.merapi.controllers.flow;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.merapi.api.Metadata;
import io.merapi.api.batch.Job;
import io.merapi.api.flow.FlowNames;
import io.merapi.api.flow.JobFlowSpec;
import io.merapi.api.flow.JobFlowStatus;
import io.merapi.api.flow.JobFlowStatus.Period;
import io.merapi.api.flow.JobFlowStatus.Phase;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlowPlannerTest {
  private static void assertCourse(FlowRun run, String outcomes, String jobs, Phase end) {
    run.finishAll(outcomes);

    assertThat(run.made).containsExactly(jobs.split(" "));
    assertThat(run.status().phase()).isEqualTo(end);
    assertThat(run.obstacles.isEmpty()).as("%s", run.obstacles).isEqualTo(end == Phase.SUCCEED);
    assertThat(run.status().conditions().values()).noneMatch(job -> "Waiting".equals(job.phase()));
  }

  @Test
  void runsBranchesSideBySideAndJoinsThem() {
    FlowRun run = FlowRun.start("d:b b:a c:a a d:c", "", "");
    assertThat(run.status().phase()).isEqualTo(Phase.PENDING);
    assertThat(run.status().pendingJobs()).containsExactly("f-a");
    var marks =
        Map.of(FlowNames.CREATED_BY_FLOW, "team.f", FlowNames.CREATED_BY_TEMPLATE, "team.a");
    assertThat(Metadata.labels(run.job("a")))
        .isEqualTo(marks)
        .isEqualTo(Metadata.annotations(run.job("a")));

    run.set("a", "Running", "Running: 10");
    run.set("a", "Completing", "");
    assertThat(run.made).containsExactly("a");
    run.set("a", "Completed", "Succeeded: 10");
    assertThat(run.jobs).containsOnlyKeys("b", "c");
    run.set("b", "Completed", "");
    run.set("c", "Aborted", "");
    assertThat(run.phaseOf("d")).isEqualTo("Waiting");
    assertThat(run.status().phase()).isEqualTo(Phase.RUNNING);
    assertThat(run.status().unKnowJobs()).containsExactly("f-c");

    assertCourse(run, "", "a b c d", Phase.SUCCEED);
    assertThat(run.status().completedJobs()).containsExactly("f-a", "f-b", "f-c", "f-d");
    JobFlowStatus.JobHistory first = run.status().jobStatusList().getFirst();
    assertThat(first.runningHistories())
        .extracting(Period::state)
        .containsExactly("Pending", "Running", "Completing", "Completed");
    assertThat(first.endTimestamp()).isGreaterThan(first.startTimestamp());
    assertThat(run.reasons).containsOnlyOnce("Succeeded");
  }

  @Test
  void aFailureStartsNothingMoreButWhatRunsIsStillFollowed() {
    FlowRun run = FlowRun.start("a b c:b", "", "");

    assertCourse(run, "a=Failed", "a b", Phase.FAILED);

    assertThat(run.status().completedJobs()).containsExactly("f-b");
    assertThat(run.obstacles).containsExactly("The job of step a is Failed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          else: bad | ''           | a good after join | SUCCEED
          else: bad | a=Failed     | a bad join        | SUCCEED
          else: bad | a=Terminated | a bad join        | SUCCEED
          else: bad | a=Failed bad=Failed | a bad      | FAILED
          else: []  | a=Failed     | a                 | SUCCEED
          ''        | a=Failed     | a                 | FAILED
          """)
  void anIfTakesOneWay(String otherwise, String outcomes, String jobs, Phase end) {
    String steps =
        otherwise.contains("bad") ? "a good bad:a after:good join:after,bad" : "a good after:good";
    String branch = "- if: {step: a, outcome: Completed}\n  then: [good]\n  " + otherwise;

    assertCourse(FlowRun.start(steps, branch, ""), outcomes, jobs, end);
  }

  @ParameterizedTest
  @CsvSource({
    "Completed/0, clean plain",
    "Completed/3, few plain",
    "Failed/3, few",
    "Failed/4, many",
    "Failed/0, many",
    "Terminated/0, many",
    "Terminated/1, few",
    "Completed/4, other plain"
  })
  void aSwitchTakesTheFirstCaseThatMatches(String outcome, String chosen) {
    String branch =
        """
        - switch: a
          cases:
            - {outcome: Completed, failedAtMost: 0%, run: clean}
            - {failedAtMost: 30%, run: few}
            - {outcome: [Failed, Terminated], failedAbove: 30%, run: [many]}
          default: other
        """;

    assertCourse(
        FlowRun.start("a clean few many other plain:a", branch, ""),
        "a=" + outcome,
        "a " + chosen,
        Phase.SUCCEED);
  }

  @Test
  void aJobThatIsDeletedUnfinishedDoesNotPassForOneWithFewFailures() {
    FlowRun run =
        FlowRun.start(
            "a publish report",
            "- {if: {step: a, failedAtMost: 25%}, then: publish, else: report}",
            "");

    run.jobs.clear();

    assertThat(run.settle().made).containsExactly("a", "report");
  }

  @Test
  void aJobGetsMerapisAnnotationsFromItsTemplateAndNoOthers() {
    var run = new FlowRun(FlowRun.flow("a", "", ""));
    run.templateAnnotations.putAll(
        Map.of("merapi.io/admit-by-templates", "false", "example.com/owner", "team"));

    assertThat(Metadata.annotations(run.settle().job("a")))
        .containsEntry("merapi.io/admit-by-templates", "false")
        .doesNotContainKey("example.com/owner");
  }

  @Test
  void aBranchOnASkippedStepTakesNoWay() {
    String branches =
        """
        - {if: {step: a, outcome: Failed}, then: b}
        - {if: {step: b, outcome: Completed}, then: c, else: d}
        """;

    assertCourse(FlowRun.start("a b c d", branches, ""), "", "a", Phase.SUCCEED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                   | ''                             | s a b a-2 b-2 a-3 b-3 z | SUCCEED
          ''                                   | b-2=Failed                     | s a b a-2 b-2           | FAILED
          until: {step: b, outcome: Completed} | ''                             | s a b z                 | SUCCEED
          until: {step: b, outcome: Completed} | b=Failed                       | s a b a-2 b-2 z         | SUCCEED
          until: {step: b, outcome: Completed} | b=Failed a-2=Failed            | s a b a-2               | FAILED
          until: {step: b, outcome: Completed} | b=Failed b-2=Failed b-3=Failed | s a b a-2 b-2 a-3 b-3   | FAILED
          until: {step: a, failedAtMost: 10%}  | a=Completed/2 a-2=Completed/1  | s a b a-2 b-2 z         | SUCCEED
          until: {step: a, outcome: Failed}    | ''                             | s a b a-2 b-2 a-3 b-3   | FAILED
          """)
  void aLoopRunsWholeRoundsAndWhatFollowsWaitsForTheLast(
      String until, String outcomes, String jobs, Phase end) {
    String loop = "- steps: [b, a]\n  maxRounds: 3\n  " + until;

    assertCourse(FlowRun.start("s a:s b:a z:a", "", loop), outcomes, jobs, end);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a    | a=Failed            | a mend a-2
          a    | a=Failed a-2=Failed | a mend a-2 mend-2 alarm
          mend | a=Failed mend=Failed | a mend alarm
          """)
  void branchesWorkWithinALoopAndAfterIt(String watched, String outcomes, String jobs) {
    String branches =
        """
        - {if: {step: a, outcome: Failed}, then: mend}
        - {if: {step: %s, outcome: Failed}, then: alarm}
        """
            .formatted(watched);
    String loop = "- {steps: [a, mend], maxRounds: 2, until: {step: a, outcome: Completed}}";

    assertCourse(FlowRun.start("a mend alarm", branches, loop), outcomes, jobs, Phase.SUCCEED);
  }

  @Test
  void aJobInALoopKnowsItsRound() {
    FlowRun run = FlowRun.start("a", "", "- {steps: a, maxRounds: 2}");

    run.set("a", "Completed", "");

    assertThat(Metadata.annotations(run.job("a-2"))).containsEntry(FlowNames.ROUND, "2");
    assertThat(
            run.job("a-2")
                .getSpec()
                .tasks()
                .getFirst()
                .podTemplate()
                .getSpec()
                .getContainers()
                .getFirst()
                .getEnv())
        .containsExactly(new EnvVar("MERAPI_FLOW_ROUND", "2", null));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aJobThatIsDeletedUnfinishedCountsAsTerminated(boolean goneAtOnce) {
    FlowRun run = FlowRun.start("a b:a", "", "");
    if (goneAtOnce) {
      run.jobs.clear();
    } else {
      run.job("a").getMetadata().setDeletionTimestamp("2026-01-01T00:00:05Z");
    }

    run.settle();

    assertThat(run.status().terminatedJobs()).containsExactly("f-a");
    assertThat(run.status().phase()).isEqualTo(Phase.FAILED);
    assertThat(run.reasons).containsExactly("JobDeleted");
  }

  @ParameterizedTest
  @CsvSource({"DELETE, Completed, 1", "DELETE, Failed, 0", "RETAIN, Completed, 0"})
  void jobsAreDeletedOnlyAfterSuccessAndIfAsked(
      JobFlowSpec.RetainPolicy policy, String phase, int deletions) {
    FlowRun run = FlowRun.start("a", "", "");
    run.flow.setSpec(new JobFlowSpec(run.flow.getSpec().flows(), policy));
    Job job = run.job("a");
    run.set("a", phase, "");

    assertThat(FlowPlanner.plan(run.flow, List.of(job), run, Instant.EPOCH).delete())
        .hasSize(deletions);
  }

  @Test
  void aMissingTemplateHoldsUpOnlyItsStep() {
    var run = new FlowRun(FlowRun.flow("a b", "", ""));
    run.missingTemplates.add("a");

    assertThat(run.settle().obstacles)
        .containsExactly("Step a waits for a JobTemplate of its name");
    run.missingTemplates.clear();

    assertCourse(run.settle(), "", "b a", Phase.SUCCEED);
  }

  @Test
  void aFlowWithFaultsOrOnItsWayOutStartsNothing() {
    FlowRun cyclic = new FlowRun(FlowRun.flow("a:b b:a c", "", "")).settle();
    FlowRun leaving = FlowRun.start("a b:a", "", "");
    leaving.flow.getMetadata().setDeletionTimestamp("2026-01-01T00:00:05Z");
    leaving.finishAll("");

    assertThat(cyclic.made).isEmpty();
    assertThat(cyclic.obstacles)
        .containsExactly("spec.flows: jobflow Flow is not DAG: a waits for b waits for a");
    assertThat(leaving.made).containsExactly("a");
    assertThat(leaving.status().phase()).isEqualTo(Phase.TERMINATING);
  }

  @Test
  void theHistoryOfAJobThatKeepsRestartingIsBounded() {
    FlowRun run = FlowRun.start("a", "", "");

    for (int restart = 0; restart < 8; restart++) {
      run.set("a", "Restarting", "");
      run.set("a", "Running", "");
    }

    assertThat(run.status().jobStatusList().getFirst().runningHistories())
        .hasSize(10)
        .last()
        .extracting(Period::state)
        .isEqualTo("Running");
  }
}
