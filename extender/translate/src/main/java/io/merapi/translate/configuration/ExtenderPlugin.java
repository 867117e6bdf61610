package io.merapi.translate.configuration;

import io.merapi.engine.spec.Policy.Feature;
import io.merapi.translate.configuration.ExtenderSettings.Verb;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@code extender}. */
final class ExtenderPlugin {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(1);
  private static final Duration LONGEST_TIMEOUT = Duration.ofMinutes(1);
  private static final List<Verb> ABOUT_ADMISSION =
      List.of(Verb.JOB_ENQUEUEABLE, Verb.JOB_ENQUEUED);
  private static final Map<String, List<Verb>> SWITCHES =
      Map.of(
          "enablePredicate", List.of(Verb.PREDICATE),
          "enableNodeOrder", List.of(Verb.PRIORITIZE),
          "enablePreemptable", List.of(Verb.PREEMPTABLE),
          "enableReclaimable", List.of(Verb.RECLAIMABLE),
          "enabledOverused", List.of(Verb.QUEUE_OVERUSED),
          "enableJobReady", List.of(Verb.JOB_READY),
          "enableJobEnqueued", ABOUT_ADMISSION);

  private ExtenderPlugin() {}

  /** Null if there is nothing to call. */
  static @Nullable ExtenderSettings read(Reading reading) {
    return reading.takePlugin("extender").map(plugin -> read(plugin, reading)).orElse(null);
  }

  private static @Nullable ExtenderSettings read(Plugin plugin, Reading reading) {
    Settings arguments = plugin.arguments();
    Map<Verb, String> paths = readPaths(plugin, reading);
    URI prefix =
        arguments
            .take("extender.urlPrefix")
            .map(field -> field.url("http://extender.example:8713"))
            .orElse(null);
    Duration timeout =
        arguments
            .take("extender.httpTimeout")
            .map(field -> readTimeout(field, reading))
            .orElse(DEFAULT_TIMEOUT);
    boolean ignorable = arguments.take("extender.ignorable").map(Field::flag).orElse(false);
    List<String> managed =
        arguments.take("extender.managedResources").map(Field::names).orElse(List.of());
    if (Set.of(Verb.ON_SESSION_OPEN, Verb.ON_SESSION_CLOSE).containsAll(paths.keySet())) {
      reading.warn("plugin extender is never called: it has no verb to use within a session");
      return null;
    }
    if (prefix == null) {
      throw new InvalidConfigurationException("plugin extender has no extender.urlPrefix");
    }
    return new ExtenderSettings(prefix, timeout, ignorable, Set.copyOf(managed), Map.copyOf(paths));
  }

  private static Map<Verb, String> readPaths(Plugin plugin, Reading reading) {
    Map<Verb, String> paths = new EnumMap<>(Verb.class);
    for (Verb verb : Verb.values()) {
      plugin
          .arguments()
          .take(argumentOf(verb))
          .filter(field -> !field.text().isEmpty())
          .ifPresent(field -> paths.put(verb, readPath(field)));
    }
    SWITCHES.forEach((name, verbs) -> {
      if (!plugin.switches().takeIsOn(name)) {
        verbs.forEach(paths::remove);
      }
    });
    for (Verb verb : ABOUT_ADMISSION) {
      if (!reading.has(Feature.ADMISSION) && paths.remove(verb) != null) {
        reading.warn(argumentOf(verb) + " has no effect without the enqueue action");
      }
    }
    return paths;
  }

  private static String argumentOf(Verb verb) {
    return "extender.%sVerb".formatted(verb.word());
  }

  private static String readPath(Field field) {
    if (parse("./" + field.text()) == null) {
      throw field.mustBe("the end of a URL, such as predicate");
    }
    return field.text();
  }

  private static Duration readTimeout(Field field, Reading reading) {
    Duration timeout = field.duration();
    // To Volcano, zero means no limit.
    if (!timeout.isPositive() || timeout.compareTo(LONGEST_TIMEOUT) > 0) {
      reading.warn("extender.httpTimeout is taken as 1m, the longest that is supported");
      return LONGEST_TIMEOUT;
    }
    return timeout;
  }

  private static @Nullable URI parse(String text) {
    try {
      return new URI(text);
    } catch (URISyntaxException _) {
      return null;
    }
  }
}
