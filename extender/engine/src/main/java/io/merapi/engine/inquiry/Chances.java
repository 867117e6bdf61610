package io.merapi.engine.inquiry;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.planner.EmptyCluster;
import io.merapi.engine.planner.Prospects;
import io.merapi.engine.protocol.Chance;
import io.merapi.engine.protocol.Prospect;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.state.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Answers a hub. The groups come with their blueprints, and nothing is changed. */
public record Chances(State state, Prospects prospects, EmptyCluster empty) {
  public Resources size() {
    return state.cluster().resources().resourcesOf(state.cluster().nodes().allocatable());
  }

  /** On the nodes that are in service. */
  public Resources free() {
    Tally free = new Tally();
    for (int resource = 0; resource < state.cluster().resources().size(); resource++) {
      long amount = state.topology().tree().whole().free().get(resource);
      for (Node node : state.cluster().nodes().outOfService()) {
        amount -= Math.max(0, node.free(resource));
      }
      free.add(resource, Math.max(0, amount));
    }
    return state.cluster().resources().resourcesOf(free);
  }

  /** By the gangs with this label, and by those whose PodGroups have gone ahead of their pods. */
  public Resources heldUnder(String label) {
    Tally held = new Tally();
    for (Gang gang : state.gangs().all()) {
      GroupSpec spec = gang.spec();
      if (spec == null || spec.labels().containsKey(label)) {
        held.add(gang.books().allocated().total().snapshot(), 1);
      }
    }
    return state.cluster().resources().resourcesOf(held);
  }

  /** Those ahead take their room first, unless a PodGroup of their name has it already. */
  public Chance of(GroupSpec newcomer, List<GroupSpec> ahead) {
    Prospect.Waits homeless = Inquiries.checkQueue(state, newcomer);
    if (homeless != null) {
      return new Chance.Never(homeless.reason().message());
    }
    if (!(rehearseBehind(ahead, newcomer) instanceof Prospect.Waits(Reason reason))) {
      return new Chance.Now();
    }
    Reason obstacle =
        reason.cause() == Reason.Cause.SET_UP
            ? reason
            : empty.tryOut(newcomer, Objects.requireNonNull(newcomer.blueprint()));
    return obstacle == null
        ? new Chance.Later(reason.message())
        : new Chance.Never(obstacle.message());
  }

  private Prospect rehearseBehind(List<GroupSpec> ahead, GroupSpec newcomer) {
    List<Gang> drafts = new ArrayList<>();
    try (Trial trial = new Trial(state.cluster())) {
      for (GroupSpec group : ahead) {
        Gang original = state.gangs().find(group.ref());
        boolean hasRoom = original != null && original.shortfall().isEmpty();
        if (!hasRoom && Inquiries.checkQueue(state, group) == null) {
          prospects.rehearse(draft(group, drafts), original, false).spots().forEach(trial::place);
        }
      }
      return prospects.rehearse(draft(newcomer, drafts), null, false).prospect();
    } finally {
      drafts.forEach(state.gangs()::discard);
      state.shares().reconsider();
    }
  }

  private Gang draft(GroupSpec group, List<Gang> drafts) {
    String prefix = "draft-" + drafts.size() + "-";
    List<PodSpec> pods =
        Objects.requireNonNull(group.blueprint()).pods().stream()
            .map(pod -> pod.as(prefix + pod.ref().uid(), pod.ref().name()))
            .toList();
    drafts.add(state.gangs().draft(group, pods));
    return drafts.getLast();
  }
}
