package io.merapi.engine.gang;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Tenant;
import io.merapi.engine.queue.Books;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.queue.Queues;
import io.merapi.engine.resource.Account;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.share.Namespace;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.Loan;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.SubGroup;
import io.merapi.engine.spec.SubGroupRule;
import io.merapi.engine.spec.TopologyWish;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A PodGroup and its pods. It exists as soon as either does. */
public final class Gang implements Tenant {
  private final GroupRef ref;
  private final Set<Member> members = new LinkedHashSet<>();
  private final NavigableSet<Member> waiting = new TreeSet<>(Member.START_ORDER);
  private final Headcount secured = new Headcount();
  private final Headcount securedOrPlanned = new Headcount();
  private final SubGroups subGroups = new SubGroups(secured, securedOrPlanned);
  private final Map<PodSpec.Phase, Integer> boundByPhase = new EnumMap<>(PodSpec.Phase.class);
  private final Namespace namespace;
  private final Queues queues;
  private final Books books = new Books();
  private final Promise promise = new Promise(books.promised());
  private final Tally held = new Tally();
  private final Tally evicted = new Tally();
  private final Tally awaited = new Tally();
  private @Nullable GroupSpec spec;
  private @Nullable Queue queue;
  private Quorum minimum = Quorum.ONE;
  private GroupPhase phase = GroupPhase.PENDING;
  private Amounts askedBeyondRequests = Amounts.NONE;
  private int live;
  private boolean isHeld;
  private int placed;
  private int doomed;
  private long lastStartedAt = Long.MIN_VALUE;
  private Set<Node> claimedNodes = Set.of();
  private long membersChangedAt;

  Gang(GroupRef ref, Namespace namespace, Queues queues) {
    this.ref = ref;
    this.namespace = namespace;
    this.queues = queues;
  }

  public Namespace namespace() {
    return namespace;
  }

  public Books books() {
    return books;
  }

  public int priority() {
    return spec == null ? 0 : spec.priority();
  }

  public GroupTerms terms() {
    return spec == null ? GroupTerms.DEFAULT : spec.terms();
  }

  /** As messages name it. */
  public String title() {
    return "PodGroup %s/%s".formatted(ref.namespace(), ref.name());
  }

  public GroupRef ref() {
    return ref;
  }

  /** Null while the PodGroup does not exist. */
  public @Nullable GroupSpec spec() {
    return spec;
  }

  /**
   * Null until the PodGroup has been seen. If that is deleted, its pods stay charged to the queue.
   */
  public @Nullable Queue queue() {
    return queue;
  }

  public @Nullable TopologyWish topology() {
    return spec == null ? null : spec.topology();
  }

  public List<SubGroupRule> subGroupRules() {
    return spec == null ? List.of() : spec.subGroups();
  }

  public SubGroups subGroups() {
    return subGroups;
  }

  /** The subgroup that such a member is in, or null. */
  public @Nullable SubGroup subGroupOf(PodSpec pod) {
    return subGroupRules().stream()
        .map(rule -> rule.apply(pod.labels()))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** Its own topology wish and those of its subgroups. */
  public List<TopologyWish> topologyWishes() {
    return Stream.concat(
            Stream.ofNullable(topology()), subGroupRules().stream().map(SubGroupRule::topology))
        .filter(Objects::nonNull)
        .toList();
  }

  /** Whether any topology wish covers this member. */
  public boolean wantsCloseness(Pod pod) {
    SubGroup subGroup = subGroupOf(pod.spec());
    return topology() != null || (subGroup != null && subGroup.topology() != null);
  }

  public Quorum minimum() {
    return minimum;
  }

  public GroupPhase phase() {
    return phase;
  }

  public void setPhase(GroupPhase next) {
    phase = next;
  }

  public Collection<Member> members() {
    return Collections.unmodifiableSet(members);
  }

  /** The members with no node and no plan, in the order in which they should start. */
  public Collection<Member> waiting() {
    return Collections.unmodifiableSet(waiting);
  }

  /** How many members are bound and in this phase, terminating ones included. */
  public int bound(PodSpec.Phase podPhase) {
    return boundByPhase.getOrDefault(podPhase, 0);
  }

  /** What the minimum still lacks, counting planned members as present. */
  public Quorum shortfall() {
    return minimum.isMetBy(securedOrPlanned) ? Quorum.of(0) : minimum.less(securedOrPlanned);
  }

  /** Whether some of the pods that its minimum needs do not exist. */
  public boolean lacksPods() {
    return !shortfall().less(Headcount.of(subGroups.completableAmong(waiting))).isEmpty();
  }

  /** Whether a Job controls it, and so makes the pods that it lacks. */
  public boolean isOfAJob() {
    return spec != null && spec.blueprint() != null;
  }

  /** Whether the minimum is met whatever becomes of the plans. */
  public boolean isWhole() {
    return meets(minimum);
  }

  /** Whether its members would be enough for another minimum. */
  public boolean meets(Quorum quorum) {
    return quorum.isMetBy(secured);
  }

  /** Whether it would still be whole without these live members, and no subgroup left in part. */
  public boolean isWholeWithout(Collection<Member> lost) {
    return isWholeAfter(lost.stream().filter(Member::isSecured).toList(), -1)
        && subGroups.areSoundWithout(lost);
  }

  /** Whether it would be whole once these planned members were bound. */
  public boolean isWholeWith(List<Member> planned) {
    return isWholeAfter(planned, 1);
  }

  private boolean isWholeAfter(List<Member> changing, int sign) {
    changing.forEach(member -> secured.add(member, sign));
    boolean whole = isWhole();
    changing.forEach(member -> secured.add(member, -sign));
    return whole;
  }

  public boolean hasStarted() {
    return secured.total() > 0;
  }

  /** Whether its minimum is at the barrier, and kept from being bound. */
  public boolean isHeld() {
    return isHeld;
  }

  public void setHeld(boolean held) {
    isHeld = held;
  }

  public boolean hasPlans() {
    return securedOrPlanned.total() > secured.total();
  }

  /** How many members hold room that they are not about to give up. */
  public int live() {
    return live;
  }

  /** Whether the eviction of some member has been ordered, and may yet be refused. */
  public boolean hasDoomedMembers() {
    return doomed > 0;
  }

  /** Whether it holds room but lacks members, which is the worst state to leave a gang in. */
  public boolean isBroken() {
    return live > 0 && !minimum.isMetBy(securedOrPlanned);
  }

  @Override
  public boolean isBeingRepaired() {
    return meets(Quorum.of(1)) && !isWhole();
  }

  @Override
  public boolean hasAClaimOn(Node node) {
    return claimedNodes.contains(node);
  }

  public void setClaimedNodes(Set<Node> nodes) {
    claimedNodes = nodes;
  }

  @Override
  public boolean isPreemptable() {
    return terms().preemptable();
  }

  /** Null if none of its pods has been seen to start. */
  public @Nullable Long lastStartedAt() {
    return lastStartedAt == Long.MIN_VALUE ? null : lastStartedAt;
  }

  public long membersChangedAt() {
    return membersChangedAt;
  }

  /** What it holds beyond its minResources. */
  public Amounts heldBeyondMinResources() {
    Tally declared = new Tally();
    declared.add(promise.declared(), 1);
    return held.snapshot().beyond(declared);
  }

  /** Whether it has started with less than its minResources, and has yet to be given the rest. */
  public boolean isPromisedMore() {
    return !books.promised().total().snapshot().isEmpty();
  }

  /** Whether these amounts are part of that rest. */
  public boolean isPromised(Amounts amounts) {
    Amounts declared = promise.declared();
    return isPromisedMore()
        && IntStream.range(0, declared.size())
            .allMatch(resource ->
                declared.get(resource) == 0
                    || amounts.get(resource) <= books.promised().total().get(resource));
  }

  /**
   * Whether a pod of another gang still owes it a loan of this kind. Starting anywhere settles it.
   */
  public boolean isOwed(Member borrower, boolean timed) {
    Long borrowedAt = borrower.pod().spec().times().startedAt();
    return spec != null
        && borrower.loans().contains(new Loan(spec.uid(), timed))
        && (borrowedAt == null || lastStartedAt < borrowedAt);
  }

  /** What of its minResources its pods do not hold. */
  public Amounts unmetMinResources() {
    return promise.declared().beyond(allocated().total());
  }

  /** What of its minResources no pod of its holds or waits for. */
  public Amounts unaskedMinResources() {
    return unmetMinResources().beyond(awaited);
  }

  /**
   * Sets what it counts as asking of its queue, beside what it holds. Returns whether that changed.
   *
   * @param queued what its waiting pods ask for, or null if it cannot start as things stand
   */
  public boolean renewRequest(@Nullable Amounts queued) {
    books.queued().set(Objects.requireNonNullElse(queued, Amounts.NONE));
    Amounts declared = hasStarted() ? Amounts.NONE : promise.declared().beyond(held);
    // Members that are being evicted will ask again, and their going must not enlarge the winner's
    // share.
    return books
        .requested()
        .set(
            held.snapshot()
                .plus(evicted.snapshot(), 1)
                .plus(askedBeyondRequests, 1)
                .plus(queued == null ? Amounts.NONE : queued.atLeast(declared), 1));
  }

  /**
   * Counts as asking for so much more than its pods request, as the cards that evictions clear for
   * it are larger than the smallest. With a negative sign, no longer.
   */
  public void askMore(Amounts amounts, int sign) {
    askedBeyondRequests = askedBeyondRequests.plus(amounts, sign);
    books.requested().add(amounts, sign);
  }

  /**
   * Counts amounts toward its queue's and its namespace's shares, or with a negative sign no
   * longer.
   */
  public void stand(Amounts amounts, int sign) {
    books.standing().add(amounts, sign);
    namespace.standing().add(amounts, sign);
  }

  /**
   * What its domain must have free. The first members anchor it, so later ones must fit there too.
   */
  public Amounts neededInOneDomain() {
    return live > 0 || hasStarted() ? Amounts.NONE : promise.declared();
  }

  /** Starts keeping back the rest of its minResources. */
  public void makePromise() {
    promise.make();
  }

  /** Brings what is kept back for it up to date. Returns whether that changed. */
  public boolean renewPromise() {
    // A Job's pods speak for themselves once they exist, and its hint says that they will not.
    boolean isWanted =
        spec == null || !isOfAJob() || (spec.hint() == null && !unaskedMinResources().isEmpty());
    return promise.renew(
        isWanted && live > 0 && shortfall().isEmpty(), !hasPlans(), allocated().total());
  }

  private Account allocated() {
    return books.allocated();
  }

  @Override
  public void charge(Amounts request, int sign, Node node) {
    books.allocated().add(request, sign, node.group());
    placed += sign;
    promise.suspend(placed == 0);
  }

  @Override
  public @Nullable String objection(Node node) {
    return queue == null ? null : queue.nodeGroups().objection(node);
  }

  @Override
  public @Nullable String overrun(Amounts request, Node node) {
    return queue == null ? null : queue.nodeGroups().overrun(request, node);
  }

  @Override
  public @Nullable String overrun(Amounts amounts) {
    return queue == null ? null : queues.describeOverrunOnCards(queue, amounts);
  }

  @Override
  public boolean hasNodeGroupLimits() {
    return queue != null && queue.nodeGroups().hasLimits();
  }

  void describe(
      @Nullable GroupSpec newSpec,
      @Nullable Queue newQueue,
      Quorum newMinimum,
      Amounts minResources) {
    List<SubGroupRule> oldRules = subGroupRules();
    spec = newSpec;
    if (!oldRules.equals(subGroupRules())) {
      for (Member member : List.copyOf(members)) {
        remove(member);
        member.findSubGroup();
        add(member);
      }
    }
    queue = newQueue;
    minimum = newMinimum;
    books.moveUnder(newQueue == null ? null : newQueue.own());
    promise.declare(minResources);
  }

  void noteMembersChanged(long now) {
    membersChangedAt = now;
  }

  void add(Member member) {
    members.add(member);
    subGroups.add(member);
    if (member.isWaiting()) {
      waiting.add(member);
    }
    count(member, 1);
  }

  void remove(Member member) {
    members.remove(member);
    subGroups.remove(member);
    waiting.remove(member);
    count(member, -1);
  }

  private void count(Member member, int sign) {
    PodSpec pod = member.pod().spec();

    if (member.isSecured()) {
      secured.add(member, sign);
    }
    if (member.isSecured() || member.isLive()) {
      securedOrPlanned.add(member, sign);
    }
    if (member.isLive()) {
      live += sign;
      held.add(member.pod().request(), sign);
      stand(member.pod().request(), sign);
    }
    if (member.isDoomed()) {
      doomed += sign;
      evicted.add(member.pod().request(), sign);
    }
    lastStartedAt =
        Math.max(
            lastStartedAt, Objects.requireNonNullElse(pod.times().startedAt(), Long.MIN_VALUE));
    if (member.isWaiting()) {
      awaited.add(member.pod().request(), sign);
    }
    if (pod.holdsRoom()) {
      books.bound().add(member.pod().request(), sign);
      namespace.bound().add(member.pod().request(), sign);
    }
    if (pod.node() != null || pod.hasEnded()) {
      boundByPhase.merge(pod.phase(), sign, Integer::sum);
    }
    if (pod.hasEnded()) {
      promise.countEnded(member.pod().request(), sign);
    }
  }
}
