package io.merapi.controllers.plugin;

import io.merapi.policy.PolicyProvider;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Finds third parties' implementations of an interface, and tells of what cannot be loaded. */
public final class ServiceJars<S> {
  /** A service loader is not sure to get past a failure. */
  private static final int MOST_FAILURES = 20;

  /** Shows a jar the JDK and our API alone, so that its libraries cannot clash with ours. */
  private static final class ApiOnly extends ClassLoader {
    ApiOnly() {
      super(ClassLoader.getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      if (!name.startsWith(PolicyProvider.class.getPackageName() + ".")) {
        throw new ClassNotFoundException(name);
      }
      return PolicyProvider.class.getClassLoader().loadClass(name);
    }
  }

  private final Class<S> service;
  private final BiConsumer<Path, String> troubles;
  private int outcomes;

  /** {@code troubles} is given each path that failed, and the cause. */
  public ServiceJars(Class<S> service, BiConsumer<Path, String> troubles) {
    this.service = service;
    this.troubles = troubles;
  }

  /** The path is a jar, or a folder of jars that share a class loader. The taker may throw. */
  public void load(Path path, Consumer<S> taker) {
    outcomes = 0;
    // It stays open for as long as the process runs.
    ClassLoader classes = new URLClassLoader(readableJarsAt(path), new ApiOnly());
    Iterator<S> providers = ServiceLoader.load(service, classes).iterator();
    for (int failures = 0; failures < MOST_FAILURES; ) {
      try {
        if (!providers.hasNext()) {
          break;
        }
        taker.accept(providers.next());
        outcomes++;
      } catch (Throwable failure) {
        failures++;
        Throwable cause = failure.getCause();
        report(path, cause == null ? failure.toString() : failure + ": " + cause);
      }
    }
    if (outcomes == 0) {
      report(path, "no jar there lists one in META-INF/services/" + service.getName());
    }
  }

  private URL[] readableJarsAt(Path path) {
    List<URL> urls = new ArrayList<>();
    for (Path jar : jarsAt(path)) {
      // A class loader would pass over a broken jar in silence.
      try (var _ = new JarFile(jar.toFile())) {
        urls.add(jar.toUri().toURL());
      } catch (IOException failure) {
        report(
            jar, Files.exists(jar) ? "it is not a readable jar: " + failure : "it does not exist");
      }
    }
    return urls.toArray(URL[]::new);
  }

  private List<Path> jarsAt(Path path) {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> files = Files.list(path)) {
      return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
    } catch (IOException failure) {
      report(path, "it cannot be listed: " + failure);
      return List.of();
    }
  }

  private void report(Path path, String cause) {
    outcomes++;
    troubles.accept(path, cause);
  }
}
