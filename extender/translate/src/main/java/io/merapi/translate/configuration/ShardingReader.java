package io.merapi.translate.configuration;

import io.merapi.translate.configuration.ShardingConfiguration.AllocationRate;
import io.merapi.translate.configuration.ShardingConfiguration.NodeLimit;
import io.merapi.translate.configuration.ShardingConfiguration.Shard;
import io.merapi.translate.configuration.ShardingConfiguration.ShardPolicy;
import io.merapi.translate.configuration.ShardingConfiguration.Warmup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads Volcano's sharding configuration, in its present form and its older one. */
final class ShardingReader {
  private static final Duration USUAL_PERIOD = Duration.ofMinutes(1);
  private static final Duration SHORTEST_PERIOD = Duration.ofSeconds(1);
  private static final Duration LONGEST_PERIOD = Duration.ofDays(365);
  private static final String WARMUP_LABEL = "node.volcano.sh/warmup";
  private static final int MOST_NODES = 999_999_999;

  private final List<String> warnings = new ArrayList<>();

  ShardingConfiguration read(Field document) {
    if (!document.get("kind").isAbsent()) {
      throw new InvalidConfigurationException(
          "it is a Kubernetes manifest; give the text of its sharding.yaml alone");
    }
    warnOfKeysBeyond(document, "schedulerConfigs", "shardSyncPeriod", "enableNodeEventTrigger");
    List<Shard> shards = new ArrayList<>();
    for (Field entry : document.get("schedulerConfigs").items()) {
      Shard shard = readShard(entry);
      if (shards.stream().anyMatch(other -> other.name().equals(shard.name()))) {
        throw entry.get("name").mustBe("unlike the names before it");
      }
      shards.add(shard);
    }
    if (shards.isEmpty()) {
      throw document.get("schedulerConfigs").mustBe("a list of at least one scheduler");
    }
    Field trigger = document.get("enableNodeEventTrigger");
    return new ShardingConfiguration(
        List.copyOf(shards),
        readPeriod(document.get("shardSyncPeriod")),
        trigger.isAbsent() || trigger.flag(),
        List.copyOf(warnings));
  }

  private Shard readShard(Field entry) {
    String name = entry.get("name").text();
    if (!ShardingSettings.isName(name)) {
      throw entry.get("name").mustBe("the name of an object, such as volcano");
    }
    List<String> known = new ArrayList<>(List.of("name", "type", "policies"));
    List<ShardPolicy> policies = new ArrayList<>();
    entry.get("policies").items().forEach(policy -> policies.add(readPolicy(policy)));
    if (policies.isEmpty()) {
      policies.addAll(readOlderForm(entry, known));
    }
    if (policies.stream().noneMatch(NodeLimit.class::isInstance)) {
      known.addAll(List.of("minNodes", "maxNodes"));
      policies.add(readLimit(entry));
    }
    warnOfKeysBeyond(entry, known.toArray(String[]::new));
    return new Shard(name, textOr(entry.get("type"), ""), List.copyOf(policies));
  }

  private List<ShardPolicy> readOlderForm(Field entry, List<String> known) {
    Field arguments = entry.get("arguments");
    Field warmup = entry.get("preferWarmupNodes");
    known.addAll(List.of("arguments", "preferWarmupNodes"));
    ShardPolicy rate;
    if (arguments.entries().isEmpty()) {
      known.addAll(List.of("cpuUtilizationMin", "cpuUtilizationMax"));
      rate = readRate(1, entry.get("cpuUtilizationMin"), entry.get("cpuUtilizationMax"));
    } else {
      rate = readRate(1, arguments);
    }
    return !warmup.isAbsent() && warmup.flag()
        ? List.of(rate, new Warmup(1, WARMUP_LABEL, "true"))
        : List.of(rate);
  }

  private ShardPolicy readPolicy(Field policy) {
    warnOfKeysBeyond(policy, "name", "weight", "arguments");
    Field arguments = policy.get("arguments");
    // As in Volcano, 0 stands for the default.
    int weight = policy.get("weight").isAbsent() ? 1 : Math.max(1, policy.get("weight").weight());
    return switch (policy.get("name").text()) {
      case "allocation-rate" -> readRate(weight, arguments);
      case "warmup" -> {
        warnOfKeysBeyond(arguments, "warmupLabel", "warmupLabelValue");
        Field value = arguments.get("warmupLabelValue");
        yield new Warmup(
            weight,
            textOr(arguments.get("warmupLabel"), WARMUP_LABEL),
            value.value() instanceof Boolean flag ? flag.toString() : textOr(value, "true"));
      }
      case "node-limit" -> {
        warnOfKeysBeyond(arguments, "minNodes", "maxNodes");
        yield readLimit(arguments);
      }
      default -> throw policy.get("name").mustBe("allocation-rate, warmup or node-limit");
    };
  }

  private ShardPolicy readRate(int weight, Field arguments) {
    warnOfKeysBeyond(arguments, "minCPUUtil", "maxCPUUtil");
    return readRate(weight, arguments.get("minCPUUtil"), arguments.get("maxCPUUtil"));
  }

  private static ShardPolicy readRate(int weight, Field least, Field most) {
    AllocationRate rate = new AllocationRate(weight, percentOr(least, 0), percentOr(most, 100));
    if (rate.most() < rate.least()) {
      throw most.mustBe("at least " + least.path());
    }
    return rate;
  }

  private static ShardPolicy readLimit(Field mapping) {
    Field least = mapping.get("minNodes");
    Field most = mapping.get("maxNodes");
    int cap = most.isAbsent() ? 0 : most.wholeNumber(0, MOST_NODES);
    NodeLimit limit =
        new NodeLimit(
            least.isAbsent() ? 0 : least.wholeNumber(0, MOST_NODES), cap == 0 ? MOST_NODES : cap);
    if (limit.most() < limit.least()) {
      throw most.mustBe("at least " + least.path());
    }
    return limit;
  }

  private static Duration readPeriod(Field field) {
    Duration period = field.isAbsent() ? USUAL_PERIOD : field.duration();
    if (period.compareTo(SHORTEST_PERIOD) < 0 || period.compareTo(LONGEST_PERIOD) > 0) {
      throw field.mustBe("from 1s to a year");
    }
    return period;
  }

  private static int percentOr(Field field, int fallback) {
    if (field.isAbsent()) {
      return fallback;
    }
    if (field.number() < 0 || field.number() > 1) {
      throw field.mustBe("from 0 to 1");
    }
    return (int) Math.round(100 * field.number());
  }

  private static String textOr(Field field, String fallback) {
    return field.isAbsent() ? fallback : field.text();
  }

  private void warnOfKeysBeyond(Field mapping, String... known) {
    mapping.keysBeyond(Set.of(known)).forEach(key -> warnings.add(key.path() + " has no effect"));
  }
}
