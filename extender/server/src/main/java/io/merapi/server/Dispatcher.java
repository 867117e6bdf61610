package io.merapi.server;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.controllers.queue.QueueController;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.UsageHistory;
import io.merapi.engine.spec.PodRef;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Watches;
import io.merapi.kube.WriteOrder;
import io.merapi.server.claim.ClaimKeeper;
import io.merapi.server.consultation.Consultant;
import io.merapi.server.eviction.Evictor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Hands each decision to whoever carries it out. */
final class Dispatcher {
  private final OurPods pods;
  private final EngineLoop loop;
  private final HeldCalls heldCalls;
  private final Binder binder;
  private final BindOrder bindOrder = new BindOrder(Duration.ofSeconds(2));
  private final Map<String, Integer> bindsUnderWay = new ConcurrentHashMap<>();
  private final ClaimKeeper claims;
  private final Evictor evictor;
  private final Consultant consultant;
  private final Metrics metrics;
  private final Nominations nominations;
  private final PodReasons podReasons;
  private final Autoscalers autoscalers;
  private final GroupStatuses groupStatuses;
  private final HyperNodeStatuses hyperNodeStatuses;
  private final QueueController queues;
  private final UsageStore usage;

  Dispatcher(
      KubernetesClient client,
      Watches watches,
      OurPods pods,
      EventRecorder events,
      EngineLoop loop,
      HeldCalls heldCalls,
      Binder binder,
      ClaimKeeper claims,
      Evictor evictor,
      Consultant consultant,
      Metrics metrics,
      QueueController queues,
      UsageStore usage) {
    this.pods = pods;
    this.loop = loop;
    this.heldCalls = heldCalls;
    this.binder = binder;
    this.claims = claims;
    this.evictor = evictor;
    this.consultant = consultant;
    this.metrics = metrics;
    this.queues = queues;
    this.usage = usage;
    nominations = new Nominations(client, pods, claims::awaitsDevices, loop::apply);
    podReasons = new PodReasons(client, pods, events);
    autoscalers = new Autoscalers(client, watches, pods, events);
    groupStatuses = new GroupStatuses(client, watches, events, metrics.waits());
    hyperNodeStatuses = new HyperNodeStatuses(client, watches, events);
  }

  Autoscalers autoscalers() {
    return autoscalers;
  }

  /** Whether a binding to the node has been decided, and may yet land. */
  boolean isBindingTo(String node) {
    return bindsUnderWay.containsKey(node);
  }

  void start(WriteOrder order) {
    order.countBinds(bindOrder::unwritten);
    order.countBinds(nominations::outstanding);
    nominations.start();
    claims.start();
    podReasons.start(order);
    groupStatuses.start(order);
    hyperNodeStatuses.start(order);
  }

  void carryOut(List<Decision> decisions, Duration timeTaken) {
    metrics.recordRound(decisions, timeTaken);
    for (Decision decision : decisions) {
      switch (decision) {
        case Decision.Nominate(PodRef pod, String node) -> {
          podReasons.cancel(pod);
          Optional<Pod> found = pods.find(pod);
          if (found.filter(pods::isDirect).isEmpty()) {
            claims.nominate(pod, node);
            nominations.nominate(pod, node);
          }
          found.ifPresent(metrics.waits()::countNominated);
        }
        case Decision.Withdraw(PodRef pod, String reason) -> {
          claims.withdraw(pod);
          nominations.withdraw(pod);
          heldCalls.take(pod).complete(Optional.of(reason));
        }
        case Decision.Bind bind ->
            bindOrder.submit(
                bind.placements().stream().map(this::bindingOf).toList(), bind.likeness());
        case Decision.Demand demand -> autoscalers.note(demand);
        case Decision.PodWaits(PodRef pod, String message) -> podReasons.tell(pod, message);
        case Decision.Evict order -> evictor.submit(order, consultant.review(order));
        case Decision.StoreUsage(UsageHistory history) -> usage.store(history);
        case Decision.QueueReport report ->
            queues.show(report.name(), QueueReports.toStatus(report));
        case Decision.GroupReport report -> {
          groupStatuses.show(report);
          consultant.hear(report);
        }
        case Decision.DomainReport report -> hyperNodeStatuses.show(report);
      }
    }
    autoscalers.endRound();
  }

  private Runnable bindingOf(Decision.Placement placement) {
    CompletableFuture<Optional<String>> call = heldCalls.take(placement.pod());
    bindsUnderWay.merge(placement.node(), 1, Integer::sum);
    return () -> {
      long start = System.nanoTime();
      Optional<String> failure = binder.bind(placement);
      bindsUnderWay.computeIfPresent(placement.node(), (_, count) -> count == 1 ? null : count - 1);
      Duration timeTaken = Duration.ofNanos(System.nanoTime() - start);
      failure.ifPresent(
          message -> loop.apply(new Event.BindFailed(placement.pod().uid(), message)));
      call.complete(failure);
      if (failure.isEmpty()) {
        pods.find(placement.pod()).ifPresent(pod -> metrics.waits().countBound(pod, timeTaken));
      }
    };
  }
}
