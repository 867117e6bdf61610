package io.merapi.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.scheduling.NetworkTopology;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupCondition;
import io.merapi.api.scheduling.PodGroupSpec;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.schema.Embedded;
import io.merapi.api.schema.StandardCondition;
import io.merapi.api.topology.HyperNode;
import java.util.Map;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class ReadingTest {
  private final KubernetesSerialization json = new KubernetesSerialization();

  @Test
  void unknownFieldsAndEnumValuesAreSkipped() {
    PodGroup group =
        json.unmarshal(
            """
            {"future": 1, "status": {"phase": "Dozing", "future": {}},
             "spec": {"minMember": 3, "future": [], "networkTopology": {"mode": "firm", "x": 1}}}
            """,
            PodGroup.class);
    assertThat(group.getSpec().minMember()).isEqualTo(3);
    assertThat(group.getSpec().networkTopology().mode()).isEqualTo(NetworkTopology.Mode.HARD);
    assertThat(group.getStatus().phase()).isNull();
  }

  @Test
  void absentPartsReadAsTheirDefaults() {
    assertThat(json.unmarshal("{}", PodGroup.class).getSpec().queue()).isEqualTo("default");
    assertThat(json.unmarshal("{\"status\": {}}", PodGroup.class).getStatus().conditions())
        .isEmpty();
    assertThat(json.unmarshal("{\"spec\": {}}", Queue.class).getSpec().weight()).isEqualTo(1);
    assertThat(json.unmarshal("{}", HyperNode.class).getSpec().members()).isEmpty();
  }

  @Test
  void oddValuesThatTheSchemaAllowsCanBeReadAndCompared() {
    String text =
        """
        {"spec": {"minMember": 99999999999, "minTaskMember": {"worker": -99999999999},
                  "minResources": {"cpu": "1e1.5", "memory": "1e999999999", "pods": 4}}}
        """;
    PodGroupSpec spec = json.unmarshal(text, PodGroup.class).getSpec();
    assertThat(spec.minMember()).isEqualTo(Integer.MAX_VALUE);
    assertThat(spec.minTaskMember()).containsEntry("worker", Integer.MIN_VALUE);
    assertThat(spec.minResources())
        .isEqualTo(Map.of("cpu", "1e1.5", "memory", "1e999999999", "pods", "4"));
    PodGroupSpec again = json.unmarshal(text, PodGroup.class).getSpec();
    assertThat(spec).isEqualTo(again).hasSameHashCodeAs(again);
  }

  @ParameterizedTest
  @ValueSource(classes = {PodGroupCondition.class, StandardCondition.class})
  void conditionsAreWrittenBackWithTheirUnknownFields(Class<?> type) {
    String text =
        """
        {"type": "Ready", "status": "Maybe", "reason": "Odd", "message": "", "transitionID": "7",
         "lastTransitionTime": "2026-01-01T00:00:00Z", "future": {"list": [1]}, "blank": ""}
        """;
    assertThat(json.unmarshal(json.asJson(json.unmarshal(text, type)), Map.class))
        .isEqualTo(json.unmarshal(text, Map.class));
  }

  @Test
  void aValueOfTheWrongTypeIsNeverQuotedAsItMayBeASecret() {
    ObjectNode container = json.unmarshal("env: [TOKEN=s3cret]", ObjectNode.class);

    assertThatThrownBy(() -> Embedded.read(container, Container.class))
        .hasMessage(".env[0] has a value of the wrong type")
        .extracting(Throwables::getStackTrace)
        .asString()
        .doesNotContain("s3cret");
  }
}
