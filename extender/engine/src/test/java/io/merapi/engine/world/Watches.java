package io.merapi.engine.world;

import io.merapi.engine.protocol.Event;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Carries events to the engine. Each kind keeps its order, but may fall behind the others. */
public final class Watches {
  /** What has a watch of its own. */
  public enum Kind {
    NODES,
    PODS,
    GROUPS,
    QUEUES,
    DOMAINS,
    BUDGETS,
    NAMESPACES,
    POLICY
  }

  private final Consumer<Event> receiver;
  private final Map<Kind, Deque<Event>> stalled = new EnumMap<>(Kind.class);

  Watches(Consumer<Event> receiver) {
    this.receiver = receiver;
  }

  /** Holds events of this kind back, until {@link #catchUp}. */
  public void stall(Kind kind) {
    stalled.putIfAbsent(kind, new ArrayDeque<>());
  }

  /** Lets the oldest event of a stalled watch through. */
  public void trickle(Kind kind) {
    Optional.ofNullable(stalled.get(kind)).map(Deque::poll).ifPresent(receiver);
  }

  public void catchUp(Kind kind) {
    Optional.ofNullable(stalled.remove(kind)).ifPresent(events -> events.forEach(receiver));
  }

  public void catchUp() {
    List.of(Kind.values()).forEach(this::catchUp);
  }

  void send(Event event) {
    kindOf(event)
        .map(stalled::get)
        .ifPresentOrElse(events -> events.add(event), () -> receiver.accept(event));
  }

  void noteExtenderDied() {
    stalled.clear();
  }

  /** Empty for the answers to the extender's own calls. */
  private static Optional<Kind> kindOf(Event event) {
    return Optional.ofNullable(
        switch (event) {
          case Event.PutNode _, Event.RemoveNode _ -> Kind.NODES;
          case Event.PutPod _, Event.RemovePod _, Event.SchedulerRefused _ -> Kind.PODS;
          case Event.PutGroup _, Event.RemoveGroup _ -> Kind.GROUPS;
          case Event.PutQueue _, Event.RemoveQueue _ -> Kind.QUEUES;
          case Event.PutDomain _, Event.RemoveDomain _ -> Kind.DOMAINS;
          case Event.PutBudget _, Event.RemoveBudget _ -> Kind.BUDGETS;
          case Event.PutNamespace _ -> Kind.NAMESPACES;
          case Event.SetPolicy _ -> Kind.POLICY;
          default -> null;
        });
  }
}
