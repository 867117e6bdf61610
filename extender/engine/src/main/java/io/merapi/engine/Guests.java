package io.merapi.engine;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.SetMap;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Gangs;
import io.merapi.engine.gang.Member;
import io.merapi.engine.placement.Placer;
import io.merapi.engine.reservation.Backfill;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.Resources;
import java.util.Collection;

/** Advice about pods that we do not plan, for a kube-scheduler that serves other profiles too. */
public final class Guests {
  private final Cluster cluster;
  private final Gangs gangs;
  private final Placer placer;
  private final Backfill backfill;

  Guests(Cluster cluster, Gangs gangs, Placer placer, Backfill backfill) {
    this.backfill = backfill;
    this.cluster = cluster;
    this.gangs = gangs;
    this.placer = placer;
  }

  /**
   * Whether a pod can go to this node without taking room that is planned or cleared for a gang.
   */
  public boolean leavesPlansIntact(Resources request, String nodeName) {
    Node node = cluster.nodes().find(nodeName);
    if (node == null) {
      return true;
    }
    Amounts needed = cluster.resources().amountsOf(request);
    Amounts claimed = backfill.claimedOn(node);
    return cluster
                .resources()
                .shortOf(needed, resource -> node.free(resource) - claimed.get(resource))
            < 0
        || (claimed.isEmpty() && node.pods().stream().noneMatch(pod -> pod.spec().needsNode()));
  }

  /** How good the node is for a pod, from 0 to 1. */
  public double score(Resources request, String nodeName) {
    Node node = cluster.nodes().find(nodeName);
    return node == null
        ? 0
        : (placer.score().of(cluster.resources().amountsOf(request), node) + 1) / 2;
  }

  /** Whether these pods can be evicted together and leave no gang running in part. */
  public boolean mayEvict(Collection<String> uids) {
    SetMap<Gang, Member> victims = new SetMap<>();
    for (String uid : uids) {
      Member member = gangs.findMember(uid);
      if (member != null && member.isLive()) {
        victims.add(member.gang(), member);
      }
    }
    return victims.keys().stream()
        .allMatch(gang ->
            victims.get(gang).size() == gang.live() || gang.isWholeWithout(victims.get(gang)));
  }
}
