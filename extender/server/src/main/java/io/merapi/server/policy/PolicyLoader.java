package io.merapi.server.policy;

import io.merapi.engine.spec.Extension;
import io.merapi.policy.PolicyProvider;
import io.merapi.policy.SchedulingPolicy;
import io.merapi.translate.configuration.PolicyCatalog;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the policies in some jars. What cannot be loaded is reported, and the rest is used. */
public final class PolicyLoader {
  private static final Logger LOG = LoggerFactory.getLogger(PolicyLoader.class);

  /** A service loader is not sure to get past a failure. */
  private static final int MOST_FAILURES = 20;

  /** Shows a policy the JDK and our API alone, so that its libraries cannot clash with ours. */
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

  private final MeterRegistry registry;
  private final Map<String, PolicyCatalog.Maker> makers = new HashMap<>();
  private final List<String> troubles = new ArrayList<>();

  private PolicyLoader(MeterRegistry registry) {
    this.registry = registry;
  }

  /** Each path is a jar, or a folder of jars that share a class loader. */
  public static PolicyCatalog load(List<Path> paths, MeterRegistry registry) {
    PolicyLoader loader = new PolicyLoader(registry);
    paths.forEach(loader::loadFrom);
    return new PolicyCatalog(Map.copyOf(loader.makers), List.copyOf(loader.troubles));
  }

  private void loadFrom(Path path) {
    int outcomes = makers.size() + troubles.size();
    // It stays open for as long as the process runs.
    ClassLoader classes = new URLClassLoader(readableJarsAt(path), new ApiOnly());
    Iterator<PolicyProvider> providers =
        ServiceLoader.load(PolicyProvider.class, classes).iterator();
    for (int failures = 0; failures < MOST_FAILURES; ) {
      try {
        if (!providers.hasNext()) {
          break;
        }
        add(providers.next(), path);
      } catch (Throwable failure) {
        failures++;
        Throwable cause = failure.getCause();
        report(path, cause == null ? failure.toString() : failure + ": " + cause);
      }
    }
    if (outcomes == makers.size() + troubles.size()) {
      report(path, "no jar there lists one in META-INF/services/" + PolicyProvider.class.getName());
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

  private void add(PolicyProvider provider, Path path) {
    String name = Objects.requireNonNull(provider.name(), provider.getClass() + " has no name");
    if (makers.putIfAbsent(name, (arguments, hooks) -> make(provider, name, arguments, hooks))
        == null) {
      LOG.info("Found policy {} in {}", name, path);
    } else {
      report(path, "an earlier policy is also named " + name);
    }
  }

  private Extension make(
      PolicyProvider provider,
      String name,
      Map<String, String> arguments,
      Set<PolicyCatalog.Hook> hooks) {
    try {
      SchedulingPolicy policy =
          Objects.requireNonNull(provider.create(arguments), "create gave null");
      return new GuardedPolicy(name, policy, hooks, registry);
    } catch (IllegalArgumentException refusal) {
      throw refusal;
    } catch (Throwable failure) {
      LOG.error("Policy {} could not be made", name, failure);
      throw new IllegalArgumentException("it could not be made: " + failure, failure);
    }
  }

  private void report(Path path, String cause) {
    String trouble = "cannot load a policy from %s: %s".formatted(path, cause);
    LOG.error("{}", trouble);
    troubles.add(trouble);
  }
}
