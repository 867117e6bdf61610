package io.merapi.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.Engine;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Loads the engine and the simulation afresh, with one source file patched. */
final class Mutant extends URLClassLoader {
  private static final Path SOURCES = Path.of("src", "main", "java", "io", "merapi", "engine");

  private Mutant(URL... folders) {
    super(folders, Mutant.class.getClassLoader());
  }

  /** The text to replace must occur exactly once in the file, however its lines are broken. */
  static Mutant of(String file, String sound, String faulty, Path scratch) throws IOException {
    String[] around = Files.readString(SOURCES.resolve(file)).split(ignoringSpaces(sound), -1);
    assertThat(around.length - 1)
        .as(
            "how often %s has the text to patch (if the code has changed, plant the fault anew): %s",
            file, sound)
        .isOne();
    Path patched = scratch.resolve(Path.of(file).getFileName());
    Files.writeString(patched, String.join(faulty, around));
    StringWriter output = new StringWriter();
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(
                new PrintWriter(output),
                new PrintWriter(output),
                "-proc:none",
                "--class-path",
                System.getProperty("java.class.path"),
                "-d",
                scratch.toString(),
                patched.toString());
    assertThat(status).as("compiling the patched %s: %s", file, output).isZero();
    return new Mutant(scratch.toUri().toURL(), folderOf(Engine.class), folderOf(Runs.class));
  }

  /** Its own copy of {@link Runs}. */
  IntConsumer runs() throws ReflectiveOperationException {
    return (IntConsumer) loadClass(Runs.class.getName()).getConstructor().newInstance();
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith(Engine.class.getPackageName())) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    return loaded != null ? loaded : findClass(name);
  }

  private static String ignoringSpaces(String text) {
    return Stream.of(text.split(" ")).map(Pattern::quote).collect(Collectors.joining("\\s*"));
  }

  private static URL folderOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}
