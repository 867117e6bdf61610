package io.merapi.controllers.queue;

import static java.util.Objects.requireNonNullElse;

import io.merapi.api.bus.Command;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueStatus.State;
import io.merapi.kube.Watch;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rules for opening and closing, as pure functions of the queues. The only thing remembered is
 * which queues were closed in their own right. The rest follows from those, so it does not matter
 * how far an earlier change has spread.
 *
 * @param queues finds a queue by its name
 * @param hasGroups whether any PodGroup names a queue
 */
record QueueStates(Function<String, Optional<Queue>> queues, Predicate<String> hasGroups) {
  /** What comes of a Command. */
  sealed interface Outcome {}

  record Granted(Standing standing) implements Outcome {}

  record Refused(String why) implements Outcome {}

  /** The standing that a queue should have when no Command is given. */
  Standing settled(Queue queue) {
    if (isClosedItself(queue)) {
      return closed(queue, /* byParent= */ false);
    }
    return closedAncestor(queue).isPresent() ? closed(queue, /* byParent= */ true) : Standing.OPEN;
  }

  /** Giving the same Command again changes nothing. */
  Outcome commanded(Queue queue, @Nullable String action) {
    return switch (requireNonNullElse(action, "")) {
      case Command.OPEN_QUEUE ->
          closedAncestor(queue)
              .<Outcome>map(above ->
                  new Refused(
                      "queue %s above it is closed; open that first".formatted(Watch.key(above))))
              .orElse(new Granted(Standing.OPEN));
      case Command.CLOSE_QUEUE ->
          isRoot(queue)
              ? new Refused("root cannot be closed")
              : new Granted(closed(queue, /* byParent= */ false));
      case Command.SYNC_QUEUE -> new Granted(settled(queue));
      default ->
          new Refused(
              "the action must be %s, %s or %s"
                  .formatted(Command.OPEN_QUEUE, Command.CLOSE_QUEUE, Command.SYNC_QUEUE));
    };
  }

  /** The name of the topmost queue that a queue follows. Queues of two branches never interact. */
  String branchOf(Queue queue) {
    List<Queue> ancestors = ancestors(queue);
    return Watch.key(ancestors.isEmpty() ? queue : ancestors.getLast());
  }

  private Standing closed(Queue queue, boolean byParent) {
    boolean drained =
        queue.getStatus().state() == State.CLOSED || !hasGroups.test(Watch.key(queue));
    return new Standing(drained ? State.CLOSED : State.CLOSING, byParent);
  }

  private Optional<Queue> closedAncestor(Queue queue) {
    return ancestors(queue).reversed().stream().filter(QueueStates::isClosedItself).findFirst();
  }

  /** Nearest first, without root. A queue on a cycle, or with no such parent, has none. */
  private List<Queue> ancestors(Queue queue) {
    List<Queue> path = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (Queue next = queue; next != null && !isRoot(next); next = parentOf(next)) {
      String name = Watch.key(next);
      if (!seen.add(name)) {
        int firstOnCycle = path.stream().map(Watch::key).toList().indexOf(name);
        return path.subList(1, firstOnCycle + 1);
      }
      path.add(next);
    }
    return path.isEmpty() ? path : path.subList(1, path.size());
  }

  private @Nullable Queue parentOf(Queue queue) {
    return Optional.ofNullable(queue.getSpec().parent()).flatMap(queues).orElse(null);
  }

  private static boolean isClosedItself(Queue queue) {
    Standing standing = Standing.of(queue);
    return standing.isClosed() && !standing.byParent() && !isRoot(queue);
  }

  private static boolean isRoot(Queue queue) {
    return Watch.key(queue).equals(Queue.ROOT);
  }
}
