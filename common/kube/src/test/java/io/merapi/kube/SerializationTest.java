package io.merapi.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimList;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class SerializationTest {
  private static final KubernetesSerialization JSON = Serialization.shared();
  private static final String CLAIM =
      """
      {"apiVersion": "resource.k8s.io/v1", "kind": "ResourceClaim",
       "spec": {"devices": {"config": [{"opaque": {"parameters": %1$s}}]}},
       "status": {"devices": [{"data": %1$s}]}}
      """;

  static Stream<Named<String>> contents() {
    return Stream.of(
        Named.of(
            "a known kind", "{\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\", \"data\": \"x\"}"),
        Named.of("an unknown kind", "{\"apiVersion\": \"a/v1\", \"kind\": \"B\", \"metadata\": 1}"),
        Named.of("deep nesting", "{\"a\":" + "[".repeat(5000) + "]".repeat(5000) + "}"),
        Named.of("a long number", "{\"a\": 0." + "1".repeat(10_000) + "}"));
  }

  @ParameterizedTest
  @MethodSource("contents")
  void whateverTheApiServerTakesIsReadInListsAndEvents(String content) {
    String claim = CLAIM.formatted(content);

    ResourceClaimList list =
        JSON.unmarshal("{\"items\": [%s]}".formatted(claim), ResourceClaimList.class);
    WatchEvent event = JSON.unmarshal("{\"object\": %s}".formatted(claim), WatchEvent.class);

    assertIsPlain(list.getItems().getFirst());
    assertThat(event.getObject()).isEqualTo(list.getItems().getFirst());
    assertThat(JSON.asJson(list)).contains("parameters");
  }

  private static void assertIsPlain(ResourceClaim claim) {
    assertThat(claim.getSpec().getDevices().getConfig().getFirst().getOpaque().getParameters())
        .isInstanceOf(JsonNode.class);
    assertThat(claim.getStatus().getDevices().getFirst().getData()).isInstanceOf(JsonNode.class);
  }
}
