package io.merapi.server.eviction;

import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.Policy;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.translate.LoneGroups;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Takes the engine's orders to evict off its thread, and tells it of those that fall short. */
public final class Evictor {
  private static final Order.Time REAL_TIME =
      new Order.Time(System::nanoTime, LockSupport::parkNanos);

  private final EvictionApi api;
  private final Supplier<Policy> policy;
  private final Function<Decision.Evict, Consumer<Collection<Decision.Victim>>> losses;
  private final Consumer<Event> engine;
  private final EvictionEvents events;
  private final EvictionMetrics metrics;
  private final NamespaceTurns turns = new NamespaceTurns();

  /** Takes the policy as it is each moment, so that the live switch stops an order under way. */
  public Evictor(
      KubernetesClient client,
      Watches watches,
      LoneGroups loneGroups,
      EventRecorder recorder,
      MeterRegistry registry,
      Supplier<Policy> policy,
      Function<Decision.Evict, Consumer<Collection<Decision.Victim>>> losses,
      Consumer<Event> engine) {
    this.losses = losses;
    Watch<Pod> pods = watches.of(Pod.class);
    Watch<PodGroup> groupWatch = watches.of(PodGroup.class);
    Function<GroupRef, Optional<PodGroup>> groups =
        group -> groupWatch.get(group.namespace(), group.name());
    api =
        new LiveEvictionApi(
            client,
            pod -> pods.get(pod.namespace(), pod.name()),
            group -> groups.apply(group).isPresent() || loneGroups.includes(group));
    this.policy = policy;
    this.engine = engine;
    events = new EvictionEvents(recorder, api::findLive, groups, new EvictionNotes(client));
    metrics = new EvictionMetrics(registry, InstantSource.system());
  }

  /** The order waits for its review, which must not fail. */
  public void submit(Decision.Evict decision, CompletionStage<Optional<Veto>> review) {
    if (decision.dryRun()) {
      metrics.countDryRun();
      Thread.startVirtualThread(() -> events.tellDryRun(decision));
      return;
    }
    metrics.countOrder(decision);
    Order order = new Order(decision, api, policy, REAL_TIME);
    Consumer<Collection<Decision.Victim>> loss = losses.apply(decision);
    Set<String> namespaces =
        decision.victims().stream().map(victim -> victim.pod().namespace()).collect(toSet());
    review.thenAccept(veto ->
        turns.submit(
            namespaces,
            () -> finish(decision, loss, veto.map(order::abandon).orElseGet(order::carryOut))));
  }

  private void finish(
      Decision.Evict decision, Consumer<Collection<Decision.Victim>> loss, Order.Outcome outcome) {
    outcome
        .refusal()
        .ifPresent(refusal -> {
          List<String> spared =
              outcome.spared().stream().map(victim -> victim.pod().uid()).toList();
          engine.accept(new Event.EvictionRefused(refusal.pod().uid(), spared, refusal.message()));
        });
    loss.accept(outcome.evicted().keySet());
    metrics.countOutcome(outcome);
    events.tellOutcome(decision, outcome);
  }
}
