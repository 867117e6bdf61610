package io.merapi.server;

import io.merapi.api.Names;
import io.merapi.engine.protocol.Booking;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a PodGroup shows the room that is reserved for it. */
final class Bookings {
  private static final int MOST_NODES_IN_ANNOTATION = 64;
  private static final int MOST_NODES_IN_MESSAGE = 4;

  private Bookings() {}

  /** The annotations with those of this booking, in place of any earlier one's. */
  static Map<String, String> annotate(Map<String, String> annotations, @Nullable Booking booking) {
    Map<String, String> next = new HashMap<>(annotations);
    next.remove(Names.RESERVED_NODES);
    next.remove(Names.ESTIMATED_START);
    if (booking != null) {
      next.put(Names.RESERVED_NODES, list(booking.nodes(), MOST_NODES_IN_ANNOTATION, ","));
      startOf(booking).ifPresent(start -> next.put(Names.ESTIMATED_START, start));
    }
    return next;
  }

  /** The reason for waiting, ending in what is reserved. */
  static String explain(String reason, @Nullable Booking booking) {
    if (booking == null) {
      return reason;
    }
    List<String> nodes = booking.nodes();
    return "%s; room is reserved for it%s, and %s"
        .formatted(
            reason,
            nodes.isEmpty() ? "" : " on " + list(nodes, MOST_NODES_IN_MESSAGE, ", "),
            startOf(booking)
                .map(start -> "its estimated start is " + start)
                .orElse("its start is unknown, as a pod in its way has no estimate or is overdue"));
  }

  private static Optional<String> startOf(Booking booking) {
    return Optional.ofNullable(booking.estimatedStart())
        .map(start -> Instant.ofEpochSecond(Math.ceilDiv(start, 1000)).toString());
  }

  private static String list(List<String> nodes, int most, String separator) {
    return nodes.size() <= most
        ? String.join(separator, nodes)
        : "%s and %d more"
            .formatted(String.join(separator, nodes.subList(0, most)), nodes.size() - most);
  }
}
