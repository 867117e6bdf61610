package io.merapi.engine.barrier;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.gang.Member;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One member's way through a plan. */
final class Seat {
  /** The steps, in order. */
  enum Stage {
    /** It holds room, but kube-scheduler has not been told. */
    RESERVED,
    NOMINATED,
    /** It has passed our filter, so kube-scheduler counts it on its node. */
    ACCEPTED,
    /** Its bind call is held, or it needs none. */
    ARRIVED
  }

  final Member member;
  final Plan plan;
  Stage stage = Stage.RESERVED;

  /** Later seats have higher ones, and are the first to go where room runs short. */
  long serial;

  /** kube-scheduler's words, while it refuses the pod. */
  @Nullable String refusal;

  Seat(Member member, Plan plan) {
    this.member = member;
    this.plan = plan;
  }

  boolean isDirect() {
    return member.membership().direct();
  }

  Node node() {
    return Objects.requireNonNull(member.pod().node());
  }

  /**
   * Until its bind call, devices out of its node's reach may be left from an earlier plan, and
   * about to be cleared. From then on they are those that it would be bound with.
   */
  boolean hasArrivedWithALostDevice() {
    return stage == Stage.ARRIVED
        && !member.pod().spec().grant().claims().stream()
            .allMatch(allocation -> node().devices().reach(allocation.holdings()));
  }
}
