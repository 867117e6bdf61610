package io.merapi.translate;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.NamespaceSpec;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuotaFeedTest {
  private final World world = new World();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          requests.cpu: 2, memory: 2Ki       | requests.cpu: 500m, memory: 1Ki | {cpu=1500, memory=1024}
          cpu: 4, requests.cpu: 3            | cpu: 1, requests.cpu: 1         | {cpu=2000}
          requests.nvidia.com/gpu: 8         | requests.nvidia.com/gpu: 9      | {nvidia.com/gpu=0}
          pods: 9, count/pods: 9             | pods: 2, count/pods: 5          | {pods=4}
          hugepages-2Mi: 2Ki, limits.cpu: 1, requests.storage: 1Ti, a/gpu: 1, count/jobs.batch: 1 | '' | {hugepages-2Mi=2048}
          """)
  void whatIsLeftGoesByTheNamesOfRequests(String hard, String used, String left) {
    world.put(quota("compute", "hard: {%s}".formatted(hard), used));
    assertThat(namespace().quotas())
        .singleElement()
        .satisfies(quota -> assertThat(quota.left().amounts()).hasToString(left));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "scopes: [Terminating]",
        "scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: Exists}]}"
      })
  void aScopedQuotaGivesOnlyItsWeight(String scope) {
    world.put(quota("some", "hard: {cpu: 1, volcano.sh/namespace.weight: 2}, " + scope, ""));
    assertThat(namespace()).isEqualTo(new NamespaceSpec("team", 2, List.of()));
  }

  @Test
  void theWeightIsTheLargestOfTheQuotasThatRemain() {
    ResourceQuota heavy = quota("heavy", "hard: {volcano.sh/namespace.weight: 5}", "");
    ResourceQuota light = quota("light", "hard: {volcano.sh/namespace.weight: 2, cpu: 1}", "");
    world.put(heavy, light);
    assertThat(namespace().weight()).isEqualTo(5);
    world.remove(heavy);
    assertThat(namespace().weight()).isEqualTo(2);
    world.remove(light);
    assertThat(namespace()).isEqualTo(new NamespaceSpec("team", 1, List.of()));
  }

  @Test
  void aWeightBelowOneIsNamed() {
    world.put(quota("none", "hard: {volcano.sh/namespace.weight: 0}", ""));
    assertThat(namespace().weight()).isEqualTo(1);
    assertThat(world.messages()).singleElement().asString().contains("namespace.weight");
  }

  @Test
  void aChangeThatConcernsNoPodIsNotPassedOn() {
    world.put(
        quota("all", "hard: {cpu: 1, secrets: 9}", "secrets: 1"),
        quota("all", "hard: {cpu: 1, secrets: 9}", "secrets: 2"));
    assertThat(world.all(Event.PutNamespace.class)).hasSize(1);
  }

  private NamespaceSpec namespace() {
    return world.all(Event.PutNamespace.class).getLast().namespace();
  }

  private static ResourceQuota quota(String name, String spec, String used) {
    return Manifests.of(
        ResourceQuota.class,
        name,
        "namespace: team",
        "spec: {%s}, status: {used: {%s}}".formatted(spec, used));
  }
}
