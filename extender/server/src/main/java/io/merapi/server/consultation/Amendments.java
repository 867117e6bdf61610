package io.merapi.server.consultation;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodePreference;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.ShapeSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes answers into what the engine is told. */
final class Amendments {
  private record Points(Map<String, Double> byNode) implements NodePreference {
    @Override
    public double of(NodeSpec node) {
      return byNode.getOrDefault(node.name(), 0.0);
    }

    /** The engine takes this for each pod of a gang, so it does not visit every node. */
    @Override
    public int hashCode() {
      return byNode.size();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Points that && byNode.equals(that.byNode);
    }
  }

  private Amendments() {}

  static PodSpec of(PodSpec pod, List<Answer> answers) {
    PodSpec amended = pod;
    for (Answer answer : answers) {
      amended = of(amended, answer);
    }
    return amended;
  }

  static Event.PutGroup of(Event.PutGroup event, Answer answer) {
    GroupSpec group = event.group();
    if (answer.obstacle() == null) {
      return event;
    }
    return new Event.PutGroup(
        new GroupSpec(
            group.ref(),
            group.uid(),
            group.createdAt(),
            group.queue(),
            group.priority(),
            group.minMember(),
            group.minTaskMember(),
            group.minResources(),
            group.topology(),
            group.subGroups(),
            group.terms(),
            group.tasks(),
            group.labels(),
            group.blueprint(),
            group.hint(),
            "the group " + answer.obstacle()),
        event.storedPhase(),
        event.storedReservation());
  }

  private static PodSpec of(PodSpec pod, Answer answer) {
    PodSpec.Membership member = Objects.requireNonNull(pod.membership());
    return new PodSpec(
        pod.ref(),
        pod.labels(),
        of(pod.shape(), answer),
        pod.node(),
        pod.phase(),
        pod.terminating(),
        pod.times(),
        new PodSpec.Membership(
            member.group(),
            member.role(),
            member.rank(),
            member.priority(),
            member.obstacle() != null ? member.obstacle() : answer.obstacle(),
            member.needsVolumes(),
            member.gated(),
            member.direct(),
            member.disruption()),
        pod.grant());
  }

  private static ShapeSpec of(ShapeSpec shape, Answer answer) {
    NodeVerdicts verdicts = answer.verdicts();
    return new ShapeSpec(
        shape.request(),
        verdicts == null ? shape.nodeRule() : verdicts.narrow(shape.nodeRule()),
        shape.hostPorts(),
        shape.affinity(),
        shape.antiAffinity(),
        shape.spread(),
        answer.scores().isEmpty()
            ? shape.preferences()
            : shape.preferences().withPoints(new Points(answer.scores())),
        shape.cards(),
        shape.numa(),
        shape.claims(),
        shape.habits());
  }
}
