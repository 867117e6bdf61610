package io.merapi.engine.defragmentation;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.eviction.Victim;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Successors;
import io.merapi.engine.state.State;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Drafts the pods that would take the place of running ones. For one search. */
final class Drafts {
  private final State state;
  private final Successors successors;
  private final Map<Pod, Optional<PodSpec>> known = new HashMap<>();

  Drafts(State state, Successors successors) {
    this.state = state;
    this.successors = successors;
  }

  boolean isPossibleFor(Victim unit) {
    return unit.pods().stream().allMatch(pod -> successorOf(pod).isPresent());
  }

  /** Its gang is the caller's to discard. */
  Goal goalFor(Victim unit) {
    List<PodSpec> pods = unit.pods().stream().map(pod -> successorOf(pod).orElseThrow()).toList();
    GroupSpec group = Objects.requireNonNull(unit.gang().spec());
    Gang draft = state.gangs().draft(group.needing(pods.size()), pods);
    List<Member> members = List.copyOf(draft.waiting());
    return new Goal(state, draft, members, Quorum.of(members.size()), () -> true);
  }

  /** Whether the draft could start whole, given room. */
  static boolean isReady(Goal goal) {
    return !goal.gang().lacksPods()
        && goal.members().stream().allMatch(member -> member.hindrance(0) == null);
  }

  private Optional<PodSpec> successorOf(Pod pod) {
    return known.computeIfAbsent(pod, _ -> Optional.ofNullable(successors.of(pod.spec().ref())));
  }
}
