package io.merapi.server.provisioning;

import io.fabric8.kubernetes.api.model.Condition;
import io.merapi.api.Metadata;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An autoscaler's answer that brings a waiting gang no nodes.
 *
 * @param retryAt when to replace the request, or null if the autoscaler tries again by itself
 * @param tries how many requests for this demand there have been
 */
record Setback(String message, @Nullable Instant retryAt, int tries) {
  private static final Set<String> ENDINGS = Set.of("Failed", "CapacityRevoked", "BookingExpired");
  private static final Duration FIRST_PAUSE = Duration.ofMinutes(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(30);

  /** All of it is read from the request, so a restart neither shortens nor lengthens the pause. */
  static Optional<Setback> of(ProvisioningRequest request) {
    List<Condition> conditions =
        request.getStatus() == null ? List.of() : request.getStatus().conditions();
    int earlierTries =
        Metadata.annotation(request, Order.EARLIER_TRIES)
            .filter(text -> text.matches("\\d{1,9}"))
            .map(Integer::parseInt)
            .orElse(0);
    for (Condition condition : conditions) {
      if (ENDINGS.contains(condition.getType()) && "True".equals(condition.getStatus())) {
        Duration doubled = FIRST_PAUSE.multipliedBy(1L << Math.min(earlierTries, 16));
        Duration pause = doubled.compareTo(LONGEST_PAUSE) < 0 ? doubled : LONGEST_PAUSE;
        return Optional.of(
            new Setback(
                "has ended as %s, and is made again after %d min: %s"
                    .formatted(condition.getType(), pause.toMinutes(), condition.getMessage()),
                OffsetDateTime.parse(condition.getLastTransitionTime()).toInstant().plus(pause),
                earlierTries + 1));
      }
    }
    return conditions.stream()
        .filter(each -> "Provisioned".equals(each.getType()) && "False".equals(each.getStatus()))
        .findFirst()
        .map(each -> new Setback("is not met yet: " + each.getMessage(), null, earlierTries + 1));
  }
}
