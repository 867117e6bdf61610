package io.merapi.e2e.sandbox;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Sandbox;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DemoTest {
  @Test
  void theDemoPlacesThreeGangsExplainsTheFourthAndCanBeRunAgain() {
    try (Sandbox sandbox = new Sandbox(Path.of("target/sandboxes/demo").toAbsolutePath())) {
      for (int run = 0; run < 2; run++) {
        assertThat(Command.run("scripts/demo", sandbox.directory()).succeeded())
            .containsPattern(
                "pretrain +production +tier 2 +Running +6/6 +(rack-a,rack-b|rack-c,rack-d) ")
            .containsPattern("ranker +production +tier 1 +Running +3/3 +rack-. ")
            .containsPattern("vision +research +tier 1 +Running +3/3 +rack-. ")
            .containsPattern("speech +research +tier 1 +\\w+ +0/3 ")
            .containsPattern("speech waits: .*nvidia.com/gpu")
            .doesNotContain("Warning");
      }

      sandbox.kubectl("-n", "demo", "delete", "-f", "manifests/examples/vision.yaml").succeeded();

      eventually(() ->
          assertThat(sandbox.run("gangs").succeeded()).containsPattern("speech .* 3/3 +rack-. "));
    }
  }
}
