package io.merapi.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
  @ParameterizedTest
  @CsvSource({
    "cpu, 2, 2000",
    "cpu, 500m, 500",
    "cpu, .5, 500",
    "cpu, 1n, 1",
    "cpu, 1500u, 2",
    "cpu, 5., 5000",
    "memory, 1.5Gi, 1610612736",
    "memory, 1k, 1000",
    "memory, 1E, 1000000000000000000",
    "memory, 1E3, 1000",
    "memory, 100m, 1",
    "memory, -1.5, -2",
    "memory, 8Ei, 9223372036854775807",
    "memory, 1e999999999, 9223372036854775807",
    "memory, 1e-99999999999999999999, 1",
    "memory, 0e999999999, 0",
    "nvidia.com/gpu, +8, 8"
  })
  void roundsUpAndSaturates(String resource, String text, long amount) {
    assertThat(Quantities.amount(resource, text)).isEqualTo(amount);
    assertThat(Quantities.amount(resource, new Quantity(text))).isEqualTo(amount);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "1e1.5", "Gi", "1K", "1 Gi", "1e", "--1"})
  void garbageIsNamed(String text) {
    assertThatThrownBy(() -> Quantities.amounts(Map.of("memory", text)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("memory: \"" + text + "\"");
  }

  @ParameterizedTest
  @CsvSource({
    "cpu, 8",
    "cpu, 1500m",
    "memory, 0",
    "memory, 1000",
    "memory, 1536Mi",
    "hugepages-2Mi, 4Ei",
    "nvidia.com/gpu, 1024"
  })
  void formatsAsPeopleWrite(String resource, String text) {
    assertThat(Quantities.format(resource, Quantities.amount(resource, text))).isEqualTo(text);
  }
}
