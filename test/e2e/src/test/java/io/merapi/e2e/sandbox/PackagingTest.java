package io.merapi.e2e.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.e2e.fixture.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The plain manifest, and what packaging refuses. The rest is for scripts/test-packaging. */
class PackagingTest {
  @TempDir private Path folder;

  @Test
  void thePlainManifestFollowsItsOptionsAndHasNothingMadeUp() throws IOException {
    Command.tool("helm"); // Its installation would add to the output.
    Path values =
        Files.writeString(
            folder.resolve("values.yaml"),
            """
            extender: {image: example.com/extender:1}
            """);
    Object[] command = {
      "scripts/manifest",
      "--kube-version=1.33.1-gke.1",
      "--set=webhook.certManager.enabled=true",
      "--release",
      "plain",
      "--namespace",
      "batch",
      "--values",
      values
    };

    String manifest = Command.run(command).succeeded();

    assertThat(manifest)
        .contains("name: plain-scheduler", "namespace: batch", "example.com/extender:1")
        .contains("kube-scheduler:v1.33.1\"", "kind: ResourceQuota")
        .contains("\"cert-manager.io/inject-ca-from\":\"batch/plain-webhook\"", "kind: Certificate")
        .doesNotContain("namespace: volcano-system", "tls.key:", "kind: CustomResourceDefinition")
        .isEqualTo(Command.run(command).succeeded());
  }

  // No row with --push names an image, so nothing could be pushed even if its check were lost.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          images                               | usage: scripts/images
          images nothing                       | unknown image 'nothing'
          images --registry                    | unknown option '--registry'
          images --push --insecure             | --push needs a value
          images --push team                   | 'team' is no registry
          images --push https://127.0.0.1:1    | 'https://127.0.0.1:1' is no registry
          images --tag a:b                     | 'a:b' is no tag
          images --insecure                    | --insecure needs --push
          images --tag other workload          | workload is for tests
          dist --arm64                         | usage: scripts/dist
          manifest                             | give your cluster's version
          manifest --release                   | --release needs a value
          """)
  void aMistakeGetsOneLine(String command, String cause) {
    Object[] words = ("scripts/" + command).split(" ");

    assertThat(Command.run(words).failed()).startsWith("error: " + cause).hasLineCount(1);
  }

  @ParameterizedTest
  @CsvSource({
    "x86_64, 25.0.2, gnu, is no JDK for arm64 Linux",
    "aarch64, 21.0.2, gnu, is not of Java 25",
    "aarch64, 25, musl, is for musl",
    "aarch64, 25.0.2, gnu, has no folder jmods"
  })
  void aJdkThatCannotServeArm64IsRefused(
      String processor, String version, String library, String cause) throws IOException {
    Files.writeString(
        folder.resolve("release"),
        "OS_NAME=\"Linux\"\nOS_ARCH=\"%s\"\nJAVA_VERSION=\"%s\"\nLIBC=\"%s\"\n"
            .formatted(processor, version, library));

    assertThat(Command.run("scripts/images", "--arm64", folder, "extender").failed())
        .contains(folder.toString(), cause)
        .hasLineCount(1);
  }
}
