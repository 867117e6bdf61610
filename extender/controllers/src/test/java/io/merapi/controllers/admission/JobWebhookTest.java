package io.merapi.controllers.admission;

import static io.merapi.controllers.admission.Manifests.json;
import static io.merapi.controllers.admission.Manifests.lines;
import static io.merapi.controllers.admission.Manifests.object;
import static io.merapi.controllers.admission.Requests.NO_PATIENCE;
import static io.merapi.controllers.admission.Requests.create;
import static io.merapi.controllers.admission.Requests.mutated;
import static io.merapi.controllers.admission.Requests.tree;
import static io.merapi.controllers.admission.Requests.update;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class JobWebhookTest {
  private static final String TASKS = "tasks: [{name: a, replicas: 2, TEMPLATE}]";

  private final JobWebhook webhook =
      new JobWebhook(
          "ours",
          Manifests::pluginRules,
          new SubmissionRules(
              tree(
                  object("lab", ""),
                  object("new", "parent: lab"),
                  json("metadata: {name: shut}, status: {state: Closing}"))),
          NO_PATIENCE);

  private List<String> faultsOfUpdate(String before, String after) {
    return lines(
        webhook.validate(update(object("train", before), object("train", after))).faults());
  }

  private static String withContainer(String fields) {
    return "tasks: [{template: {spec: {containers: [{name: a, image: a, %s}]}}}]".formatted(fields);
  }

  @Test
  void defaultsKeepWhatWeDoNotKnowAndSettleAtOnce() {
    JsonNode job =
        mutated(
            create(
                object(
                    "train",
                    """
                    novelty: 1, maxRetry: 0, plugins: {mpi: [], ssh: [--ssh-port=23]}, tasks: [
                      {replicas: 2, novelty: 2, template: {spec: {hostNetwork: true, novelty: 3}}},
                      {name: b, replicas: 1, minAvailable: 0}]
                    """)),
            webhook::mutate);

    assertThat(job.path("spec"))
        .isEqualTo(
            json(
                """
                novelty: 1, queue: default, schedulerName: ours, maxRetry: 3, minAvailable: 2,
                plugins: {mpi: [], ssh: [--ssh-port=23], svc: []}, tasks: [
                  {name: default0, replicas: 2, minAvailable: 2, maxRetry: 3, novelty: 2,
                   template: {spec: {hostNetwork: true, dnsPolicy: ClusterFirstWithHostNet, novelty: 3}}},
                  {name: b, replicas: 1, minAvailable: 0, maxRetry: 3}]
                """));
    assertThat(mutated(create(job), webhook::mutate)).isSameAs(job);
  }

  @ParameterizedTest
  @ValueSource(strings = {"spec: {tasks: 3}", "spec: {tasks: [null]}", "spec: []", "kind: Job"})
  void whatCannotBeReadIsLeftToTheSchema(String fields) {
    JsonNode job = json(fields);

    assertThat(mutated(create(job), webhook::mutate)).isSameAs(job);
  }

  @Test
  void blankValuesInATemplateAreDropped() {
    JsonNode blank =
        object(
            "train",
            withContainer(
                "args: null, resources: {limits: {cpu: 0.5, memory: 1e9, nvidia.com/gpu: null}}"));

    assertThat(webhook.validate(create(blank)).faults()).isEmpty();
    assertThat(
            mutated(create(blank), webhook::mutate).at("/spec/tasks/0/template/spec/containers/0"))
        .isEqualTo(json("name: a, image: a, resources: {limits: {cpu: 0.5, memory: 1e9}}"));
  }

  @Test
  void theOriginalManifestAppliedAgainChangesNothing() {
    String spec = "volumes: [{mountPath: /a, volumeClaim: {}%s}], tasks: [{replicas: 2, TEMPLATE}]";
    JsonNode stored =
        mutated(
            create(object("train", spec.formatted(", volumeClaimName: made"))), webhook::mutate);

    assertThat(mutated(update(stored, object("train", spec.formatted(""))), webhook::mutate))
        .isEqualTo(stored);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          missing | spec.queue: unable to find job queue: missing
          root | spec.queue: can not submit job to root queue
          lab | spec.queue: can only submit job to leaf queue, queue `lab` has 1 child queues
          shut | spec.queue: can only submit job to queue with state `Open`, queue `shut` status is `Closing`
          """)
  void aNewJobNeedsAnOpenLeafButAStoredOneDoesNot(String queue, String fault) {
    String spec = "queue: %s, %s".formatted(queue, TASKS);

    assertThat(lines(webhook.validate(create(object("train", spec))).faults()))
        .containsExactly(fault);
    assertThat(faultsOfUpdate(spec, spec.replace("replicas: 2", "replicas: 3"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"new", "default"})
  void aQueueThatItsControllerHasYetToSeeTakesJobs(String queue) {
    assertThat(
            webhook
                .validate(create(object("train", "queue: %s, %s".formatted(queue, TASKS))))
                .faults())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          priorityClassName: low | priorityClassName: high, minAvailable: 1 |
          maxRetry: 0 | maxRetry: 3, queue: default, schedulerName: ours |
          runningEstimate: 90m | runningEstimate: 1h30m0s |
          volumes: [{mountPath: /a, volumeClaim: {}}] | volumes: [{mountPath: /a, volumeClaim: {resources: {}}, volumeClaimName: made}] |
          volumes: [{mountPath: /a, volumeClaim: {}, volumeClaimName: made}] | volumes: [{mountPath: /a, volumeClaim: {}, volumeClaimName: other}] | spec.volumes[0].volumeClaimName: job updates may not change fields other than
          volumes: [{mountPath: /a, volumeClaimName: one}] | volumes: [{mountPath: /a, volumeClaimName: other}] | spec.volumes[0].volumeClaimName: job updates may not
          maxRetry: 3 | maxRetry: 4 | spec.maxRetry: job updates may not
          plugins: {} | plugins: {env: []} | spec.plugins: job updates may not
          policies: [] | policies: [{event: PodFailed, action: AbortJob}] | spec.policies: job updates may not
          minAvailable: 2 | minAvailable: 3 | spec.minAvailable: job 'minAvailable' should not be greater
          """)
  void anUpdateMayChangeLittle(String before, String after, String fault) {
    List<String> faults = faultsOfUpdate(before + ", " + TASKS, after + ", " + TASKS);

    assertThat(faults).hasSize(fault == null ? 0 : 1).allMatch(each -> each.startsWith(fault));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          tty: false, args: [], workingDir: '' | resources: {} | 0
          resources: {limits: {cpu: 0.5, memory: 1024Mi}} | resources: {limits: {cpu: 500m, memory: 1Gi}} | 0
          resources: {limits: {cpu: 1, memory: 1Gi}} | resources: {limits: {cpu: 2, memory: 1G}} | 2
          args: ['1'] | args: [1000m] | 1
          securityContext: {} | securityContext: {runAsUser: 0} | 1
          """)
  void templatesAreComparedByMeaning(String before, String after, int faults) {
    assertThat(faultsOfUpdate(withContainer(before), withContainer(after))).hasSize(faults);
  }

  @Test
  void tasksCannotBeAdded() {
    assertThat(faultsOfUpdate(TASKS, TASKS.replace("}]", "}, {TEMPLATE}]")))
        .containsExactly("spec.tasks: job updates may not add or remove tasks");
  }

  @Test
  void oldFaultsBlockNoUpdate() {
    String faulty = "plugins: {big: []}, tasks: [{replicas: %d}]";

    assertThat(faultsOfUpdate(faulty.formatted(1), faulty.formatted(2))).isEmpty();
    assertThat(faultsOfUpdate(faulty.formatted(1), faulty.formatted(70_000))).hasSize(1);
  }
}
