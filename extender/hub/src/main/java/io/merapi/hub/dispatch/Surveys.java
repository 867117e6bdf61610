package io.merapi.hub.dispatch;

import io.merapi.api.hub.Part;
import io.merapi.controllers.base.Controller;
import io.merapi.engine.protocol.Reason;
import io.merapi.hub.line.Line;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Workload;
import io.merapi.kube.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the members about workloads that have no turn: to say what each lacks, to keep the hopeless
 * from holding up the line, and to let the refused back in.
 */
final class Surveys implements Controller {
  private static final Logger LOG = LoggerFactory.getLogger(Surveys.class);

  /** For what a member's totals do not show, such as a new namespace or label. */
  private static final Duration PERIOD = Duration.ofSeconds(10);

  private static final long LEAST_REST_MILLIS = 500;
  private static final int REST_FOR_EACH_OF_WORK = 4;

  private final Units units;
  private final Line line;
  private final Turns turns;
  private final InstantSource clock;
  private final Consumer<Key> wake;
  private final WorkQueue<Key> work = new WorkQueue<>("surveys", this::explainWait);
  private final Semaphore newsForTheFull = new Semaphore(0);
  private final Semaphore newsForTheRest = new Semaphore(0);
  private final ExecutorService rounds = Executors.newVirtualThreadPerTaskExecutor();

  Surveys(Units units, Line line, Turns turns, InstantSource clock, Consumer<Key> wake) {
    this.units = units;
    this.line = line;
    this.turns = turns;
    this.clock = clock;
    this.wake = wake;
  }

  /** Call with the unit's lock. */
  static void note(Unit unit, Outcome outcome, Instant now) {
    unit.askedAt = now;
    unit.refusal = outcome instanceof Outcome.Refused refused ? refused : null;
    unit.refusedSince =
        unit.refusal == null
            ? unit.refusedSince
            : Objects.requireNonNullElse(unit.refusedSince, now);
  }

  @Override
  public void start() {
    work.start(1);
    rounds.execute(() -> repeat(newsForTheFull, this::readmitTheFull));
    rounds.execute(() -> repeat(newsForTheRest, this::reviewTheRest));
  }

  @Override
  public void close() {
    work.close();
    rounds.shutdownNow();
  }

  /** For one that the line keeps waiting. */
  void add(Key key) {
    work.add(key);
  }

  void noteNews() {
    newsForTheFull.release();
    newsForTheRest.release();
  }

  private void repeat(Semaphore news, Runnable round) {
    try {
      while (true) {
        var _ = news.tryAcquire(PERIOD.toMillis(), TimeUnit.MILLISECONDS);
        news.drainPermits();
        long start = clock.millis();
        try {
          round.run();
        } catch (RuntimeException failure) {
          LOG.error("The workloads that no member takes cannot be reviewed", failure);
        }
        Thread.sleep(Math.max(LEAST_REST_MILLIS, REST_FOR_EACH_OF_WORK * (clock.millis() - start)));
      }
    } catch (InterruptedException _) {
      // Closed.
    }
  }

  private void readmitTheFull() {
    if (turns.areWaiting()) {
      // Those at the back would never be reached.
      newsForTheFull.release();
    } else {
      units.readmit(units.barredAs(Unit.Bar.FULL));
    }
  }

  private void reviewTheRest() {
    units.readmit(units.barredAs(Unit.Bar.HOPELESS).stream().filter(this::survey).toList());
    List.copyOf(units.queued()).forEach(this::lookElsewhere);
  }

  /** What members lack is kept fresh only while it is what the workload waits for. */
  private void explainWait(Key key) {
    Reason.Cause cause = line.reasonOf(key).map(Reason::cause).orElse(Reason.Cause.SET_UP);
    Instant last = units.read(key, unit -> unit.askedAt).orElse(null);
    if (cause == Reason.Cause.SET_UP || (last != null && cause != Reason.Cause.NO_ROOM)) {
      return;
    }
    if (last != null && last.plus(PERIOD).isAfter(clock.instant())) {
      work.addAfter(key, PERIOD);
    } else {
      var _ = survey(key);
    }
  }

  /** Returns whether there is hope for it. */
  private boolean survey(Key key) {
    Inquiry inquiry = units.read(key, unit -> Inquiry.of(unit, units)).orElse(null);
    if (inquiry == null) {
      return false;
    }
    Outcome outcome = inquiry.search(Layout.Goal.START);
    boolean isHopeless = outcome instanceof Outcome.Refused && inquiry.isHopeless();
    units.change(
        key,
        unit -> {
          if (inquiry.wish().equals(unit.wish) && unit.grant == null) {
            note(unit, outcome, clock.instant());
            unit.bar = isHopeless ? Unit.Bar.HOPELESS : unit.bar;
          }
        });
    wake.accept(key);
    return !isHopeless;
  }

  /** One that waits in members is taken back as soon as others could start it. */
  private void lookElsewhere(Key key) {
    record Waiter(Inquiry inquiry, int attempt) {}
    units
        .read(
            key,
            unit -> {
              Workload workload = unit.owner();
              if (workload == null
                  || unit.dispatch == null
                  || !(Wish.first(workload) instanceof Wish.Place wish)) {
                return null;
              }
              Set<String> own =
                  unit.storedParts().stream().map(Part::member).collect(Collectors.toSet());
              List<Candidate> others =
                  units.candidatesFor(unit).stream()
                      .filter(member -> !own.contains(member.name()))
                      .toList();
              return new Waiter(
                  new Inquiry(workload, wish, units.tariffOf(unit), others),
                  unit.dispatch.getSpec().attempts());
            })
        .filter(waiter -> waiter.inquiry().search(Layout.Goal.START) instanceof Outcome.Placed)
        .ifPresent(waiter -> {
          units.change(
              key, unit -> unit.recalls.put(waiter.attempt(), "another member can start it now"));
          wake.accept(key);
        });
  }
}
