package io.merapi.controllers.admission;

import static io.merapi.controllers.admission.Manifests.json;
import static io.merapi.controllers.admission.Manifests.lines;
import static io.merapi.controllers.admission.Manifests.object;
import static io.merapi.controllers.admission.Requests.NO_PATIENCE;
import static io.merapi.controllers.admission.Requests.create;
import static io.merapi.controllers.admission.Requests.tree;
import static io.merapi.controllers.admission.Requests.update;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The namespaces and priority classes that a queue lists. Requests are in the namespace "lab". */
class QueueListsTest {
  private static final String TASKS = "tasks: [{name: a, replicas: 2, TEMPLATE}]";

  private final QueueTree tree =
      tree(
          queue(
              "ours", "merapi.io/allowed-namespaces: lab, merapi.io/allowed-priority-classes: low"),
          queue("theirs", "merapi.io/allowed-namespaces: office"));
  private final SubmissionRules submission = new SubmissionRules(tree);
  private final JobWebhook jobs =
      new JobWebhook("volcano", Manifests::pluginRules, submission, NO_PATIENCE);
  private final PodGroupWebhook groups =
      new PodGroupWebhook(submission, _ -> Optional.empty(), NO_PATIENCE);

  private static JsonNode queue(String name, String annotations) {
    return json("metadata: {name: %s, annotations: {%s}}".formatted(name, annotations));
  }

  private static JsonNode work(String spec) {
    return object("train", spec + ", " + TASKS);
  }

  private void assertForJobsAndGroups(Request request, String fault) {
    for (var webhook : List.<Function<Request, Findings>>of(jobs::validate, groups::validate)) {
      assertThat(lines(webhook.apply(request).faults()))
          .hasSize(fault == null ? 0 : 1)
          .allMatch(line -> line.startsWith(fault));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          queue: ours |
          queue: ours, priorityClassName: low |
          queue: ours, priorityClassName: high | spec.priorityClassName: queue ours does not list priority class high
          queue: theirs | spec.queue: queue theirs does not list namespace lab
          """)
  void newWorkMustBeListed(String spec, String fault) {
    assertForJobsAndGroups(create(work(spec)), fault);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          queue: ours | queue: ours, priorityClassName: high | spec.priorityClassName: queue ours
          queue: ours, priorityClassName: high | queue: ours, priorityClassName: low |
          queue: theirs | queue: theirs, minAvailable: 1 |
          """)
  void anUpdateIsRefusedOnlyForWhatItBrings(String before, String after, String fault) {
    assertForJobsAndGroups(update(work(before), work(after)), fault);
  }

  @Test
  void aPodGroupMayMoveToAnyQueueButOneThatDoesNotListIt() {
    assertThat(groups.validate(update(work("queue: ours"), work("queue: later"))).faults())
        .isEmpty();
    assertThat(lines(groups.validate(update(work("queue: ours"), work("queue: theirs"))).faults()))
        .containsExactly(
            "spec.queue: queue theirs does not list namespace lab in merapi.io/allowed-namespaces");
  }

  @Test
  void aTemplateIsWarned() {
    var recipes = new RecipeWebhook(Manifests::pluginRules, submission, _ -> Optional.empty());

    Findings findings = recipes.validateJobTemplate(create(work("queue: theirs")));

    assertThat(findings.faults()).isEmpty();
    assertThat(lines(findings.warnings()))
        .singleElement()
        .asString()
        .contains("a job would be refused for now: queue theirs does not list namespace lab");
  }

  @Test
  void aListHoldsOnlyNames() {
    var queues = new QueueWebhook(tree, new QueueSafeguards(3, true, false), NO_PATIENCE);

    Request request = create(queue("new", "merapi.io/allowed-namespaces: 'lab, team-*'"));

    assertThat(lines(queues.validate(request).faults()))
        .singleElement()
        .asString()
        .startsWith("metadata.annotations[merapi.io/allowed-namespaces]: \"team-*\" is not a name");
  }
}
