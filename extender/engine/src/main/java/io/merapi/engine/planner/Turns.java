package io.merapi.engine.planner;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.share.Namespace;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The gangs that are due a turn. Those of one queue and namespace share a lane, so that a
 * placement, which changes where these stand, moves only the lane.
 */
final class Turns {
  private record Key(Queue queue, @Nullable Namespace namespace) {}

  /** Never empty while it is filed. */
  private static final class Lane {
    final Key key;
    final PriorityQueue<Ticket> gangs = new PriorityQueue<>(Ticket.ORDER);
    Ticket filedAs;

    Lane(Key key, Ticket first) {
      this.key = key;
      this.filedAs = first;
    }
  }

  private final Tickets tickets;
  private final Set<Gang> inLine = new HashSet<>();
  private final Map<Key, Lane> lanes = new LinkedHashMap<>();
  private final NavigableSet<Lane> filed =
      new TreeSet<>(Comparator.comparing(lane -> lane.filedAs, Ticket.ORDER));
  private final Set<Lane> unfiled = new LinkedHashSet<>();

  Turns(Tickets tickets) {
    this.tickets = tickets;
  }

  void add(Gang gang, Ticket.Stage stage) {
    if (!inLine.contains(gang)) {
      add(tickets.ownOf(gang, stage));
    }
  }

  /** Its gang must not be in line. */
  void add(Ticket ticket) {
    Gang gang = ticket.gang();
    inLine.add(gang);
    Lane lane =
        lanes.computeIfAbsent(
            new Key(tickets.queueOf(gang), tickets.namespaceThatCounts(gang)),
            key -> new Lane(key, ticket));
    unfile(lane);
    lane.gangs.add(ticket);
  }

  boolean isEmpty() {
    return inLine.isEmpty();
  }

  /** Call when a queue or namespace may have come to stand better than it did. */
  void weighAllAgain() {
    lanes.values().forEach(this::unfile);
  }

  /** Takes the gang whose turn it is, or null if there is none. */
  @Nullable Ticket next() {
    unfiled.forEach(this::file);
    unfiled.clear();
    while (!filed.isEmpty()) {
      Lane lane = filed.removeFirst();
      // A placement only sets its queues and namespace back, so only the first lane is checked.
      if (Ticket.ORDER.compare(tickets.weigh(lane.gangs.element()), lane.filedAs) > 0) {
        file(lane);
        continue;
      }
      Ticket ticket = lane.gangs.remove();
      inLine.remove(ticket.gang());
      if (lane.gangs.isEmpty()) {
        lanes.remove(lane.key);
      } else {
        unfiled.add(lane);
      }
      return ticket;
    }
    return null;
  }

  private void file(Lane lane) {
    lane.filedAs = tickets.weigh(lane.gangs.element());
    filed.add(lane);
  }

  private void unfile(Lane lane) {
    if (unfiled.add(lane) && !lane.gangs.isEmpty()) {
      filed.remove(lane);
    }
  }
}
