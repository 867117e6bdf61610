package io.merapi.engine.reservation;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Shape;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.state.State;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Only so many gangs have reservations at once. This says whose turn it is. */
public final class Vacancies {
  /** However many node pools there are, as each placement may have to check them all. */
  private static final int MOST_OF_ROOM = 100;

  /** What decides which reservations a gang competes with. */
  public record Contender(Queue queue, Set<Shape> shapes, Reservation.Kind kind) {
    public static Contender of(Goal goal, Reservation.Kind kind) {
      return new Contender(
          goal.queue(),
          goal.batches().stream().map(batch -> batch.sample().shape()).collect(Collectors.toSet()),
          kind);
    }

    boolean couldUse(Node node) {
      return queue.nodeGroups().objection(node) == null
          && shapes.stream().anyMatch(shape -> shape.fitsEmpty(node));
    }
  }

  private final State state;
  private final Reservations reservations;
  private final Precedence precedence;

  Vacancies(State state, Reservations reservations, Precedence precedence) {
    this.state = state;
    this.reservations = reservations;
    this.precedence = precedence;
  }

  /** Whether such a gang might have a reservation without taking another's. */
  public boolean hasVacancy(Contender contender) {
    return hasVacancy(contender, false);
  }

  public boolean isTurnOf(Goal goal, Reservation.Kind kind) {
    Gang gang = goal.gang();
    return state.policy().reservations() > 0
        && (gang.isBroken()
            || hasVacancy(Contender.of(goal, kind))
            || findYielding(goal, kind, false) != null);
  }

  boolean hasVacancy(Contender contender, boolean isEndless) {
    int most = state.policy().reservations();
    return contender.kind() == Reservation.Kind.QUOTA
        ? most > 0 && rivals(contender, isEndless).isEmpty()
        : rivals(contender, isEndless).size() < most
            && reservations.all().stream()
                    .filter(other -> other.kind == Reservation.Kind.ROOM)
                    .count()
                < MOST_OF_ROOM;
  }

  /** One that waits for a service may wait for ever, and so keeps only its like from their turn. */
  private List<Reservation> rivals(Contender contender, boolean isEndless) {
    return reservations.all().stream()
        .filter(other -> other.kind == contender.kind() && !other.gang().isBroken())
        .filter(other ->
            contender.kind() == Reservation.Kind.QUOTA
                ? other.goal.queue().equals(contender.queue())
                : other.nodes.stream().anyMatch(contender::couldUse))
        .filter(other -> isEndless || !other.isEndless)
        .toList();
  }

  /** Gangs can come before each other in a circle, which must not turn while nothing changes. */
  boolean prevails(Goal goal, Reservation other) {
    return !reservations.isOutranked(goal.gang()) && precedence.comesBefore(goal, other);
  }

  @Nullable Reservation findYielding(Goal goal, Reservation.Kind kind, boolean isEndless) {
    return rivals(Contender.of(goal, kind), isEndless).reversed().stream()
        .filter(other -> prevails(goal, other))
        .findFirst()
        .orElse(null);
  }
}
