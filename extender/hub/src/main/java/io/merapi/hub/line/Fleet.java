package io.merapi.hub.line;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.Defragmentation;
import io.merapi.engine.spec.Disruption;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.LoadPolicy;
import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.PodTimes;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.ShapeSpec;
import io.merapi.hub.workload.Key;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** To the engine, all members together are one node, and each workload one or two pods. */
public final class Fleet {
  static final String NODE = "fleet";

  private static final Set<Policy.Feature> KEPT =
      EnumSet.of(
          Policy.Feature.ADMISSION,
          Policy.Feature.ALLOCATION,
          Policy.Feature.PRIORITY,
          Policy.Feature.SLA,
          Policy.Feature.QUEUE_ORDER,
          Policy.Feature.JOB_FAIRNESS,
          Policy.Feature.NAMESPACE_FAIRNESS);

  private Fleet() {}

  /** The same event, without what is about nodes or evictions. Those are the members' business. */
  public static Event adapt(Event event) {
    return switch (event) {
      case Event.SetPolicy(Policy policy) -> new Event.SetPolicy(adapt(policy));
      case Event.PutQueue(QueueSpec queue) -> new Event.PutQueue(adapt(queue));
      default -> event;
    };
  }

  static Event node(Resources size) {
    return new Event.PutNode(new NodeSpec(NODE, Map.of(), List.of(), size));
  }

  static GroupRef groupOf(Key key) {
    return new GroupRef(key.namespace(), key.fullName());
  }

  static Optional<Key> keyOf(PodRef pod) {
    return Key.parse(pod.namespace(), pod.name());
  }

  static String heldUid(Key key) {
    return key + " held";
  }

  static String wantedUid(Key key) {
    return key + " wanted";
  }

  static Event heldPod(Key key, Resources amounts, @Nullable Instant since) {
    PodTimes times = new PodTimes(since == null ? null : since.toEpochMilli(), null, null, false);
    return pod(key, heldUid(key), amounts, NODE, times, null);
  }

  static Event wantedPod(Key key, Resources amounts, boolean isBarred) {
    return pod(
        key, wantedUid(key), amounts, null, PodTimes.UNKNOWN, isBarred ? "fits no member" : null);
  }

  private static Event pod(
      Key key,
      String uid,
      Resources amounts,
      @Nullable String node,
      PodTimes times,
      @Nullable String obstacle) {
    return new Event.PutPod(
        new PodSpec(
            new PodRef(uid, key.namespace(), key.fullName()),
            Map.of(),
            ShapeSpec.of(amounts),
            node,
            node == null ? PodSpec.Phase.PENDING : PodSpec.Phase.RUNNING,
            false,
            times,
            new PodSpec.Membership(
                groupOf(key), "", 0, 0, obstacle, false, false, false, Disruption.DEFAULT),
            Grant.NONE));
  }

  private static Policy adapt(Policy policy) {
    return new Policy(
            policy.features().stream().filter(KEPT::contains).collect(Collectors.toSet()),
            policy.sharing(),
            policy.eviction(),
            Defragmentation.DEFAULT,
            policy.reservations(),
            policy.headStart(),
            policy.slaWaitingTime(),
            null,
            policy.usageHalfLife(),
            NodeChoice.DEFAULT,
            LoadPolicy.OFF,
            null,
            List.of())
        .withEviction(EvictionPolicy.Mode.OFF);
  }

  private static QueueSpec adapt(QueueSpec queue) {
    return new QueueSpec(
        queue.name(),
        queue.createdAt(),
        queue.parent(),
        queue.hierarchy(),
        queue.weight(),
        queue.priority(),
        queue.capability(),
        queue.deserved(),
        queue.guarantee(),
        NodeGroups.NONE,
        queue.conduct(),
        queue.obstacle());
  }
}
