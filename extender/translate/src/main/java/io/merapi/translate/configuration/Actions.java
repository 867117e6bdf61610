package io.merapi.translate.configuration;

import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.Policy.Feature;
import java.util.List;
import java.util.Set;

/** Reads {@code actions}, and their arguments under {@code configurations}. */
final class Actions {
  private static final int MAX_RESERVATIONS = 100;

  record Backfill(int reservations, long headStart) {}

  private Actions() {}

  static void read(Reading reading) {
    List<String> actions = reading.takeKey("actions").names();
    if (actions.isEmpty()) {
      throw new InvalidConfigurationException("actions is empty");
    }
    for (String action : actions) {
      switch (action) {
        case "enqueue" -> reading.set(Feature.ADMISSION, true);
        case "allocate" -> reading.set(Feature.ALLOCATION, true);
        case "preempt", "gangpreempt" -> reading.set(Feature.PREEMPT, true);
        case "reclaim", "gangreclaim" -> reading.set(Feature.RECLAIM, true);
        case "backfill" -> {
          // Pods without requests are placed like any other, and reserved room is always lent.
        }
        case "shuffle" -> reading.set(Feature.SHUFFLE, true);
        // A misspelt allocate would stop the cluster, so Volcano too refuses an unknown name.
        default ->
            throw new InvalidConfigurationException(
                "actions: there is no action named \"%s\"".formatted(action));
      }
    }
    if (!reading.has(Feature.ALLOCATION)) {
      reading.warn("there is no allocate action, so no pod is placed");
    }
  }

  /** Reads the actions' arguments. Returns those of backfill. */
  static Backfill readArguments(Reading reading) {
    int reservations = Policy.DEFAULT.reservations();
    long headStart = 0;
    for (Field configuration : reading.takeKey("configurations").items()) {
      String action = configuration.get("name").text();
      Settings arguments = new Settings(configuration.get("arguments"));
      if (action.equals("backfill")) {
        reservations =
            arguments
                .take("reservations")
                .map(count -> count.wholeNumber(0, MAX_RESERVATIONS))
                .orElse(reservations);
        headStart = arguments.take("headStart").map(Field::millis).orElse(headStart);
      } else if (action.equals("enqueue")) {
        reading.set(Feature.TEMPLATES_IGNORED, !arguments.takeIsOn("templates"));
      }
      for (String key : arguments.left()) {
        reading.warn("argument %s of action %s is not supported".formatted(key, action));
      }
      reading.warnOfKeysBeyond(configuration, Set.of("name", "arguments"));
    }
    if (reservations == 0) {
      reading.warn("reservations is 0, so small jobs can starve a large gang");
    }
    return new Backfill(reservations, headStart);
  }
}
