package io.merapi.translate.configuration;

import io.merapi.api.Quantities;
import io.merapi.engine.spec.LoadPolicy;
import io.merapi.engine.spec.LoadPolicy.Estimator;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.Rescheduling;
import io.merapi.engine.spec.Rescheduling.Levels;
import io.merapi.engine.spec.Resources;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads {@code usage} and {@code rescheduling}. */
final class LoadPlugins {
  private static final Duration FIVE_MINUTES = Duration.ofMinutes(5);
  private static final Duration SHORTEST = Duration.ofSeconds(1);
  private static final double USUAL_LIMIT = 0.8;

  private LoadPlugins() {}

  static LoadPolicy read(Reading reading) {
    LoadPolicy off = LoadPolicy.OFF;
    Plugin moving = reading.takePlugin("rescheduling").orElse(null);
    long window = moving == null ? off.window() : millisOf(moving.arguments(), "metricsPeriod");
    Rescheduling rescheduling = moving == null ? null : readRescheduling(moving, reading);
    Plugin usage = reading.takePlugin("usage").orElse(null);
    if (usage == null) {
      return rescheduling == null
          ? off
          : new LoadPolicy(
              window,
              off.weights(),
              off.cpuLimit(),
              off.memoryLimit(),
              off.estimator(),
              rescheduling);
    }
    Settings arguments = usage.arguments();
    int weight = reading.valueOr(arguments.take("usage.weight"), Field::weight, 5);
    Settings thresholds = section(arguments, "thresholds");
    double cpuLimit = reading.valueOr(thresholds.take("cpu"), Field::percentage, USUAL_LIMIT);
    double memoryLimit = reading.valueOr(thresholds.take("mem"), Field::percentage, USUAL_LIMIT);
    warnOfTheRest(thresholds, reading);
    boolean filters = usage.switches().takeIsOn("enablePredicate");
    return new LoadPolicy(
        window,
        new LoadPolicy.Weights(
            usage.switches().takeIsOn("enableNodeOrder") ? weight : 0,
            reading.valueOr(arguments.take("cpu.weight"), Field::weight, 1),
            reading.valueOr(arguments.take("memory.weight"), Field::weight, 1)),
        filters ? cpuLimit : LoadPolicy.NO_LIMIT,
        filters ? memoryLimit : LoadPolicy.NO_LIMIT,
        readEstimator(section(arguments, "estimator"), reading),
        rescheduling);
  }

  private static Estimator readEstimator(Settings settings, Reading reading) {
    Estimator usual = Estimator.DEFAULT;
    Estimator read =
        new Estimator(
            reading.valueOr(
                settings.take("request_ratio"), field -> field.number(0, 1), usual.requestRatio()),
            reading.valueOr(
                settings.take("burst_ratio"), field -> field.number(0, 1), usual.burstRatio()),
            reading.valueOr(
                settings.take("risk_threshold"),
                field -> field.number(0, 1),
                usual.riskThreshold()),
            reading.valueOr(
                settings.take("risk_factor"), field -> field.number(1, 100), usual.riskFactor()),
            reading.valueOr(
                settings.take("be_cpu"),
                field -> amountOf(field, Resources.CPU, 1),
                usual.nominalCpu()),
            reading.valueOr(
                settings.take("be_mem"),
                field -> amountOf(field, Resources.MEMORY, 1 << 20),
                usual.nominalMemory()));
    warnOfTheRest(settings, reading);
    return read;
  }

  /** To Volcano a bare number is in millicores or in MiB, and text is a quantity. */
  private static long amountOf(Field field, String resource, long unit) {
    if (field.value() instanceof Integer) {
      return unit * field.wholeNumber(0, 999_999);
    }
    try {
      long amount = Quantities.amount(resource, field.word());
      if (amount >= 0) {
        return amount;
      }
    } catch (IllegalArgumentException _) {
      // Refused below.
    }
    throw field.mustBe("a quantity such as 250m or 200Mi");
  }

  private static @Nullable Rescheduling readRescheduling(Plugin plugin, Reading reading) {
    Settings arguments = plugin.arguments();
    long interval = millisOf(arguments, "interval");
    Set<String> queues =
        Set.copyOf(arguments.take("queueSelector").map(Field::names).orElse(List.of()));
    Map<String, String> labels = new TreeMap<>();
    arguments
        .take("labelSelector")
        .ifPresent(all -> all.entries().forEach((key, value) -> labels.put(key, value.word())));
    Settings params = null;
    boolean onlyRevocable = false;
    for (Field strategy : arguments.take("strategies").map(Field::items).orElse(List.of())) {
      switch (strategy.get("name").text()) {
        case "lowNodeUtilization" -> params = new Settings(strategy.get("params"));
        case "offlineOnly" -> onlyRevocable = true;
        case "lowPriorityFirst" -> {
          // That is the order in any case.
        }
        default ->
            reading.warn(
                "strategy %s of plugin rescheduling is not supported"
                    .formatted(strategy.get("name").text()));
      }
      reading.warnOfKeysBeyond(strategy, Set.of("name", "params"));
    }
    boolean isOn = plugin.switches().takeIsOn("enabledVictim");
    String obstacle = obstacleTo(params, reading);
    if (obstacle != null) {
      reading.warn("plugin rescheduling moves nothing " + obstacle);
    }
    if (params == null) {
      return null;
    }
    Levels cool = levelsOf(section(params, "thresholds"), reading);
    Levels hot = levelsOf(section(params, "targetThresholds"), reading);
    params.takeIfSetTo("nodeFit", true);
    warnOfTheRest(params, reading);
    return isOn && obstacle == null
        ? new Rescheduling(interval, cool, hot, queues, Map.copyOf(labels), onlyRevocable)
        : null;
  }

  private static @Nullable String obstacleTo(@Nullable Settings params, Reading reading) {
    if (!reading.has(Policy.Feature.SHUFFLE)) {
      return "without the action shuffle";
    }
    if (reading.pluginNames().contains("extender")) {
      return "beside plugin extender, which cannot be asked about pods that do not exist";
    }
    return params == null || params.peek("targetThresholds").isEmpty()
        ? "without the targetThresholds of strategy lowNodeUtilization"
        : null;
  }

  private static Levels levelsOf(Settings settings, Reading reading) {
    Levels levels =
        new Levels(
            settings.take("cpu").map(Field::percentage).orElse(1.0),
            settings.take("memory").map(Field::percentage).orElse(1.0),
            settings
                .take("pods")
                .or(() -> settings.take("pod"))
                .map(Field::percentage)
                .orElse(1.0));
    warnOfTheRest(settings, reading);
    return levels;
  }

  private static long millisOf(Settings arguments, String key) {
    return arguments
        .take(key)
        .map(field -> field.durationOfAtLeast(SHORTEST))
        .orElse(FIVE_MINUTES)
        .toMillis();
  }

  private static Settings section(Settings parent, String key) {
    return new Settings(parent.take(key).orElse(new Field(key, null)));
  }

  private static void warnOfTheRest(Settings settings, Reading reading) {
    settings
        .left()
        .forEach(
            key -> reading.warn(settings.peek(key).orElseThrow().path() + " is not supported"));
  }
}
