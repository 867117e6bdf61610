package io.merapi.server.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.policy.PolicyProvider;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Builds policies as the manual does: with javac and jar, against the API alone. */
final class Jars {
  private static final Path EXAMPLE = Path.of("../policy/example");

  private Jars() {}

  static Path ofExample(Path folder) throws IOException, URISyntaxException {
    return build(EXAMPLE, "Teams.java", folder.resolve("teams.jar"));
  }

  static Path ofJobExample(Path folder) throws IOException, URISyntaxException {
    return build(EXAMPLE.resolveSibling("job-example"), "Jax.java", folder.resolve("jax.jar"));
  }

  /** From the classes inside {@code class Outer}, of which some are listed as providers. */
  static Path of(Path folder, String classes, String... providers)
      throws IOException, URISyntaxException {
    return of(PolicyProvider.class, folder, classes, providers);
  }

  static Path of(Class<?> service, Path folder, String classes, String... providers)
      throws IOException, URISyntaxException {
    Path sources = Files.createTempDirectory(folder, "sources");
    Files.writeString(
        sources.resolve("Outer.java"),
        "import %s.*; import java.util.*; public class Outer {%s}"
            .formatted(service.getPackageName(), classes));
    Files.write(
        Files.createDirectories(sources.resolve("META-INF/services")).resolve(service.getName()),
        Stream.of(providers).map(name -> "Outer$" + name).toList());
    return build(sources, "Outer.java", folder.resolve(sources.getFileName() + ".jar"));
  }

  private static Path build(Path sources, String source, Path jar)
      throws IOException, URISyntaxException {
    Path api =
        Path.of(PolicyProvider.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path classes = Files.createTempDirectory(jar.getParent(), "classes");
    run("javac", "-cp", api, "-d", classes, sources.resolve(source));
    run("jar", "-cf", jar, "-C", classes, ".", "-C", sources, "META-INF");
    return jar;
  }

  private static void run(String tool, Object... arguments) {
    String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
        .as("the status of %s", tool)
        .isZero();
  }
}
