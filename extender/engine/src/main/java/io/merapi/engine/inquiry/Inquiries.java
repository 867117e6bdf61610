package io.merapi.engine.inquiry;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.planner.Planner;
import io.merapi.engine.planner.Prospects;
import io.merapi.engine.protocol.Candidate;
import io.merapi.engine.protocol.Explanation;
import io.merapi.engine.protocol.Obstacles;
import io.merapi.engine.protocol.Prospect;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.Blueprint;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.state.State;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Ask right after a decision. Each answer costs about as much as one gang's turn. */
public final class Inquiries {
  private final State state;
  private final Planner planner;
  private final Prospects prospects;
  private final ObstacleSurvey obstacles;

  public Inquiries(State state, Planner planner) {
    this.state = state;
    this.planner = planner;
    prospects = planner.prospects();
    obstacles = new ObstacleSurvey(state, planner.desk());
  }

  /**
   * Null if there is no such PodGroup.
   *
   * @param podUid the member to speak of if only extra members wait, or null for the first
   */
  public @Nullable Explanation explain(GroupRef ref, @Nullable String podUid) {
    Gang gang = state.gangs().find(ref);
    GroupSpec group = gang == null ? null : gang.spec();
    if (gang == null || group == null) {
      return null;
    }
    Reason told = planner.reasonOf(gang);
    Candidate waiting = candidateOf(gang, group);
    if (gang.shortfall().isEmpty() || gang.phase() == GroupPhase.COMPLETED) {
      return explainWhole(gang, waiting, podUid);
    }
    Explanation fresh =
        gang.waiting().isEmpty() && !waiting.pods().isEmpty()
            ? withDraft(waiting, gang, draft -> explain(draft, waiting, gang))
            : explain(gang, waiting, gang);
    // What a gang is told has what a rehearsal leaves out, such as quotas and the rate of
    // evictions.
    return new Explanation(
        waiting,
        gang.phase(),
        podsByNode(gang),
        fresh.turn(),
        told == null ? fresh.prospect() : new Prospect.Waits(told),
        planner.desk().upkeep().bookingOf(gang),
        fresh.obstacles());
  }

  /** What would become of a gang that was submitted now. */
  public Explanation explain(Candidate newcomer) {
    Prospect homeless = checkQueue(state, newcomer.group());
    return homeless != null
        ? new Explanation(newcomer, GroupPhase.PENDING, new TreeMap<>(), null, homeless, null, null)
        : withDraft(newcomer, null, draft -> explain(draft, newcomer, null));
  }

  /** The same in brief, for a gang that comes in place of one that waits, or else of none. */
  public Prospect tryOut(Candidate candidate, @Nullable GroupRef inPlaceOf, boolean mayEvict) {
    Gang original = inPlaceOf == null ? null : state.gangs().find(inPlaceOf);
    Prospect homeless = checkQueue(state, candidate.group());
    return homeless != null
        ? homeless
        : withDraft(
            candidate, original, draft -> prospects.rehearse(draft, original, mayEvict).prospect());
  }

  private Explanation explain(Gang gang, Candidate waiting, @Nullable Gang original) {
    Prospects.Rehearsal rehearsal = prospects.rehearse(gang, original, true);
    Goal goal = rehearsal.goal();
    return new Explanation(
        waiting,
        gang.phase(),
        podsByNode(gang),
        prospects.turnOf(gang, original),
        rehearsal.prospect(),
        null,
        goal != null && rehearsal.prospect() instanceof Prospect.Waits
            ? planner
                .desk()
                .reservations()
                .overlooking(original, () -> obstacles.of(goal, rehearsal.holder()))
            : null);
  }

  private Explanation explainWhole(Gang gang, Candidate waiting, @Nullable String podUid) {
    Member extra =
        gang.waiting().stream()
            .filter(member -> podUid == null || member.ref().uid().equals(podUid))
            .findFirst()
            .orElse(null);
    Reason told = planner.reasonOf(gang);
    Prospect prospect = null;
    Obstacles found = null;
    if (extra != null && told != null) {
      prospect =
          new Prospect.Waits(
              new Reason(
                  told.cause(), Objects.requireNonNullElse(extra.toldReason(), told.message())));
      if (extra.hindrance(state.now()) == null && extra.subGroup() == null) {
        found = obstacles.of(new Goal(state, gang, List.of(extra), Quorum.of(1), () -> true), null);
      }
    }
    return new Explanation(waiting, gang.phase(), podsByNode(gang), null, prospect, null, found);
  }

  /** To name a queue would bring it into the tree, and so wake every gang. */
  static Prospect.@Nullable Waits checkQueue(State state, GroupSpec group) {
    String name = group.queue();
    return state.queues().all().stream()
            .anyMatch(queue -> queue.name().equals(name) && queue.spec() != null)
        ? null
        : new Prospect.Waits(
            new Reason(Reason.Cause.SET_UP, "queue %s does not exist".formatted(name)));
  }

  /** A queue deserves no more than it asks for, so the draft asks in the original's place. */
  private <T> T withDraft(
      Candidate candidate, @Nullable Gang original, Function<Gang, T> question) {
    List<PodSpec> pods =
        IntStream.range(0, candidate.pods().size())
            .mapToObj(index ->
                candidate
                    .pods()
                    .get(index)
                    .as("draft-" + index, candidate.pods().get(index).ref().name()))
            .toList();
    Gang draft = state.gangs().draft(candidate.group(), pods);
    Tally asked = new Tally();
    draft.waiting().forEach(member -> asked.add(member.pod().request(), 1));
    Amounts more =
        original == null
            ? asked.snapshot()
            : asked.snapshot().beyond(original.books().requested().total());
    state.askMore(draft, more, 1);
    try {
      return question.apply(draft);
    } finally {
      state.askMore(draft, more, -1);
      state.gangs().discard(draft);
    }
  }

  private static Candidate candidateOf(Gang gang, GroupSpec group) {
    Blueprint blueprint = group.blueprint();
    boolean hasOnlyTemplates = gang.members().isEmpty() && blueprint != null;
    return new Candidate(
        group,
        hasOnlyTemplates
            ? Objects.requireNonNull(blueprint).pods()
            : gang.waiting().stream().map(member -> member.pod().spec()).toList());
  }

  private static SortedMap<String, Integer> podsByNode(Gang gang) {
    SortedMap<String, Integer> counts = new TreeMap<>();
    for (Member member : gang.members()) {
      Node node = member.pod().node();
      if (node != null && member.isLive()) {
        counts.merge(node.name(), 1, Integer::sum);
      }
    }
    return counts;
  }
}
