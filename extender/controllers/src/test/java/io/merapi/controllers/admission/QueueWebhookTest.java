package io.merapi.controllers.admission;

import static io.merapi.controllers.admission.Manifests.json;
import static io.merapi.controllers.admission.Manifests.lines;
import static io.merapi.controllers.admission.Manifests.object;
import static io.merapi.controllers.admission.Requests.NO_PATIENCE;
import static io.merapi.controllers.admission.Requests.create;
import static io.merapi.controllers.admission.Requests.delete;
import static io.merapi.controllers.admission.Requests.mutated;
import static io.merapi.controllers.admission.Requests.tree;
import static io.merapi.controllers.admission.Requests.update;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class QueueWebhookTest {
  private static final Map<String, String> SPECS =
      Map.of(
          "root", "capability: {cpu: 1}",
          "lab", "capability: {cpu: 10}, deserved: {cpu: 8}, guarantee: {resource: {cpu: 4}}",
          "team", "parent: lab, deserved: {cpu: 6}, guarantee: {resource: {cpu: 3}}",
          "unit", "parent: team, capability: {cpu: 9}",
          "legacy", "parent: gone, guarantee: {resource: {cpu: 1}}",
          "hen", "parent: egg",
          "egg", "parent: hen");
  private static final JsonNode BUSY =
      json("metadata: {name: busy}, status: {allocated: {pods: '2'}}");

  private final QueueTree tree =
      tree(
          Stream.concat(
                  SPECS.keySet().stream().map(QueueWebhookTest::stored),
                  Stream.of(BUSY, placed("deep", "root/science/deep", "1/1/1")))
              .toArray(JsonNode[]::new));
  private final QueueWebhook webhook =
      new QueueWebhook(tree, new QueueSafeguards(3, true, false), NO_PATIENCE);

  private static JsonNode stored(String name) {
    return object(name, SPECS.getOrDefault(name, ""));
  }

  private static JsonNode placed(String name, String path, String weights) {
    return json(
        "metadata: {name: %s, annotations: {volcano.sh/hierarchy: '%s', volcano.sh/hierarchy-weights: '%s'}}, spec: {weight: 1, reclaimable: true}"
            .formatted(name, path, weights));
  }

  private void assertFault(Request request, String fault) {
    assertThat(lines(webhook.validate(request).faults()))
        .hasSize(fault == null ? 0 : 1)
        .allMatch(each -> each.contains(fault));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          kind: Queue | weight: 1, reclaimable: true
          spec: {weight: 0} | weight: 1, reclaimable: true
          spec: {weight: 3, reclaimable: false} | weight: 3, reclaimable: false
          """)
  void defaults(String queue, String spec) {
    assertThat(mutated(create(json(queue)), QueueWebhook::mutate).path("spec"))
        .isEqualTo(json(spec));
  }

  @ParameterizedTest
  @CsvSource({
    "a/b, 2/8, root/a/b, 1/2/8",
    "rooted, 2, root/rooted, 1/2",
    "root/a, 1/2, root/a, 1/2"
  })
  void aHierarchyStartsAtRoot(String path, String weights, String fullPath, String allWeights) {
    assertThat(mutated(create(placed("new", path, weights)), QueueWebhook::mutate))
        .isEqualTo(placed("new", fullPath, allWeights));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          capability: {cpu: 64}, deserved: {cpu: 64, memory: 1Gi}, guarantee: {resource: {cpu: 64}} |
          parent: lab, capability: {cpu: 10, memory: 1Gi}, deserved: {cpu: 2}, guarantee: {resource: {cpu: 1}} |
          parent: team |
          capability: {cpu: -10} | spec.capability.cpu: Invalid value: "-10": must be greater than or equal to 0
          capability: {nvidia.com/gpu: 500m} | must be an integer
          capability: {cpu: '1e1.5'} | is not a quantity
          guarantee: {resource: {cpu: 1}} | spec.deserved.cpu: deserved[cpu] must be >= guarantee[cpu]=1
          guarantee: {resource: {memory: 3Gi}}, deserved: {memory: 1Gi} | deserved[memory]=1Gi must be >= guarantee[memory]=3Gi
          capability: {cpu: 1}, deserved: {cpu: 2} | deserved[cpu]=2 must be <= capability[cpu]=1
          parent: team, capability: {cpu: 20} | spec.capability.cpu: queue new capability[cpu]=20 exceeds its ancestor's capability=10, that of lab
          parent: lab, deserved: {cpu: 3} | parent queue lab validation failed: sum of children's deserved (9) exceeds parent's deserved limit (8)
          parent: lab, deserved: {cpu: 2}, guarantee: {resource: {cpu: 2}} | spec.guarantee.resource.cpu: parent queue lab validation failed: sum of children's guarantee (5)
          parent: lab, deserved: {memory: 1Gi} | exceeds parent's deserved limit (0)
          parent: new | spec.parent: queue new cannot use itself as parent
          parent: absent | spec.parent: failed to get parent queue of queue new
          parent: unit | spec.parent: queue new exceeds the maximum allowed depth of 3
          parent: busy | queue busy cannot be the parent queue of queue new because it has allocated Pods: 2
          """)
  void aNewQueue(String spec, String fault) {
    assertFault(create(object("new", spec)), fault);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          root/science/other | 1/2.5/1 |
          root/sci | 1/1 |
          root/a | 1 | must have the same length with volcano.sh/hierarchy-weights
          root/a | ~~ | must have the same length
          root/a | 1/0 | 0 in the 1/0 must be larger than 0
          root/a | 1/NaN | NaN in the 1/NaN is invalid number
          root/science | 1/1 | root/science is not allowed to be in the sub path of root/science/deep of queue deep
          """)
  void aHierarchy(String path, String weights, String fault) {
    assertFault(create(placed("new", path, weights)), fault);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          root | capability: {cpu: 1000m}, weight: 2 |
          root | capability: {cpu: 2} | spec.capability: root queue's resource attributes (capability, deserved, guarantee) cannot be modified
          team | parent: lab, deserved: {cpu: 8} |
          lab | capability: {cpu: 8}, deserved: {cpu: 8}, guarantee: {resource: {cpu: 4}} | queue lab capability[cpu]=8 is smaller than its descendants' max capability=9
          lab | deserved: {cpu: 8} | queue lab validation failed: sum of children's guarantee (3) exceeds parent's guarantee limit (0)
          hen | parent: egg, weight: 2 |
          hen | parent: root |
          legacy | parent: gone, guarantee: {resource: {cpu: 1}}, capability: {cpu: 4} |
          """)
  void anUpdate(String name, String spec, String fault) {
    assertFault(update(stored(name), object(name, spec)), fault);
  }

  @Test
  void anUpdateCannotCloseACycle() {
    assertThat(
            lines(
                webhook
                    .validate(
                        update(stored("lab"), object("lab", SPECS.get("lab") + ", parent: unit")))
                    .faults()))
        .contains("spec.parent: queue unit lies below queue lab, so it cannot be its parent");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          unit |
          hen |
          root | `root` queue can not be deleted
          default | `default` queue can not be deleted
          lab | queue lab can not be deleted because it has 1 child queues: team
          """)
  void aDeletion(String name, String fault) {
    assertFault(delete(stored(name)), fault);
  }

  @Test
  void theSafeguardsCanBeTurned() {
    QueueWebhook other = new QueueWebhook(tree, new QueueSafeguards(4, false, true), NO_PATIENCE);

    assertFault(delete(BUSY), null);
    assertThat(lines(other.validate(delete(BUSY)).faults()))
        .containsExactly(
            "metadata.name: queue busy cannot be deleted because it has allocated Pods: 2");
    assertThat(other.validate(update(stored("root"), object("root", ""))).faults()).isEmpty();
    assertThat(other.validate(create(object("new", "parent: unit"))).faults()).isEmpty();
  }

  @Test
  void aParentThatTheCacheHasYetToShowIsWaitedFor() {
    AtomicInteger looks = new AtomicInteger();
    QueueTree lagging =
        new QueueTree(
            name -> looks.incrementAndGet() < 6 ? Optional.empty() : tree.find().apply(name),
            List::of);

    assertThat(
            new QueueWebhook(lagging, webhook.safeguards(), new Patience(Duration.ofMinutes(1)))
                .validate(create(object("new", "parent: lab")))
                .faults())
        .isEmpty();
  }
}
