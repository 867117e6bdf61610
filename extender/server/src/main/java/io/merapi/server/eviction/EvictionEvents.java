package io.merapi.server.eviction;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Decision.Victim;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.PodRef;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Watch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the victims, the winner and the log what became of each order. */
final class EvictionEvents {
  private static final Logger LOG = LoggerFactory.getLogger(EvictionEvents.class);

  private final EventRecorder recorder;
  private final Function<PodRef, Optional<Pod>> pods;
  private final Function<GroupRef, Optional<PodGroup>> groups;
  private final EvictionNotes notes;

  EvictionEvents(
      EventRecorder recorder,
      Function<PodRef, Optional<Pod>> pods,
      Function<GroupRef, Optional<PodGroup>> groups,
      EvictionNotes notes) {
    this.notes = notes;
    this.recorder = recorder;
    this.pods = pods;
    this.groups = groups;
  }

  void tellDryRun(Decision.Evict decision) {
    tell(
        decision.gang(),
        decision.victims(),
        victim -> pods.apply(victim.pod()),
        "EvictDryRun",
        "would be evicted");
  }

  void tellOutcome(Decision.Evict decision, Order.Outcome outcome) {
    List<Victim> evicted =
        decision.victims().stream().filter(outcome.evicted()::containsKey).toList();
    if (!evicted.isEmpty()) {
      tell(
          decision.gang(),
          evicted,
          victim -> Optional.ofNullable(outcome.evicted().get(victim)),
          "Evict",
          "evicted");
      byGang(evicted)
          .forEach((gang, members) ->
              notes.write(
                  groups.apply(gang),
                  Objects.requireNonNull(outcome.evicted().get(members.getFirst())),
                  members.getFirst().ground(),
                  describe(members, "evicted")));
    } else if (outcome.refusal().isEmpty()) {
      LOG.info("PodGroup {}: its victims had already gone", keyOf(decision.gang()));
    }
    outcome.refusal().ifPresent(refusal -> tellRefusal(decision.gang(), refusal, outcome.spared()));
  }

  private void tell(
      GroupRef winner,
      List<Victim> victims,
      Function<Victim, Optional<Pod>> podOf,
      String reason,
      String verb) {
    byGang(victims)
        .forEach((gang, members) -> {
          String message = describe(members, verb);
          LOG.info(
              "PodGroup {}: {}: {}",
              keyOf(gang),
              message,
              members.stream().map(victim -> victim.pod().name()).collect(joining(", ")));
          groups.apply(gang).ifPresent(group -> recorder.normal(group, reason, message));
        });
    List<Victim> others =
        victims.stream()
            .filter(it -> it.ground().hasAWinner() && !it.group().equals(winner))
            .toList();
    if (!others.isEmpty()) {
      String message = "%s to make room for this gang: %s".formatted(verb, summarize(others));
      groups.apply(winner).ifPresent(group -> recorder.normal(group, reason, message));
    }
    for (Victim victim : victims) {
      podOf
          .apply(victim)
          .ifPresent(pod -> recorder.warning(pod, reason, verb + " " + victim.message()));
    }
  }

  private void tellRefusal(GroupRef winner, Refusal refusal, List<Victim> spared) {
    boolean isCalledOff = refusal.kind() == Refusal.Kind.CALLED_OFF;
    String reason = isCalledOff ? "EvictionCalledOff" : "EvictionRefused";
    String what =
        isCalledOff
            ? "an eviction was called off"
            : "pod %s/%s could not be evicted"
                .formatted(refusal.pod().namespace(), refusal.pod().name());
    String message = "%s: %s; spared: %s".formatted(what, refusal.message(), summarize(spared));
    LOG.warn("PodGroup {}: {}", keyOf(winner), message);
    groups.apply(winner).ifPresent(group -> recorder.warning(group, reason, message));
  }

  private static String describe(List<Victim> members, String verb) {
    return "%s %s %s".formatted(count(members), verb, members.getFirst().message());
  }

  private static String summarize(List<Victim> victims) {
    return byGang(victims).entrySet().stream()
        .map(gang -> "%s of %s".formatted(count(gang.getValue()), keyOf(gang.getKey())))
        .collect(joining(", "));
  }

  private static Map<GroupRef, List<Victim>> byGang(List<Victim> victims) {
    return victims.stream().collect(groupingBy(Victim::group, LinkedHashMap::new, toList()));
  }

  private static String count(List<Victim> victims) {
    return victims.size() == 1 ? "1 pod" : victims.size() + " pods";
  }

  private static String keyOf(GroupRef group) {
    return Watch.key(group.namespace(), group.name());
  }
}
