package io.merapi.hub.dispatch;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.batch.Job;
import io.merapi.api.hub.Dispatch;
import io.merapi.api.hub.Part;
import io.merapi.api.hub.Room;
import io.merapi.api.training.HyperJob;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Facilities;
import io.merapi.controllers.base.Lanes;
import io.merapi.controllers.job.JobCommands;
import io.merapi.hub.data.DataSources;
import io.merapi.hub.line.Line;
import io.merapi.hub.member.Members;
import io.merapi.hub.workload.HyperJobReading;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Workload;
import io.merapi.kube.Watch;
import io.merapi.kube.WorkQueue;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the parts of dispatching together, and tells each of what concerns it. */
public final class Dispatcher implements Controller, Line.Listener, Members.Listener {
  private static final int WORKERS = 256;

  /** So that one slow member leaves workers for the others. */
  private static final int WORKERS_FOR_A_MEMBER = 16;

  /** A gang's pods change together, and one write of the status can tell of them all. */
  private static final Duration GATHERING = Duration.ofMillis(100);

  private final Line line;
  private final Units units;
  private final Reasons reasons;
  private final Turns turns;
  private final Surveys surveys;
  private final Strays strays;
  private final Reconciler reconciler;
  private final Controller commandFeed;
  private final WorkQueue<Key> work = new WorkQueue<>("dispatches", this::reconcileInTurn);
  private final Lanes<Key> lanes = new Lanes<>(WORKERS_FOR_A_MEMBER, work::add);

  /** Make it before the watches start. */
  public Dispatcher(
      Facilities facilities, Line line, Members members, DataSources data, Limits limits) {
    this.line = line;
    JobCommands commands = new JobCommands(facilities, job -> work.add(Key.of(job)));
    commandFeed = commands.follow();
    units = new Units(members, data, line, commands::next, facilities.clock());
    reasons = new Reasons(line, members, data);
    turns = new Turns(units, line, limits, facilities.clock(), work::add);
    surveys = new Surveys(units, line, turns, facilities.clock(), work::add);
    strays = new Strays(facilities.client(), members, units);
    reconciler =
        new Reconciler(
            facilities,
            units,
            reasons,
            members.settings().hubId(),
            limits,
            commands::next,
            work::addAfter);
    String schedulerName = members.settings().schedulerName();
    follow(facilities.watches().of(Job.class), job -> Workload.of((Job) job, schedulerName));
    follow(
        facilities.watches().of(HyperJob.class),
        job -> new HyperJobReading((HyperJob) job, schedulerName, false).workload());
    facilities.watches().of(Dispatch.class).listen(this::dispatchHasChanged);
    data.listen(key -> {
      units.change(key, unit -> unit.bar = Unit.Bar.NONE);
      work.add(key);
    });
  }

  @Override
  public void start() {
    List.of(commandFeed, turns, surveys, strays).forEach(Controller::start);
    work.start(WORKERS);
  }

  @Override
  public void close() {
    List.of(commandFeed, turns, surveys, strays).forEach(Controller::close);
    work.close();
  }

  /** Works out every entry again, and has the engine hear of them at once. */
  public void refresh() {
    units.readmit(List.copyOf(units.all()));
  }

  /** It asks the members afresh. Empty if there is no such workload. */
  public Optional<Account> explain(Key key) {
    return new Accountant(units, line, reasons).of(key);
  }

  @Override
  public void turnHasCome(Key key) {
    turns.add(key);
  }

  @Override
  public void reasonHasChanged(Key key) {
    surveys.add(key);
    work.addAfter(key, GATHERING);
  }

  @Override
  public void contactHasChanged() {
    refresh();
    units.all().forEach(work::add);
  }

  @Override
  public void sizeHasChanged(boolean inKinds) {
    surveys.noteNews();
    line.together(() ->
        List.copyOf(units.all()).stream()
            .filter(key ->
                inKinds
                    || units
                        .read(key, unit -> unit.workload)
                        .filter(Workload::isElastic)
                        .isPresent())
            .forEach(units::refresh));
  }

  @Override
  public void totalsAre(Room totals) {
    line.setRoom(totals);
  }

  @Override
  public void thereIsNews() {
    surveys.noteNews();
  }

  @Override
  public void copyHasChanged(String member, HasMetadata copyOrGroup) {
    String namespace = copyOrGroup.getMetadata().getNamespace();
    Token.on(copyOrGroup)
        .flatMap(token -> Key.parse(namespace, token.dispatch()))
        .ifPresent(key -> work.addAfter(key, GATHERING));
    if (copyOrGroup instanceof Job) {
      strays.add(member, namespace, copyOrGroup.getMetadata().getName());
    }
  }

  private <T extends HasMetadata> void follow(
      Watch<T> watch, Function<HasMetadata, Workload> reader) {
    watch.listen((before, after) -> {
      T object = Objects.requireNonNullElse(after, before);
      units.change(
          Key.of(object),
          unit -> {
            if (after == null) {
              unit.seeGone(object);
            } else {
              unit.see(object, reader);
            }
          });
      work.add(Key.of(object));
    });
  }

  private void dispatchHasChanged(@Nullable Dispatch before, @Nullable Dispatch after) {
    Dispatch dispatch = Objects.requireNonNullElse(after, before);
    String namespace = dispatch.getMetadata().getNamespace();
    Key.parse(namespace, dispatch.getMetadata().getName())
        .ifPresent(key -> {
          units.change(
              key,
              unit -> {
                if (after == null) {
                  unit.seeGone(dispatch);
                } else {
                  unit.see(after);
                }
              });
          work.addAfter(key, GATHERING);
        });
    Stream.ofNullable(before)
        .flatMap(old -> old.getSpec().parts().stream())
        .forEach(part -> strays.add(part.member(), namespace, part.name()));
  }

  private void reconcileInTurn(Key key) {
    List<String> lane =
        units
            .read(key, unit -> unit.parts().stream().map(Part::member).distinct().sorted().toList())
            .orElse(List.of());
    lanes.run(lane, key, () -> reconciler.reconcile(key));
  }
}
