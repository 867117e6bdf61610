package io.merapi.server.provisioning;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetbackTest {
  @ParameterizedTest
  @CsvSource({
    "Failed, 0, 00:01, 1",
    "Failed, 3, 00:08, 4",
    "Failed, 999, 00:30, 1000",
    "Failed, many, 00:01, 1",
    "BookingExpired, 1, 00:02, 2",
    "CapacityRevoked, 0, 00:01, 1"
  })
  void aRequestThatHasEndedIsMadeAgainAfterAPauseThatDoubles(
      String type, String earlierTries, String time, int tries) {
    Setback setback = Setback.of(request(type, "True", earlierTries)).orElseThrow();
    assertThat(setback.retryAt()).isEqualTo(Instant.parse("2026-01-01T" + time + ":00Z"));
    assertThat(setback.tries()).isEqualTo(tries);
    assertThat(setback.message()).contains(type, "sold out");
  }

  @Test
  void oneThatTheAutoscalerStillTriesIsOnlyReported() {
    assertThat(Setback.of(request("Provisioned", "False", "0")))
        .hasValue(new Setback("is not met yet: sold out", null, 1));
  }

  @ParameterizedTest
  @CsvSource({"Accepted, True", "Provisioned, True", "Failed, False"})
  void progressIsNoSetback(String type, String status) {
    assertThat(Setback.of(request(type, status, "0"))).isEmpty();
  }

  private static ProvisioningRequest request(String type, String status, String earlierTries) {
    return new KubernetesSerialization()
        .unmarshal(
            """
            metadata: {annotations: {merapi.io/earlier-tries: '%s'}}
            status:
              conditions:
                - {type: %s, status: '%s', message: sold out, lastTransitionTime: '2026-01-01T00:00:00Z'}
            """
                .formatted(earlierTries, type, status),
            ProvisioningRequest.class);
  }
}
