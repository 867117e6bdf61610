package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.TaskTopology;
import java.util.HashMap;
import java.util.Map;
import java.util.function.DoubleSupplier;

/**
 * Task topology, for the pods of one task. Friends are the members that they would like beside
 * them, and foes are those that they would not.
 */
final class TaskGauge implements Gauge {
  /** The gang's members on one node. */
  private static final class Present {
    private int own;
    private int friends;
    private int foes;
  }

  private final TaskTopology wishes;
  private final String task;
  private final Amounts request;
  private final Map<Node, Present> byNode = new HashMap<>();
  private Amounts waitingFriends = Amounts.NONE;
  private int placedFriends;
  private int taskSize;

  TaskGauge(Gang gang, TaskTopology wishes, String task, Pod sample) {
    this.wishes = wishes;
    this.task = task;
    request = sample.request();
    for (Member member : gang.members()) {
      Pod pod = member.pod();
      String role = member.membership().role();
      Node node = pod.node();
      if (pod.spec().terminating() || pod.spec().hasEnded()) {
        continue;
      }
      taskSize += role.equals(task) ? 1 : 0;
      if (node != null) {
        count(role, node);
      } else if (!pod.equals(sample) && wishes.keepsTogether(task, role)) {
        waitingFriends = waitingFriends.plus(pod.request(), 1);
      }
    }
  }

  @Override
  public DoubleSupplier attachTo(Node node) {
    Present present = byNode.getOrDefault(node, new Present());
    double reading = (present.friends > 0 ? welcomeOf(present) : promiseOf(node)) - present.foes;
    return () -> reading;
  }

  @Override
  public void notePlaced(Pod pod, Node node) {
    count(task, node);
  }

  /** Less once the node has its part of the task, so that every friend gets company. */
  private double welcomeOf(Present present) {
    boolean hasItsPart =
        !wishes.keepsTogether(task, task)
            && (long) present.own * placedFriends >= (long) taskSize * present.friends;
    return hasItsPart ? 0.5 : 1;
  }

  /** For a node with no friend yet: the more of those to come that would fit too, the better. */
  private double promiseOf(Node node) {
    double sharers = wishes.keepsApart(task, task) ? taskSize : 1;
    double fitting = waitingFriends.isEmpty() ? 0 : 1;
    for (int resource = 0; resource < waitingFriends.size(); resource++) {
      if (waitingFriends.get(resource) > 0) {
        double left = Math.max(0, node.free(resource) - request.get(resource));
        fitting = Math.min(fitting, left * sharers / waitingFriends.get(resource));
      }
    }
    return fitting / 2;
  }

  private void count(String role, Node node) {
    Present present = byNode.computeIfAbsent(node, _ -> new Present());
    present.own += role.equals(task) ? 1 : 0;
    present.foes += wishes.keepsApart(task, role) ? 1 : 0;
    if (wishes.keepsTogether(task, role)) {
      present.friends++;
      placedFriends++;
    }
  }
}
