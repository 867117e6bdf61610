package io.merapi.server;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.api.model.ObjectReference;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.protocol.Booking;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.EvictionPolicy.Mode;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.Policy;
import io.merapi.kube.Watch;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says what the engine decides, in place of doing it. Another scheduler may run meanwhile. */
final class Shadow {
  private static final Logger LOG = LoggerFactory.getLogger(Shadow.class);
  private static final int MOST_NAMED = 16;

  private final EngineLoop loop;

  /** The last words on each object, since its report also changes with what it holds. */
  private final Map<String, String> told = new ConcurrentHashMap<>();

  Shadow(EngineLoop loop, Watch<PodGroup> groups) {
    this.loop = loop;
    groups.listen((before, after) -> {
      if (before != null && after == null) {
        told.remove("PodGroup " + Watch.key(before));
      }
    });
  }

  /** No victim would leave, so the engine must not count on that. */
  static Event withoutEviction(Event event) {
    return event instanceof Event.SetPolicy(Policy policy) && policy.eviction().mode() == Mode.ON
        ? new Event.SetPolicy(policy.withEviction(Mode.DRY_RUN))
        : event;
  }

  static void tell(io.fabric8.kubernetes.api.model.Event event) {
    ObjectReference object = event.getInvolvedObject();
    LOG.info(
        "Would report {} on {} {}: {}",
        event.getReason(),
        object.getKind(),
        Watch.key(object.getNamespace(), object.getName()),
        event.getMessage());
  }

  void hear(List<Decision> decisions) {
    for (Decision decision : decisions) {
      switch (decision) {
        case Decision.Nominate(PodRef pod, String node) -> accept(pod, node);
        case Decision.Bind(List<Decision.Placement> placements, _) -> tellBinding(placements);
        case Decision.Evict order -> tellEviction(order);
        case Decision.GroupReport report -> tellWait(report);
        case Decision.QueueReport report -> tellFaults("Queue " + report.name(), report.faults());
        case Decision.DomainReport report ->
            tellFaults("HyperNode " + report.name(), report.faults());
        case Decision.Withdraw _,
            Decision.PodWaits _,
            Decision.Demand _,
            Decision.StoreUsage _ -> {}
      }
    }
  }

  /** Plays a kube-scheduler that agrees with every plan. */
  private void accept(PodRef pod, String node) {
    loop.submit(engine -> {
      var _ = engine.filter(pod.uid(), node, Set.of(node));
      var _ = engine.arrive(pod.uid(), node);
    });
  }

  private static void tellBinding(List<Decision.Placement> placements) {
    LOG.info(
        "Would bind {}",
        list(placements.stream().map(each -> nameOf(each.pod()) + " to " + each.node()).toList()));
  }

  private static void tellEviction(Decision.Evict order) {
    order.victims().stream()
        .collect(groupingBy(Decision.Victim::message))
        .forEach((why, victims) ->
            LOG.info(
                "Would evict {} {}",
                list(victims.stream().map(victim -> nameOf(victim.pod())).toList()),
                why));
  }

  private void tellWait(Decision.GroupReport report) {
    String group = "PodGroup " + Watch.key(report.group().namespace(), report.group().name());
    Reason reason = report.reason();
    Booking booking = report.booking();
    tellOnce(
        group,
        reason == null
            ? null
            : "Would %s %s%s: %s"
                .formatted(
                    report.phase() == GroupPhase.PENDING ? "not admit" : "hold back",
                    report.whole() ? "extra members of " + group : group,
                    booking == null ? "" : ", and reserve " + list(booking.nodes()),
                    reason.message()));
  }

  private void tellFaults(String object, List<String> faults) {
    String words = "Would find fault with " + object + ": " + String.join("; ", faults);
    tellOnce(object, faults.isEmpty() ? null : words);
  }

  private void tellOnce(String object, @Nullable String words) {
    if (words == null) {
      told.remove(object);
    } else if (!words.equals(told.put(object, words))) {
      LOG.info("{}", words);
    }
  }

  private static String list(List<String> items) {
    String named = items.stream().sorted().limit(MOST_NAMED).collect(joining(", "));
    int others = items.size() - MOST_NAMED;
    return others > 0 ? named + " and " + others + " more" : named;
  }

  private static String nameOf(PodRef pod) {
    return Watch.key(pod.namespace(), pod.name());
  }
}
