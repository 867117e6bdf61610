package io.merapi.engine;

import io.merapi.engine.barrier.Plans;
import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Gangs;
import io.merapi.engine.gang.Member;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.placement.Placer;
import io.merapi.engine.planner.Agenda;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.queue.Queues;
import io.merapi.engine.reservation.Reservations;
import io.merapi.engine.spec.DomainSpec;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.state.State;
import io.merapi.engine.topology.Topology;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Brings the engine's state up to date with each event, and wakes or spoils what that touches. */
final class Intake {
  private final Cluster cluster;
  private final Topology topology;
  private final Queues queues;
  private final Gangs gangs;
  private final Placer placer;
  private final Plans plans;
  private final Reservations reservations;
  private final Agenda agenda;

  Intake(State state, Plans plans, Reservations reservations, Agenda agenda) {
    this.cluster = state.cluster();
    this.topology = state.topology();
    this.queues = state.queues();
    this.gangs = state.gangs();
    this.placer = state.placer();
    this.reservations = reservations;
    this.plans = plans;
    this.agenda = agenda;
  }

  /** Adds or changes a node; with no spec, removes it. */
  void describeNode(String name, @Nullable NodeSpec spec) {
    Node known = cluster.nodes().find(name);
    if (Objects.equals(known == null ? null : known.spec(), spec)) {
      return;
    }
    if (known == null || spec == null) {
      topology.noteNodeCameOrWent();
      agenda.wakeThoseWithATopology();
    }
    plans.recheck(cluster.describeNode(name, spec));
  }

  void describeDomain(String name, @Nullable DomainSpec spec) {
    if (topology.describe(name, spec)) {
      agenda.stir();
      agenda.wakeAll();
    }
  }

  void describeQueue(String name, @Nullable QueueSpec spec) {
    if (queues.describe(name, spec) && (spec == null || spec.obstacle() != null)) {
      gangs.all().stream()
          .filter(gang ->
              gang.queue() != null
                  && gang.queue().lineage().stream().anyMatch(queue -> queue.name().equals(name)))
          .forEach(
              gang -> plans.dropPlansOf(gang, "queue %s no longer starts pods".formatted(name)));
    }
  }

  void describeGroup(
      GroupRef ref, @Nullable GroupSpec spec, GroupPhase storedPhase, boolean storedReservation) {
    Gang gang = gangs.obtain(ref);
    GroupSpec old = gang.spec();
    if (spec != null && spec.equals(old)) {
      return;
    }
    Quorum oldMinimum = gang.minimum();
    Queue oldQueue = gang.queue();
    gangs.describe(gang, spec);
    if (old == null || spec == null || !old.uid().equals(spec.uid())) {
      gang.setPhase(storedPhase);
      if (storedReservation) {
        reservations.restore(gang);
      }
    }
    boolean leavesQueue = oldQueue != null && !oldQueue.equals(gang.queue());
    boolean spoilsPlans =
        old == null
            || spec == null
            || leavesQueue
            || spec.fault() != null
            || spec.terms().dismissal() != null
            || !Objects.equals(old.topology(), spec.topology())
            || !old.subGroups().equals(spec.subGroups())
            || !oldMinimum.equals(gang.minimum());
    if (spoilsPlans) {
      plans.dropPlansOf(gang, "PodGroup %s has changed".formatted(ref.name()));
    }
    if (leavesQueue && !gang.members().isEmpty()) {
      agenda.wakeAll();
    }
    agenda.disturb(gang);
  }

  void putPod(PodSpec spec) {
    Pod known = cluster.findPod(spec.ref().uid());
    if (known != null) {
      if (known.spec().equals(spec)) {
        return;
      }
      if (!Objects.equals(groupOf(known.spec()), groupOf(spec))) {
        // The room of a pod whose binding is under way must not be given away.
        Member member = gangs.findMember(spec.ref().uid());
        if (spec.needsNode() && member != null && member.progress() == Member.Progress.BINDING) {
          return;
        }
        removePod(spec.ref().uid());
      } else if (spoilsPlan(known.spec(), spec) || changesSubGroup(spec)) {
        plans.dropPlanOf(known, "pod %s has changed".formatted(known.name()));
      }
    }
    Member member = gangs.putPod(spec);
    agenda.stir();
    if (member != null) {
      if (known == null) {
        placer.noteRequest(member.pod());
      }
      review(member.gang());
    }
    Node node = Objects.requireNonNull(cluster.findPod(spec.ref().uid())).node();
    if (node != null) {
      plans.recheck(node);
    }
  }

  void removePod(String uid) {
    Pod pod = cluster.findPod(uid);
    if (pod == null) {
      return;
    }
    Member member = gangs.findMember(uid);
    plans.dropPlanOf(pod, "pod %s is gone".formatted(pod.name()));
    gangs.removePod(pod);
    if (member != null) {
      review(member.gang());
    }
  }

  private boolean changesSubGroup(PodSpec spec) {
    Member member = gangs.findMember(spec.ref().uid());
    return member != null && !Objects.equals(member.subGroup(), member.gang().subGroupOf(spec));
  }

  private void review(Gang gang) {
    plans.review(gang);
    agenda.disturb(gang);
  }

  /** A new node rule is not among these, as binding a volume for the planned node brings one. */
  private static boolean spoilsPlan(PodSpec old, PodSpec next) {
    PodSpec.Membership membership = next.membership();
    return !next.needsNode()
        || (membership != null && membership.obstacle() != null)
        || !old.shape().request().equals(next.shape().request())
        || !old.shape().cards().equals(next.shape().cards())
        || !old.shape().claims().equals(next.shape().claims());
  }

  private static @Nullable GroupRef groupOf(PodSpec spec) {
    return spec.membership() == null ? null : spec.membership().group();
  }
}
