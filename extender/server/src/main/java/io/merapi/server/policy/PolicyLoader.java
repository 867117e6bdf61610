package io.merapi.server.policy;

import io.merapi.controllers.plugin.ServiceJars;
import io.merapi.engine.spec.Extension;
import io.merapi.policy.PolicyProvider;
import io.merapi.policy.SchedulingPolicy;
import io.merapi.translate.configuration.PolicyCatalog;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the policies in some jars. What cannot be loaded is reported, and the rest is used. */
public final class PolicyLoader {
  private static final Logger LOG = LoggerFactory.getLogger(PolicyLoader.class);

  private final MeterRegistry registry;
  private final Map<String, PolicyCatalog.Maker> makers = new HashMap<>();
  private final List<String> troubles = new ArrayList<>();

  private PolicyLoader(MeterRegistry registry) {
    this.registry = registry;
  }

  /** Each path is a jar, or a folder of jars that share a class loader. */
  public static PolicyCatalog load(List<Path> paths, MeterRegistry registry) {
    PolicyLoader loader = new PolicyLoader(registry);
    var jars = new ServiceJars<>(PolicyProvider.class, loader::report);
    paths.forEach(path -> jars.load(path, provider -> loader.add(provider, path)));
    return new PolicyCatalog(Map.copyOf(loader.makers), List.copyOf(loader.troubles));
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
