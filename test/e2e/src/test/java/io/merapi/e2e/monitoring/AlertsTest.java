package io.merapi.e2e.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.ShippedQueries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class AlertsTest {
  private static final Path CASES = Command.ROOT.resolve("test/e2e/src/test/resources/alerts.yaml");

  @Test
  void eachAlertFiresInItsCaseAndNoneOnAHealthyCluster() throws IOException {
    String cases = Files.readString(CASES);
    assertThat(ShippedQueries.ofAlerts())
        .isNotEmpty()
        .allSatisfy(alert -> assertThat(cases).contains("alertname=\"" + alert.title() + '"'));

    Command.run(Command.tool("promtool"), "test", "rules", CASES).succeeded();
  }
}
