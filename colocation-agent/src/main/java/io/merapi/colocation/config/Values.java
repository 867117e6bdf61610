package io.merapi.colocation.config;

import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Some of the configuration's keys, each named as {@code section.key}, with checked values. */
public record Values(SortedMap<String, Object> given) {
  public static final Values NONE = new Values(new TreeMap<>());

  private static final String COLOCATION = "nodeLabelConfig.nodeColocationEnable";
  private static final String OVERSUBSCRIPTION = "nodeLabelConfig.nodeOverSubscriptionEnable";
  static final String TYPES = "overSubscriptionConfig.overSubscriptionTypes";
  static final String CPU_HIGH = "evictingConfig.evictingCPUHighWatermark";
  static final String CPU_LOW = "evictingConfig.evictingCPULowWatermark";
  static final String MEMORY_HIGH = "evictingConfig.evictingMemoryHighWatermark";
  static final String MEMORY_LOW = "evictingConfig.evictingMemoryLowWatermark";
  static final String THROTTLING_THRESHOLD = "cpuThrottlingConfig.cpuThrottlingThreshold";
  static final String THROTTLING_JITTER = "cpuThrottlingConfig.cpuJitterLimitPercent";
  static final String THROTTLING_RECOVERY = "cpuThrottlingConfig.cpuRecoverLimitPercent";
  static final String NETWORK_MARK = "networkQosConfig.onlineBandwidthWatermarkPercent";
  static final String NETWORK_LOW = "networkQosConfig.offlineLowBandwidthPercent";
  static final String NETWORK_HIGH = "networkQosConfig.offlineHighBandwidthPercent";
  static final String NETWORK_INTERVAL = "networkQosConfig.qosCheckInterval";

  /** A key's usual value gives its type too. Numbers go up to {@code most}. */
  private record Rule(String name, Object usual, int most) {
    int least() {
      return name.equals(THROTTLING_JITTER) ? 0 : 1;
    }
  }

  private static final Map<String, Rule> RULES =
      Stream.concat(
              Stream.of(Feature.values())
                  .map(each -> new Rule(each.switchName(), each == Feature.OVERSUBSCRIPTION, 0)),
              Stream.of(
                  new Rule(COLOCATION, true, 0),
                  new Rule(OVERSUBSCRIPTION, false, 0),
                  new Rule(TYPES, "cpu,memory", 0),
                  new Rule(CPU_HIGH, 80, 1000),
                  new Rule(CPU_LOW, 30, 1000),
                  new Rule(MEMORY_HIGH, 60, 1000),
                  new Rule(MEMORY_LOW, 30, 1000),
                  new Rule(THROTTLING_THRESHOLD, 80, 100),
                  new Rule(THROTTLING_JITTER, 1, 100),
                  new Rule(THROTTLING_RECOVERY, 10, 10_000),
                  new Rule(NETWORK_MARK, 80, 1000),
                  new Rule(NETWORK_LOW, 10, 1000),
                  new Rule(NETWORK_HIGH, 40, 1000),
                  new Rule(NETWORK_INTERVAL, 10_000_000, Integer.MAX_VALUE)))
          .collect(Collectors.toMap(rule -> rule.name.toLowerCase(Locale.ROOT), rule -> rule));

  /** Takes an object of sections. As Go does, it heeds no case in a key, and passes over a null. */
  static Values read(Map<String, JsonNode> sections, String path, Consumer<String> warnings) {
    SortedMap<String, Object> given = new TreeMap<>();
    sections.forEach((section, keys) -> {
      if (RULES.keySet().stream()
          .noneMatch(name -> name.startsWith(section.toLowerCase(Locale.ROOT) + "."))) {
        warnings.accept("%s.%s is not supported".formatted(path, section));
        return;
      }
      Configuration.entriesOf(keys, path + "." + section)
          .forEach((key, value) -> {
            String place = "%s.%s.%s".formatted(path, section, key);
            Rule rule = RULES.get((section + "." + key).toLowerCase(Locale.ROOT));
            if (rule == null) {
              warnings.accept(place + " is not supported");
            } else {
              given.put(rule.name, check(value, rule, place));
            }
          });
    });
    Values values = new Values(given);
    if (values.number(NETWORK_INTERVAL) != NONE.number(NETWORK_INTERVAL)) {
      warnings.accept(
          "%s.%s is not supported: see --check-period".formatted(path, NETWORK_INTERVAL));
    }
    // Volcano writes these into its ConfigMap, and then goes by the labels alone.
    if (!values.flag(COLOCATION) || values.flag(OVERSUBSCRIPTION)) {
      warnings.accept(path + ".nodeLabelConfig is not supported: label the nodes");
    }
    return values;
  }

  /** As a configuration that gives every node these. */
  public String toJson() {
    ObjectNode document = JsonMapper.shared().createObjectNode();
    ObjectNode global = document.putObject("globalConfig");
    given.forEach((name, value) ->
        global
            .withObjectProperty(name.replaceFirst("\\..*", ""))
            .putPOJO(name.replaceFirst(".*\\.", ""), value));
    return document.toString();
  }

  /** These, with the others in their place where they have any. The path is that of the others. */
  Values overlaidWith(Values others, String path) {
    Values merged = new Values(new TreeMap<>(given));
    merged.given.putAll(others.given);
    merged.requireOrder(CPU_LOW, CPU_HIGH, path);
    merged.requireOrder(MEMORY_LOW, MEMORY_HIGH, path);
    merged.requireOrder(NETWORK_LOW, NETWORK_HIGH, path);
    return merged;
  }

  boolean flag(String name) {
    return (Boolean) valueOf(name);
  }

  int number(String name) {
    return (Integer) valueOf(name);
  }

  String text(String name) {
    return (String) valueOf(name);
  }

  private Object valueOf(String name) {
    return given.getOrDefault(
        name, Objects.requireNonNull(RULES.get(name.toLowerCase(Locale.ROOT))).usual);
  }

  private void requireOrder(String low, String high, String path) {
    if (number(low) > number(high)) {
      throw new IllegalArgumentException(
          "in %s, %s is %d, which is above %s of %d"
              .formatted(path, low, number(low), high, number(high)));
    }
  }

  private static Object check(JsonNode value, Rule rule, String place) {
    return switch (rule.usual) {
      case Boolean _ when value.isBoolean() -> value.asBoolean();
      case Integer _
          when value.isInt() && value.asInt() >= rule.least() && value.asInt() <= rule.most ->
          value.asInt();
      case String _ when value.isString() && Kind.parse(value.asString()).isPresent() ->
          value.asString();
      case Boolean _ -> throw new IllegalArgumentException(place + " must be true or false");
      case Integer _ ->
          throw new IllegalArgumentException(
              "%s must be a whole number from %d to %d".formatted(place, rule.least(), rule.most));
      default ->
          throw new IllegalArgumentException(
              place + " must be \"cpu\", \"memory\" or \"cpu,memory\"");
    };
  }
}
