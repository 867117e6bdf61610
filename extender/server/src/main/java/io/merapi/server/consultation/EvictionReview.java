package io.merapi.server.consultation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.engine.protocol.Decision;
import io.merapi.server.eviction.Veto;
import io.merapi.translate.Pods;
import io.merapi.translate.configuration.ExtenderSettings;
import io.merapi.translate.configuration.ExtenderSettings.Verb;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Asks whether an order to evict may be carried out, node by node as Volcano does. */
final class EvictionReview {
  /** Half the time that an order has to be carried out in. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private final ExtenderSettings settings;
  private final Decision.Evict order;
  private final Pod evictor;
  private final List<Batch> batches;
  private final CompletableFuture<Optional<Veto>> outcome = new CompletableFuture<>();

  /** The victims of one call. */
  private record Batch(Verb verb, List<Pod> pods) {}

  private record Place(Verb verb, @Nullable String node) {}

  /** The evictor is a waiting pod of the order's gang. */
  EvictionReview(
      ExtenderSettings settings, Decision.Evict order, Pod evictor, Inventory inventory) {
    this.settings = settings;
    this.order = order;
    this.evictor = evictor;
    Map<Place, Batch> byPlace = new LinkedHashMap<>();
    for (Decision.Victim victim : order.victims()) {
      Pod pod = inventory.findPod(victim.pod().uid()).orElse(null);
      Verb verb = verbFor(victim, inventory);
      if (pod != null && verb != null && settings.uses(verb)) {
        byPlace
            .computeIfAbsent(
                new Place(verb, Pods.nodeOf(pod)), _ -> new Batch(verb, new ArrayList<>()))
            .pods()
            .add(pod);
      }
    }
    batches = List.copyOf(byPlace.values());
  }

  boolean isNeeded() {
    return !batches.isEmpty();
  }

  void conduct(Session session) {
    if (!outcome.isDone()) {
      outcome.complete(
          Session.inParallel(batches, batch -> ask(batch, session)).stream()
              .flatMap(Optional::stream)
              .findFirst());
    }
  }

  void fail(CallFailure failure) {
    outcome.complete(vetoAfter(failure, batches.getFirst()));
  }

  /** Completes when it has been conducted, or has waited too long for that. */
  CompletableFuture<Optional<Veto>> outcome() {
    CallFailure late = new CallFailure(CallFailure.Kind.TIMEOUT, "it has not answered in time");
    return outcome.completeOnTimeout(
        vetoAfter(late, batches.getFirst()), LONGEST_WAIT.toMillis(), MILLISECONDS);
  }

  private @Nullable Verb verbFor(Decision.Victim victim, Inventory inventory) {
    return switch (victim.ground()) {
      case PREEMPT -> Verb.PREEMPTABLE;
      case RECLAIM -> Verb.RECLAIMABLE;
      case RECALL ->
          inventory.shareAQueue(victim.group(), order.gang()) ? Verb.PREEMPTABLE : Verb.RECLAIMABLE;
      case RELEASE, CARD_FAULT, MOVE, CONSOLIDATE, RESCHEDULE, DRAIN -> null;
    };
  }

  private Optional<Veto> ask(Batch batch, Session session) {
    try {
      Supplier<ObjectNode> request = () -> session.requests().eviction(evictor, batch.pods());
      Replies.Victims reply = session.call(batch.verb(), request, Replies.Victims.class);
      return batch.pods().stream()
          .filter(pod -> !reply.allows(pod.getMetadata().getUid()))
          .findFirst()
          .map(pod -> new Veto(Pods.refOf(pod), settings.title() + " does not allow it"));
    } catch (CallFailure failure) {
      return vetoAfter(failure, batch);
    }
  }

  private Optional<Veto> vetoAfter(CallFailure failure, Batch batch) {
    String message = "%s must allow it, but %s".formatted(settings.title(), failure.words());
    return settings.ignorable()
        ? Optional.empty()
        : Optional.of(new Veto(Pods.refOf(batch.pods().getFirst()), message));
  }
}
