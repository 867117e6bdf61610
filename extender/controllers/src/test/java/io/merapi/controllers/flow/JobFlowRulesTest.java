package io.merapi.controllers.flow;

import static io.merapi.controllers.flow.FlowRun.flow;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.merapi.api.Fault;
import io.merapi.api.flow.FlowNames;
import io.merapi.api.flow.JobFlow;
import io.merapi.api.flow.JobFlowSpec;
import io.merapi.controllers.owner.JobOwner;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobFlowRulesTest {
  private static void assertFault(JobFlow flow, String start) {
    assertThat(JobFlowRules.faults(flow)).singleElement().asString().startsWith(start);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[]", "a a b:a", "a b:a c:a c:b"})
  void takesWhatVolcanoTakes(String steps) {
    assertThat(JobFlowRules.faults(flow(steps, "", "# none"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a:a               | spec.flows: jobflow Flow is not DAG: a waits for a
          z:a a:c b:a c:b   | spec.flows: jobflow Flow is not DAG: a waits for c waits for b waits for a
          c b:c,a           | spec.flows[1].dependsOn.targets[1]: jobflow Flow is not DAG: vertex is not defined: a
          Train             | spec.flows[0].name: "Train" cannot be the name of a JobTemplate
          [{name: a, patch: {jobSpec: {queue: p}}}, {name: a, patch: {jobSpec: {queue: q}}}] | spec.flows[1].patch: an earlier entry
          [{name: a, dependsOn: {probe: {tcpSocketList: [{taskName: t, port: 1}]}}}] | spec.flows[0].dependsOn.targets: must name
          """)
  void refusesBadSteps(String steps, String fault) {
    assertFault(flow(steps, "", ""), fault);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tcpSocketList: [{port: 1}]                          | tcpSocketList[0].taskName
          httpGetList: [{taskName: t}]                        | httpGetList[0].port
          httpGetList: [{taskName: t, port: 1, path: /a b}]   | httpGetList[0].path
          httpGetList: [{taskName: t, port: 1, httpHeader: {name: Host, value: x}}]   | httpGetList[0].httpHeader
          httpGetList: [{taskName: t, port: 1, httpHeader: {name: A, value: "x\\ny"}}] | httpGetList[0].httpHeader
          taskStatusList: [{taskName: t, phase: Failed}]      | taskStatusList[0].phase
          """)
  void refusesBadProbes(String probe, String path) {
    assertFault(
        flow(
            "[{name: a}, {name: b, dependsOn: {targets: [a], probe: {%s}}}]".formatted(probe),
            "",
            ""),
        "spec.flows[1].dependsOn.probe." + path);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          - {if: [                                               | : is not YAML
          - {if: {step: a, outcome: Failed}, then: b, then: c}   | : is not YAML: Duplicate
          if: a                                                  | : must be a list
          - a                                                    | [0]: must be a map
          - {if: {step: a, outcome: Failed}}                     | [0].then: must name a step
          - {if: {step: a, outcome: Failed}, then: b, els: c}    | [0].els: is none of the keys if, then, else
          - {if: {step: x, outcome: Failed}, then: b}            | [0].if.step: spec.flows has no step "x"
          - {if: {step: a}, then: b}                             | [0].if: must have at least one of
          - {if: {step: a, outcome: Succeeded}, then: b}         | [0].if.outcome: must be one of [Completed, Terminated, Failed]
          - {if: {step: a, outcome: []}, then: b}                | [0].if.outcome: must be one of
          - {if: {step: a, failedAbove: 0.1}, then: b}           | [0].if.failedAbove: must be a percentage
          - {if: {step: a, failedAtMost: 101%}, then: b}         | [0].if.failedAtMost: must be a percentage
          - {if: {step: a, failedAbove: 5%, failedAtMost: 5%}, then: b} | [0].if: can never hold
          - {switch: a}                                          | [0].cases: must be a list
          - {switch: a, cases: [{outcome: Failed, run: [b, {}]}]} | [0].cases[0].run[1]: must name a step
          """)
  void refusesBadBranches(String branches, String fault) {
    assertFault(flow("a b c", branches, ""), "metadata.annotations[merapi.io/branches]" + fault);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          - {steps: a}                                                 | [0].maxRounds: must be a number from 1 to 100
          - {steps: a, maxRounds: 101}                                 | [0].maxRounds: must be a number
          - {steps: [], maxRounds: 2}                                  | [0].steps: must name at least one step
          [{steps: a, maxRounds: 2}, {steps: [a, d], maxRounds: 2}]    | [1].steps: a is in a loop already
          - {steps: a, maxRounds: 2, until: {step: b, outcome: Failed}} | [0].until.step: b is not one of the loop's steps
          - {steps: [a, c], maxRounds: 2}                              | : jobflow Flow is not DAG: the loop of [a, c] waits for b waits for the loop
          - {steps: [a, b, c, d, e, f], maxRounds: 100}                | : the loops could make 600 jobs
          """)
  void refusesBadLoops(String loops, String fault) {
    assertFault(
        flow("a b:a c:b d e f", "", loops), "metadata.annotations[merapi.io/loops]" + fault);
  }

  @Test
  void findsCyclesThroughBranchesAndClashesOfNames() {
    assertFault(
        flow("a:b b", "- {if: {step: a, outcome: Failed}, then: b}", ""),
        "spec.flows: jobflow Flow is not DAG");
    assertFault(
        flow("a a-3", "", "- {steps: a, maxRounds: 3}"),
        "spec.flows[0].name: the job of one of its rounds");
    assertFault(flow("a".repeat(62), "", ""), "spec.flows[0].name: the name of its job");
    assertThat(JobFlowRules.faults(flow("a:x b:b", "x", "- {steps: y}"))).hasSize(5);
  }

  @Test
  void checksALongLadderWithoutWalkingEveryPath() {
    String ladder =
        IntStream.range(2, 1000)
            .mapToObj(step -> "s%d:s%d,s%d".formatted(step, step - 1, step - 2))
            .collect(Collectors.joining(" "));

    assertThat(JobFlowRules.faults(flow("s0 s1 " + ladder, "", ""))).isEmpty();
    assertFault(
        flow("s0 s1 " + ladder, "", "- {steps: s0, maxRounds: 2}"),
        "spec.flows: the flow could make 1001 jobs, and its status has room for 1000");
  }

  @Test
  void theStepsOfAFlowAreFixedWhileItRuns() {
    JobFlow changed = flow("a b:a", "", "- {steps: a, maxRounds: 2}");
    FlowRun run = FlowRun.start("a", "", "");
    JobFlow relabelled = flow("a", "", "");
    relabelled.setSpec(
        new JobFlowSpec(relabelled.getSpec().flows(), JobFlowSpec.RetainPolicy.DELETE));
    JobFlow broken = flow("a:a", "", "");
    broken.setStatus(run.status());

    assertThat(JobFlowRules.updateFaults(run.flow, changed))
        .extracting(Fault::path)
        .containsExactly("spec.flows", "metadata.annotations[merapi.io/loops]");
    assertThat(JobFlowRules.updateFaults(run.flow, relabelled)).isEmpty();
    assertThat(JobFlowRules.updateFaults(flow("a", "", ""), changed)).as("not begun").isEmpty();
    assertThat(JobFlowRules.updateFaults(broken, changed)).as("being mended").isEmpty();
    run.finishAll("");
    assertThat(JobFlowRules.updateFaults(run.flow, changed)).as("finished").isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"meant", "owned", "leaving", "finished", "stuck"})
  void aRunningFlowIsGuardedAgainstDeletionUnless(String exception) {
    FlowRun run = FlowRun.start("a b:a", "", "");
    ObjectMeta metadata = run.flow.getMetadata();
    metadata.getAnnotations().put(JobOwner.MESSAGE, "Something waits");
    assertThat(JobFlowRules.deletionFaults(run.flow))
        .singleElement()
        .asString()
        .endsWith("kubectl annotate jobflow f -n team merapi.io/allow-deletion=true");

    switch (exception) {
      case "meant" -> metadata.getAnnotations().put(FlowNames.ALLOW_DELETION, "true");
      case "owned" -> metadata.setOwnerReferences(List.of(new OwnerReference()));
      case "leaving" -> metadata.setDeletionTimestamp("2026-01-01T00:00:00Z");
      case "finished" -> run.finishAll("");
      default -> {
        run.missingTemplates.add("b");
        run.finishAll("");
      }
    }

    assertThat(JobFlowRules.deletionFaults(run.flow)).isEmpty();
  }
}
