package io.merapi.server.consultation;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.server.eviction.Veto;
import io.merapi.translate.configuration.ExtenderSettings;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the translator and the engine, and lets the configured service have its say. With
 * none configured, events pass unchanged. Methods are for the engine's thread unless they say so.
 */
public final class Consultant {
  private final Inventory inventory = new Inventory();
  private final Consultation.Surroundings surroundings;
  private final Consumer<Event> engine;
  private final Askers askers;
  private @Nullable Consultation consultation;

  /**
   * Makes one with no service.
   *
   * @param engineThread runs work on the engine's thread, which decides afterwards
   * @param engine takes events, and is called on that thread alone
   */
  public Consultant(
      Predicate<Pod> isOurs, Executor engineThread, Consumer<Event> engine, MeterRegistry metrics) {
    this(isOurs, engineThread, engine, metrics, Pace.DEFAULT);
  }

  Consultant(
      Predicate<Pod> isOurs,
      Executor engineThread,
      Consumer<Event> engine,
      MeterRegistry metrics,
      Pace pace) {
    this.engine = engine;
    surroundings = new Consultation.Surroundings(inventory, isOurs, engineThread, metrics, pace);
    askers = new Askers(inventory, engine);
  }

  /** For any thread. Answers are kept only if the settings are the same. */
  public void configure(@Nullable ExtenderSettings settings) {
    surroundings.engineThread().execute(() -> switchTo(settings));
  }

  /** Hears of a change to an object, before the translator does. */
  public void observe(@Nullable HasMetadata before, @Nullable HasMetadata after) {
    inventory.observe(before, after);
    if (consultation != null && before instanceof Pod old && consultation.manages(old)) {
      Pod pod = (Pod) after;
      boolean held = Inventory.hostOf(old) != null;
      boolean holds = Inventory.hostOf(pod) != null;
      if (holds && !held) {
        consultation.tell(Notification.ofBinding(Objects.requireNonNull(pod)));
      } else if (held && !holds) {
        consultation.tell(Notification.ofRelease(Objects.requireNonNullElse(pod, old)));
      }
    }
  }

  /** Takes an event from the translator. */
  public void accept(Event event) {
    switch (event) {
      case Event.PutPod(PodSpec pod) -> {
        askers.putPod(pod);
        return;
      }
      case Event.PutGroup put -> {
        inventory.describeGroup(put.group().ref(), put.group());
        askers.putGroup(put);
        return;
      }
      case Event.RemovePod(String uid) -> askers.removePod(uid);
      case Event.RemoveGroup(GroupRef ref) -> {
        inventory.describeGroup(ref, null);
        askers.removeGroup(ref);
      }
      case Event.PutNode(NodeSpec node) -> inventory.describeNode(node.name(), node);
      case Event.RemoveNode(String name) -> inventory.describeNode(name, null);
      default -> {}
    }
    engine.accept(event);
  }

  /** Learns from the engine which groups it has admitted. */
  public void hear(Decision.GroupReport report) {
    if (report.phase() != GroupPhase.PENDING
        && askers.noteAdmitted(report.group(), report.uid())
        && consultation != null) {
      inventory
          .findGroup(report.uid())
          .map(Notification::ofAdmission)
          .ifPresent(consultation::tell);
    }
  }

  /** Submits an order for the service's approval, if it has a say in it. */
  public CompletableFuture<Optional<Veto>> review(Decision.Evict order) {
    if (consultation == null || order.dryRun()) {
      return CompletableFuture.completedFuture(Optional.empty());
    }
    Pod evictor =
        askers.waitingPodsOf(order.gang()).filter(consultation::manages).findFirst().orElse(null);
    if (evictor == null) {
      return CompletableFuture.completedFuture(Optional.empty());
    }
    EvictionReview review = new EvictionReview(consultation.settings(), order, evictor, inventory);
    if (!review.isNeeded()) {
      return CompletableFuture.completedFuture(Optional.empty());
    }
    consultation.submit(review);
    return review.outcome();
  }

  private void switchTo(@Nullable ExtenderSettings settings) {
    if (Objects.equals(settings, consultation == null ? null : consultation.settings())) {
      return;
    }
    if (consultation != null) {
      consultation.close();
    }
    consultation =
        settings == null ? null : new Consultation(settings, surroundings, askers::takeNews);
    askers.consult(consultation);
    if (consultation != null) {
      consultation.start();
    }
  }
}
