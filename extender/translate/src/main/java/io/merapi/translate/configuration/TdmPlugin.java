package io.merapi.translate.configuration;

import io.merapi.engine.spec.Lending;
import io.merapi.engine.spec.Policy;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code tdm}. */
final class TdmPlugin {
  private static final String ZONE_PREFIX = "tdm.revocable-zone.";
  private static final String TIME = "([01]?\\d|2[0-3]):([0-5]\\d)";
  private static final Pattern HOURS = Pattern.compile(TIME + " *- *" + TIME);

  private TdmPlugin() {}

  static @Nullable Lending read(Reading reading) {
    return reading.takePlugin("tdm").map(plugin -> read(plugin, reading)).orElse(null);
  }

  private static Lending read(Plugin plugin, Reading reading) {
    Settings arguments = plugin.arguments();
    Map<String, Lending.Hours> zones = new TreeMap<>();
    for (String key : arguments.left()) {
      if (key.startsWith(ZONE_PREFIX)) {
        zones.put(key.substring(ZONE_PREFIX.length()), hoursOf(arguments.take(key).orElseThrow()));
      }
    }
    long period =
        arguments
            .take("tdm.evict.period")
            .map(field -> field.durationOfAtLeast(Duration.ofSeconds(1)))
            .orElse(Duration.ofMinutes(1))
            .toMillis();
    boolean mayEvict = reading.has(Policy.Feature.SHUFFLE) || reading.has(Policy.Feature.PREEMPT);
    boolean wantsToEvict = plugin.switches().takeIsOn("enabledVictim");
    if (wantsToEvict && !mayEvict) {
      reading.warn("plugin tdm drains no node without the action shuffle or preempt");
    }
    for (String name : List.of("enableJobOrder", "enablePreemptable")) {
      if (plugin.switches().take(name).map(Field::flag).orElse(false)) {
        reading.warn(
            "%s of plugin tdm is not supported: priority classes decide that".formatted(name));
      }
    }
    return new Lending(
        Map.copyOf(zones),
        arguments.take("tdm.timezone").map(TdmPlugin::timeZoneOf).orElseGet(ZoneId::systemDefault),
        wantsToEvict && mayEvict ? period : null,
        plugin.switches().takeIsOn("enableNodeOrder"));
  }

  private static Lending.Hours hoursOf(Field field) {
    Matcher hours = HOURS.matcher(field.word());
    if (!hours.matches()) {
      throw field.mustBe("hours such as 22:00-06:30");
    }
    return new Lending.Hours(timeOf(hours, 1), timeOf(hours, 3));
  }

  private static LocalTime timeOf(Matcher hours, int group) {
    return LocalTime.of(
        Integer.parseInt(hours.group(group)), Integer.parseInt(hours.group(group + 1)));
  }

  private static ZoneId timeZoneOf(Field field) {
    try {
      return ZoneId.of(field.text());
    } catch (DateTimeException _) {
      throw field.mustBe("a time zone such as Asia/Jakarta");
    }
  }
}
