package io.merapi.gpu.node;

import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.mig.Cutter;
import io.merapi.gpu.mig.MigException;
import io.merapi.gpu.mig.Mode;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Switches MIG mode where the operator asks for it, on idle cards. For one thread, which may wait.
 */
public final class MigModes {
  /** On a node, by its operator: see {@link MigWishes}. */
  public static final String ANNOTATION = "merapi.io/mig-mode";

  private static final Logger LOG = LoggerFactory.getLogger(MigModes.class);

  // Each attempt ends the session in which the cards' events are heard.
  private static final int PERIODS_BETWEEN_ATTEMPTS = 6;

  private final Cutter cutter;
  private final Duration pause;
  private final InstantSource clock;
  private final Map<String, Refusal> refusals = new HashMap<>();

  private record Refusal(boolean on, String cause, Instant until) {}

  public MigModes(Cutter cutter, Duration period, InstantSource clock) {
    this.cutter = cutter;
    this.pause = period.multipliedBy(PERIODS_BETWEEN_ATTEMPTS);
    this.clock = clock;
  }

  /** Why the node's annotation is not followed, if so. */
  public static Optional<String> defect(NodeSurvey survey) {
    return survey.gpus().problem().isPresent()
        ? Optional.empty()
        : MigWishes.of(survey.node(), survey.cards()).defect();
  }

  /**
   * Switches the card, if that is asked for and nobody has it.
   *
   * @param mode as just read
   * @param held whether a pod or claim counts on the present mode, even if it has no process there
   * @return what its mode waits for, if anything. Such a card should take no new work
   */
  public Optional<String> follow(NodeSurvey survey, Gpu card, Mode mode, boolean held) {
    boolean coming = mode.isOn() != mode.awaitsReset();
    boolean on = MigWishes.of(survey.node(), survey.cards()).of(card).orElse(coming);
    if (mode == Mode.UNSUPPORTED || on == coming) {
      refusals.remove(card.uuid());
      return mode.awaitsReset() ? Optional.of(awaitingReset(on)) : Optional.empty();
    }
    if (held
        || survey.taken().contains(card.uuid())
        || survey.problems().containsKey(Need.OWNERSHIP)) {
      return Optional.of(awaitingIdleness(on));
    }
    Refusal last = refusals.get(card.uuid());
    if (last != null && last.on() == on && clock.instant().isBefore(last.until())) {
      return Optional.of(last.cause());
    }
    Optional<String> cause = attempt(card, on);
    cause.ifPresent(
        words -> refusals.put(card.uuid(), new Refusal(on, words, clock.instant().plus(pause))));
    return cause;
  }

  private Optional<String> attempt(Gpu card, boolean on) {
    try {
      return switch (cutter.switchMode(card.uuid(), on)) {
        case DONE -> {
          LOG.info("Switched MIG mode {} for card {}", word(on), card.uuid());
          yield Optional.empty();
        }
        case BUSY -> Optional.of(awaitingIdleness(on));
        case AWAITS_RESET -> Optional.of(awaitingReset(on));
      };
    } catch (MigException failure) {
      return Optional.of("MIG mode cannot be switched " + word(on) + ": " + failure.getMessage());
    }
  }

  private static String awaitingIdleness(boolean on) {
    return "MIG mode is to be switched "
        + word(on)
        + " once no pod, process or instance is on the card";
  }

  private static String awaitingReset(boolean on) {
    return "MIG mode will be "
        + word(on)
        + " after a reset, which is pending: reset the card or reboot the node";
  }

  private static String word(boolean on) {
    return on ? "on" : "off";
  }
}
