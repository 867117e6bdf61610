package io.merapi.translate.configuration;

import io.merapi.engine.spec.Defragmentation;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.EvictionPolicy.Mode;
import io.merapi.engine.spec.Policy;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code eviction}, {@code defragmentation} and {@code fairShare}, the top-level keys that
 * Volcano lacks.
 */
final class Controls {
  private static final int MAX_RATE = 999_999;
  private static final int MAX_PODS_AT_ONCE = 32;

  private Controls() {}

  static EvictionPolicy readEviction(Reading reading) {
    Settings eviction =
        section(reading, "eviction", "mode", "podsPerMinute", "repairTimeout", "onCardFault");
    refuseLookalikes(reading);
    reading.set(
        Policy.Feature.EVICT_ON_CARD_FAULT,
        eviction.take("onCardFault").map(Field::flag).orElse(false));
    EvictionPolicy usual = EvictionPolicy.DEFAULT;
    return new EvictionPolicy(
        eviction.take("mode").map(Controls::mode).orElse(usual.mode()),
        eviction
            .take("podsPerMinute")
            .map(rate -> rate.wholeNumber(1, MAX_RATE))
            .orElse(usual.podsPerMinute()),
        eviction.take("repairTimeout").map(Field::positiveMillis).orElse(usual.repairTimeout()));
  }

  static Defragmentation readDefragmentation(
      Reading reading, int reservations, boolean hasExtender) {
    Settings section =
        section(
            reading,
            "defragmentation",
            "mode",
            "podsAtOnce",
            "podsPerHour",
            "patience",
            "cooldown",
            "freeNodes",
            "freeRacks");
    Defragmentation usual = Defragmentation.DEFAULT;
    Defragmentation read =
        new Defragmentation(
            section.take("mode").map(Controls::mode).orElse(usual.mode()),
            section
                .take("podsAtOnce")
                .map(count -> count.wholeNumber(1, MAX_PODS_AT_ONCE))
                .orElse(usual.podsAtOnce()),
            section
                .take("podsPerHour")
                .map(rate -> rate.wholeNumber(1, MAX_RATE))
                .orElse(usual.podsPerHour()),
            section.take("patience").map(Field::millis).orElse(usual.patience()),
            section.take("cooldown").map(Field::millis).orElse(usual.cooldown()),
            section.take("freeNodes").map(Field::flag).orElse(usual.freesNodes()),
            section.take("freeRacks").map(Field::flag).orElse(usual.freesRacks()));
    if (read.mode() != Mode.OFF && hasExtender) {
      reading.warn(
          "defragmentation is not supported beside plugin extender, which cannot be asked about pods that do not exist");
      return usual;
    }
    if (read.mode() != Mode.OFF && reservations == 0) {
      reading.warn("reservations is 0, so defragmentation moves no pod for a waiting gang");
    }
    return read;
  }

  static @Nullable Long readUsageHalfLife(Reading reading) {
    return section(reading, "fairShare", "halfLife")
        .take("halfLife")
        .map(Field::positiveMillis)
        .orElse(null);
  }

  /** An unknown key is refused, as a misspelt {@code mode} must not pass for eviction being on. */
  static Settings section(Reading reading, String name, String... keys) {
    Field section = reading.takeKey(name);
    List<Field> unknown = section.keysBeyond(List.of(keys));
    if (!unknown.isEmpty()) {
      throw new InvalidConfigurationException(
          "%s is unknown; %s takes %s"
              .formatted(unknown.getFirst().path(), name, String.join(", ", keys)));
    }
    return new Settings(section);
  }

  /**
   * Whoever writes {@code evictions} or {@code eviction.mode} may believe that nothing is evicted.
   */
  private static void refuseLookalikes(Reading reading) {
    for (Field key : reading.keysLeft()) {
      if (key.path().toLowerCase(Locale.ROOT).startsWith("evict")) {
        throw new InvalidConfigurationException(
            "the top-level key %s is unknown; write it as in eviction: {mode: dry-run}"
                .formatted(key.path()));
      }
    }
  }

  private static Mode mode(Field mode) {
    if (mode.is("dry-run")) {
      return Mode.DRY_RUN;
    }
    return mode.asFlag().orElseThrow(() -> mode.mustBe("on, off or dry-run")) ? Mode.ON : Mode.OFF;
  }
}
