package io.merapi.e2e.sandbox;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Sandbox;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("rig")
class DemoTest {
  @Test
  void theDemoPlacesGangsReclaimsBackfillsSharesACardAndCanBeRunAgain() {
    try (Sandbox sandbox = new Sandbox(Path.of("target/sandboxes/demo").toAbsolutePath())) {
      for (int run = 0; run < 2; run++) {
        assertThat(Command.run("scripts/demo", sandbox.directory()).succeeded())
            .containsPattern("spine-east +2 +leaf-rack-a,leaf-rack-b")
            .containsPattern(
                "pretrain +production +tier 2 +Running +6/6 +(leaf-rack-a,leaf-rack-b|leaf-rack-c,leaf-rack-d) ")
            .containsPattern("ranker +production +tier 1 +Running +3/3 +leaf-rack-. ")
            .containsPattern("vision +research +tier 1 +Running +3/3 +leaf-rack-. ")
            .containsPattern("speech +research +tier 1 +\\w+ +0/4 ")
            .containsPattern("speech waits: .*nvidia.com/gpu.*its estimated start is 2")
            .containsPattern("sweep: 3 pods evicted for .*demo/vision")
            .containsPattern("evaluate +research +- +Running +4/4 ")
            .containsOnlyOnce("evaluate: runs on the reserved node rack-")
            .containsPattern(
                "worker has GPU-\\w+, an NVIDIA A100\\S* of 81920 MiB\n( +inference-\\S+: 20480 MiB and 30% of its time\n){3}")
            .doesNotContain("Warning");
      }

      String files = "manifests/examples/vision.yaml,manifests/examples/evaluate.yaml";
      sandbox.kubectl("-n", "demo", "delete", "-f", files).succeeded();

      eventually(() ->
          assertThat(sandbox.run("gangs").succeeded())
              .containsPattern("speech .* 4/4 +leaf-rack-. "));
    }
  }
}
