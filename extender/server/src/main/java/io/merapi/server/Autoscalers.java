package io.merapi.server;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.PodRef;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Watches;
import io.merapi.kube.WorkQueue;
import io.merapi.server.provisioning.ProvisioningRequests;
import io.merapi.translate.configuration.Autoscaling;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Passes the engine's demand for nodes on to an autoscaler, in the way that is configured. */
final class Autoscalers {
  private static final String EVERYTHING = "demand";
  private static final Duration POLL_PERIOD = Duration.ofSeconds(5);

  private final PodSignals signals;
  private final ProvisioningRequests requests;
  private final WorkQueue<String> queue = new WorkQueue<>("autoscalers", _ -> reconcile());
  private final Map<GroupRef, Decision.Demand> demands = new HashMap<>();
  private boolean hasNews = true;
  private volatile List<Decision.Demand> published = List.of();
  private volatile Autoscaling settings = Autoscaling.OFF;
  private boolean isStarted;

  Autoscalers(KubernetesClient client, Watches watches, OurPods pods, EventRecorder events) {
    signals = new PodSignals(client, pods);
    requests = new ProvisioningRequests(client, watches.of(PodGroup.class), pods::find, events);
  }

  void configure(Autoscaling next) {
    settings = next;
    queue.add(EVERYTHING);
  }

  /** Call on the engine's thread. */
  void note(Decision.Demand demand) {
    demands.compute(demand.group(), (_, _) -> demand.isEmpty() ? null : demand);
    hasNews = true;
  }

  /**
   * Call on the engine's thread, after each round. Nothing is written before the first, so a
   * restart takes back nothing that still holds.
   */
  void endRound() {
    if (hasNews) {
      hasNews = false;
      published = List.copyOf(demands.values());
      queue.add(EVERYTHING);
    }
    if (!isStarted) {
      isStarted = true;
      queue.start(1);
    }
  }

  private void reconcile() {
    Autoscaling current = settings;
    List<Decision.Demand> wanted = published;
    if (current.mode() == Autoscaling.Mode.PROVISIONING_REQUEST) {
      signals.show(podsOf(requests.ask(wanted, current)));
      if (!wanted.isEmpty()) {
        queue.addAfter(EVERYTHING, POLL_PERIOD);
      }
      return;
    }
    if (current.mode() == Autoscaling.Mode.CONDITION) {
      signals.show(podsOf(wanted));
    } else {
      signals.switchOff();
    }
    requests.withdrawAll();
  }

  private static Set<PodRef> podsOf(Collection<Decision.Demand> shown) {
    return shown.stream()
        .flatMap(demand -> Stream.concat(demand.minimum().stream(), demand.surplus().stream()))
        .flatMap(List::stream)
        .collect(Collectors.toSet());
  }
}
