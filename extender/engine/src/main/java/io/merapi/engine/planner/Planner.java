package io.merapi.engine.planner;

import io.merapi.engine.barrier.Plans;
import io.merapi.engine.cluster.Changes;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.defragmentation.Defragmenter;
import io.merapi.engine.eviction.Budgets;
import io.merapi.engine.eviction.Casualties;
import io.merapi.engine.eviction.Departures;
import io.merapi.engine.eviction.Drains;
import io.merapi.engine.eviction.Evictions;
import io.merapi.engine.eviction.Protections;
import io.merapi.engine.eviction.Residents;
import io.merapi.engine.eviction.Rights;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.growth.Growth;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.reservation.Desk;
import io.merapi.engine.reservation.Reservations;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.Successors;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import io.merapi.engine.time.Timers;
import io.merapi.engine.time.Timing;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives turns to the gangs that are awake, until none is. */
public final class Planner {
  private final State state;
  private final Plans plans;
  private final Agenda agenda;
  private final Timing timing;
  private final Consumer<Decision> outbox;
  private final Desk desk;
  private final Evictions evictions;
  private final Tickets tickets;
  private final Backlog backlog;
  private final Contest contest;
  private final Defragmenter defragmenter;
  private final Repairs repairs;
  private final Casualties casualties;
  private final Drains drains;
  private final Reviews reviews;
  private final Allocator allocator;
  private final Timers.Timer refresh;
  private final Surveys surveys;
  private final Growth growth;
  private final Prospects prospects;
  private final Map<Gang, Report> reports = new HashMap<>();

  public Planner(
      State state,
      EmptyCluster empty,
      Plans plans,
      Agenda agenda,
      Budgets budgets,
      Departures departures,
      Successors successors,
      Timing timing,
      Consumer<Decision> outbox) {
    this.state = state;
    this.plans = plans;
    this.agenda = agenda;
    this.timing = timing;
    this.outbox = outbox;
    Residents residents = new Residents();
    Protections protections = new Protections(budgets, departures);
    Rights rights = new Rights(state, residents, protections);
    Reservations reservations = new Reservations(state);
    Admission admission = new Admission(state);
    Newcomers newcomers = new Newcomers(state, agenda);
    Previews previews = new Previews(state, admission, empty, agenda::wake);
    evictions = new Evictions(state, rights, residents, protections, departures, plans, outbox);
    tickets = new Tickets(state, reservations);
    desk = Desk.open(state, reservations, tickets, rights, departures, evictions);
    backlog = new Backlog(state, agenda::wake);
    defragmenter = new Defragmenter(state, evictions, desk.relocations(), successors);
    contest = new Contest(state, rights, desk, defragmenter);
    repairs = new Repairs(state, evictions, reservations);
    casualties = new Casualties(state, evictions);
    drains = new Drains(state, evictions, protections);
    reviews = new Reviews(state, admission, previews, backlog, newcomers, residents, repairs);
    allocator =
        new Allocator(
            state,
            admission,
            new Entrance(state, admission, previews, newcomers, backlog, tickets, contest),
            desk,
            contest);
    growth = new Growth(state, gang -> reservations.of(gang) != null, timing, outbox);
    prospects = new Prospects(state, admission, tickets, backlog, rights, evictions, desk);
    surveys = new Surveys(state.cluster().nodes());
    refresh =
        state
            .timers()
            .create(() -> agenda.planRefreshes(gang -> reportOf(gang).bookRefresh(state.now())));
  }

  public Desk desk() {
    return desk;
  }

  public Prospects prospects() {
    return prospects;
  }

  /** Returns whether anything had changed. */
  public boolean plan() {
    contest.beginRound();
    casualties.review();
    drains.review();
    boolean changed = false;
    var _ = desk.relocations().review();
    do {
      changed |= giveTurns();
    } while (evictions.cancelUnwanted(desk.reservations()::isClaimedFor)
        || desk.relocations().review()
        || defragmenter.review(changed));
    evictions.sendOrders();
    growth.review();
    return changed;
  }

  private boolean giveTurns() {
    Turns turns = new Turns(tickets);
    News news = new News();
    boolean changed = gather(turns, news);
    for (Ticket turn = turns.next(); turn != null; turn = turns.next()) {
      if (!agenda.maySleepOn(turn.gang(), news)) {
        Ticket later = tickets.toFillGaps(turn);
        if (later != null) {
          turns.add(later);
          continue;
        }
        agenda.unpark(turn.gang());
        takeTurn(turn, turns);
        news.add(state.cluster().peekAtChanges());
      }
      // Those who could use a reservation that has just ended must not be passed by later ones.
      if (turns.isEmpty() || desk.reservations().hasChanged()) {
        changed |= gather(turns, news);
      } else {
        lineUp(turns, reviewAwake());
      }
    }
    return changed;
  }

  /** The kind of reason that the gang's minimum has been given for waiting, or null. */
  public Reason.@Nullable Cause causeOfWait(Gang gang) {
    Report report = reports.get(gang);
    return report == null ? null : report.causeOfWait();
  }

  /** The last reason that it or its extra members were given, or null. */
  public @Nullable Reason reasonOf(Gang gang) {
    Report report = reports.get(gang);
    return report == null ? null : report.reason();
  }

  /**
   * Lines up every gang that has changed or could be helped. Returns whether the cluster had
   * changed.
   */
  private boolean gather(Turns turns, News news) {
    Set<Gang> awake = reviewAwake();
    boolean changed = false;
    while (true) {
      Changes changes = state.cluster().takeChanges();
      boolean isNews = agenda.takeStir() || changes != null;
      if (isNews) {
        state.shares().reconsider();
        desk.reservations().review();
      }
      if (changes != null && !changes.changedNodes().isEmpty()) {
        // Pods that no longer fit any node must stop counting toward their queues' shares.
        agenda.parkedGangs().forEach(this::review);
      }
      if (!desk.reservations().takeChange() && !isNews) {
        break;
      }
      changed |= isNews;
      contest.noteChange();
      desk.backfill().forgetFailures();
      turns.weighAllAgain();
      Changes latest = Objects.requireNonNullElseGet(changes, Changes::new);
      news.add(latest);
      awake.addAll(agenda.helpedBy(latest));
      if (isNews && agenda.hasGangsWaitingForRoom() && !refresh.isSet()) {
        refresh.setFor(state.now() + timing.refresh());
      }
      awake.addAll(reviewAwake());
    }
    lineUp(turns, awake);
    return changed;
  }

  private Set<Gang> reviewAwake() {
    Set<Gang> all = new LinkedHashSet<>();
    for (List<Gang> awake = agenda.takeAwake(); !awake.isEmpty(); awake = agenda.takeAwake()) {
      awake.forEach(this::review);
      all.addAll(awake);
    }
    return all;
  }

  private void lineUp(Turns turns, Set<Gang> gangs) {
    for (Gang gang : gangs) {
      Ticket.Stage stage = tickets.stageOf(gang);
      boolean repairsFirst =
          repairs.hasBrokenSubGroup(gang) && stage.compareTo(Ticket.Stage.SUBGROUP_REPAIR) > 0;
      turns.add(gang, repairsFirst ? Ticket.Stage.SUBGROUP_REPAIR : stage);
    }
  }

  private void review(Gang gang) {
    if (reviews.review(gang)) {
      agenda.stir();
    }
  }

  private void takeTurn(Ticket turn, Turns turns) {
    Gang gang = turn.gang();
    if (state.gangs().forgetIfEmpty(gang)) {
      reports.remove(gang);
      growth.note(gang, null);
      evictions.forget(gang);
      desk.reservations().forgetLapse(gang);
      return;
    }
    Alarm alarm = new Alarm(state.now());
    GroupPhase phase = gang.phase();
    switch (allocator.takeTurn(turn, alarm)) {
      case Allocator.Result.Planned(List<Pod> pods, boolean isMinimum) ->
          open(gang, pods, isMinimum);
      case Allocator.Result.WouldBorrow() -> turns.add(gang, Ticket.Stage.BORROWING);
      case Allocator.Result.Unrepaired() -> turns.add(gang, tickets.stageOf(gang));
      case Allocator.Result.Waiting(Wait why) ->
          park(gang, repairs.releaseIfDue(gang, why, alarm), alarm);
      case Allocator.Result.Idle() -> {
        growth.note(gang, null);
        reportOf(gang).update(null, null, state.now());
      }
    }
    desk.reservations().forgetLapse(gang);
    if (gang.phase() != phase) {
      review(gang);
    }
  }

  private void open(Gang gang, List<Pod> pods, boolean isMinimum) {
    plans.open(
        pods.stream().map(pod -> Objects.requireNonNull(state.gangs().memberOf(pod))).toList(),
        isMinimum);
    if (isMinimum && !gang.hasStarted()) {
      gang.makePromise();
      backlog.noteStart(gang);
    }
    Optional.ofNullable(desk.reservations().of(gang)).ifPresent(desk.reservations()::review);
    evictions.forget(gang);
    agenda.wake(gang);
  }

  private void park(Gang gang, Wait why, Alarm alarm) {
    growth.note(gang, why.cause());
    gang.waiting().forEach(member -> alarm.ringBy(member.setbacks().retryAt()));
    alarm.ringBy(gang.shortfall().isEmpty() ? Long.MAX_VALUE : tickets.deadlineOf(gang));
    reportOf(gang).update(why, desk.upkeep().bookingOf(gang), state.now()).ifPresent(alarm::ringBy);
    agenda.park(gang, why, alarm.moment());
  }

  private Report reportOf(Gang gang) {
    return reports.computeIfAbsent(gang, _ -> new Report(gang, timing, surveys, outbox));
  }
}
