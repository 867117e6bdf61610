package io.merapi.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** The programs of {@code scripts/tools}. */
public final class Tools {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private Tools() {}

  /** Installs one for a test that needs root. Without root the test is skipped, or in CI fails. */
  public static Path asRoot(String name) throws IOException, InterruptedException {
    boolean possible =
        System.getProperty("os.name").equals("Linux")
            && System.getProperty("user.name").equals("root");
    assumeTrue(possible || "true".equals(System.getenv("CI")), "it needs Linux and root");
    assertThat(possible).as("Linux and root, which CI must have").isTrue();
    Process install =
        new ProcessBuilder(ROOT.resolve("scripts/tools").toString(), name)
            .redirectErrorStream(true)
            .start();
    String output = new String(install.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(install.waitFor()).as(output).isZero();
    return ROOT.resolve(System.getenv().getOrDefault("MERAPI_TOOLS", ".tools"))
        .resolve("bin")
        .resolve(name);
  }
}
