package io.merapi.engine.gang;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.queue.Queues;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.share.Namespaces;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.time.Timers;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Every gang, and which pod belongs to which. Pods enter and leave the ledger through here. */
public final class Gangs {
  private final Cluster cluster;
  private final Queues queues;
  private final Namespaces namespaces;
  private final Timers timers;
  private final Map<GroupRef, Gang> byRef = new LinkedHashMap<>();
  private final Map<String, Member> members = new HashMap<>();

  public Gangs(Cluster cluster, Queues queues, Namespaces namespaces, Timers timers) {
    this.namespaces = namespaces;
    this.cluster = cluster;
    this.queues = queues;
    this.timers = timers;
  }

  public Collection<Gang> all() {
    return Collections.unmodifiableCollection(byRef.values());
  }

  public @Nullable Member findMember(String uid) {
    return members.get(uid);
  }

  /** Null for a pod of another scheduler, or one that is gone. */
  public @Nullable Member memberOf(Pod pod) {
    return members.get(pod.spec().ref().uid());
  }

  public @Nullable Gang find(GroupRef ref) {
    return byRef.get(ref);
  }

  public Gang obtain(GroupRef ref) {
    return byRef.computeIfAbsent(ref, _ -> new Gang(ref, namespaces.join(ref.namespace()), queues));
  }

  /** Gives a gang its PodGroup; with no spec, takes it away. */
  public void describe(Gang gang, @Nullable GroupSpec spec) {
    Queue oldQueue = gang.queue();
    if (spec == null) {
      gang.describe(null, oldQueue, Quorum.ONE, Amounts.NONE);
      return;
    }
    gang.describe(
        spec,
        queues.join(spec.queue()),
        Quorum.of(spec.minMember(), spec.minTaskMember(), spec.subGroups()),
        cluster.resources().totalOf(spec.minResources()));
    if (oldQueue != null) {
      queues.leave(oldQueue);
    }
  }

  /**
   * Adds or changes a pod, which must not have changed gang. Returns it as a member, if it is one.
   */
  public @Nullable Member putPod(PodSpec spec) {
    PodSpec.Membership membership = spec.membership();
    if (membership == null) {
      cluster.putPod(spec, null);
      return null;
    }
    return put(spec, obtain(membership.group()));
  }

  /**
   * A gang that is in no list and gets no turn, to try out or to keep room with. Its pods must
   * wait, and have uids of their own.
   */
  public Gang draft(GroupSpec spec, List<PodSpec> pods) {
    Gang draft = new Gang(spec.ref(), namespaces.join(spec.ref().namespace()), queues);
    try {
      describe(draft, spec);
      pods.forEach(pod -> put(pod, draft));
    } catch (RuntimeException unusable) {
      pods.stream()
          .map(pod -> members.get(pod.ref().uid()))
          .filter(member -> member != null && !draft.members().contains(member))
          .forEach(member ->
              cluster.removePod(Objects.requireNonNull(members.remove(member.ref().uid())).pod()));
      discard(draft);
      throw unusable;
    }
    return draft;
  }

  public void discard(Gang draft) {
    List.copyOf(draft.members()).forEach(member -> removePod(member.pod()));
    leave(draft);
  }

  private Member put(PodSpec spec, Gang gang) {
    Member member = members.get(spec.ref().uid());
    if (member == null) {
      member = new Member(cluster.putPod(spec, gang), gang);
      members.put(spec.ref().uid(), member);
      gang.noteMembersChanged(timers.now());
    } else {
      gang.remove(member);
      cluster.putPod(spec, gang);
      if (!spec.needsNode()) {
        member.leavePlanning();
      }
    }
    member.findSubGroup();
    gang.add(member);
    return member;
  }

  public void removePod(Pod pod) {
    Member member = members.remove(pod.spec().ref().uid());
    if (member != null) {
      member.gang().remove(member);
      member.gang().noteMembersChanged(timers.now());
    }
    cluster.removePod(pod);
  }

  /** Drops a gang that has neither a PodGroup nor pods. Returns whether it did. */
  public boolean forgetIfEmpty(Gang gang) {
    boolean empty = gang.spec() == null && gang.members().isEmpty();
    if (empty && byRef.remove(gang.ref(), gang)) {
      leave(gang);
    }
    return empty;
  }

  private void leave(Gang gang) {
    namespaces.leave(gang.namespace());
    Queue queue = gang.queue();
    if (queue != null) {
      queues.leave(queue);
    }
  }
}
