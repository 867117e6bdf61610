package io.merapi.hub.dispatch;

import io.merapi.api.batch.Job;
import io.merapi.api.hub.HubNames;
import io.merapi.api.hub.Part;
import io.merapi.api.hub.Trial;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts that a search has given members so far, and what may follow them. */
final class Layout {
  /** Which answers of a member will do. */
  enum Goal {
    START(false),
    /** Whether waiting could help at all. */
    EVER(true),
    /**
     * Where to wait. A member cannot tell whether two parts will ever fit together, so it gets one.
     */
    QUEUE(true);

    private final boolean takesLater;

    Goal(boolean takesLater) {
      this.takesLater = takesLater;
    }
  }

  private final Workload workload;
  private final Goal goal;
  private final Set<String> occupied;
  private final List<Part> placed = new ArrayList<>();
  private final Map<Part, Job> outlines = new HashMap<>();

  /** Takes the members of the parts that stay where they are. */
  Layout(Workload workload, Goal goal, Set<String> occupied) {
    this.workload = workload;
    this.goal = goal;
    this.occupied = occupied;
  }

  /** In the order of placing. */
  List<Part> placed() {
    return placed;
  }

  Set<String> domains() {
    Set<String> names = new HashSet<>(occupied);
    placed.forEach(part -> names.add(part.member()));
    return names;
  }

  /** The answer starts now if it will do, and otherwise has the reason. */
  Trial.Answer ask(Candidate member, Part part) {
    String objection = objectionTo(member, part);
    if (objection != null) {
      return Trial.Answer.never(objection);
    }
    Trial.Answer answer = member.inquirer().ask(question(member, part));
    return goal.takesLater && answer.start() == Trial.Start.LATER
        ? new Trial.Answer(Trial.Start.NOW, "", answer.charges())
        : answer;
  }

  /** Has the answer on its way. */
  void prepare(Candidate member, Part part) {
    if (objectionTo(member, part) == null) {
      var _ = member.inquirer().put(question(member, part));
    }
  }

  private @Nullable String objectionTo(Candidate member, Part part) {
    Set<String> domains = domains();
    if (!workload.templateOf(part).allows(member.name())) {
      return "it is not among the "
          + (workload.key().kind() == Key.Kind.JOB ? HubNames.CLUSTERS : "clusterNames");
    } else if (member.objection() != null) {
      return member.objection();
    } else if (!domains.contains(member.name()) && domains.size() >= workload.maxDomains()) {
      return "maxDomains allows no further cluster";
    }
    return goal == Goal.QUEUE
            && (domains.contains(member.name()) || member.inquirer().hasOneQueued())
        ? "another job waits in it"
        : null;
  }

  private List<Job> question(Candidate member, Part part) {
    Stream<Part> beside = placed.stream().filter(other -> other.member().equals(member.name()));
    return Stream.concat(beside, Stream.of(part))
        .map(each -> outlines.computeIfAbsent(each, workload::outlineOf))
        .toList();
  }
}
