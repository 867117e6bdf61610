package io.merapi.hub.dispatch;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobAction;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.bus.Command;
import io.merapi.api.hub.Dispatch;
import io.merapi.api.hub.HubNames;
import io.merapi.api.hub.Part;
import io.merapi.controllers.base.Times;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.data.DataSources;
import io.merapi.hub.data.Locality;
import io.merapi.hub.line.Entry;
import io.merapi.hub.line.Line;
import io.merapi.hub.member.Contact;
import io.merapi.hub.member.Inquirer;
import io.merapi.hub.member.Member;
import io.merapi.hub.member.Members;
import io.merapi.hub.workload.Charges;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Workload;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All the units. After each change to one, the line and the members' inquirers hear of it. */
final class Units {
  /** A claim that is applied along with its workload may come a moment after it. */
  static final Duration TIME_FOR_CLAIMS = Duration.ofSeconds(1);

  private final Members members;
  private final DataSources data;
  private final Line line;
  private final Function<Job, Optional<Command>> commands;
  private final InstantSource clock;
  private final Map<Key, Unit> byKey = new ConcurrentHashMap<>();
  private final Set<Key> barred = ConcurrentHashMap.newKeySet();
  private final Set<Key> queued = ConcurrentHashMap.newKeySet();

  Units(
      Members members,
      DataSources data,
      Line line,
      Function<Job, Optional<Command>> commands,
      InstantSource clock) {
    this.members = members;
    this.data = data;
    this.line = line;
    this.commands = commands;
    this.clock = clock;
  }

  /** A Job that this cluster's own controller has taken up must not run a second time elsewhere. */
  static boolean isLocal(Unit unit) {
    return unit.dispatch == null
        && unit.workload != null
        && unit.workload.object() instanceof Job job
        && job.getStatus().state().phase() != null
        && !job.getStatus().controlledResources().containsKey(HubNames.DISPATCH);
  }

  Set<Key> all() {
    return byKey.keySet();
  }

  List<Key> barredAs(Unit.Bar bar) {
    return barred.stream().filter(key -> read(key, unit -> unit.bar).orElse(null) == bar).toList();
  }

  /**
   * All at once and with those who have turns, so that the engine and not chance says who is first.
   */
  void readmit(Collection<Key> keys) {
    if (!keys.isEmpty()) {
      line.together(() -> {
        keys.forEach(key -> change(key, unit -> unit.bar = Unit.Bar.NONE));
        line.reopen();
      });
    }
  }

  /** Those with parts that wait in members. */
  Set<Key> queued() {
    return queued;
  }

  <T> Optional<T> read(Key key, Function<Unit, @Nullable T> reading) {
    Unit unit = byKey.get(key);
    if (unit == null) {
      return Optional.empty();
    }
    synchronized (unit) {
      return Optional.ofNullable(reading.apply(unit));
    }
  }

  void refresh(Key key) {
    change(key, _ -> {});
  }

  void change(Key key, Consumer<Unit> change) {
    while (true) {
      Unit unit = byKey.computeIfAbsent(key, _ -> new Unit(key, clock.instant()));
      synchronized (unit) {
        if (!unit.isForgotten) {
          change.accept(unit);
          publish(unit);
          return;
        }
      }
    }
  }

  /** Call with the unit's lock. */
  Tariff tariffOf(Unit unit) {
    return new Tariff(
        unit.owner(),
        name ->
            name.isEmpty()
                ? members.largest()
                : members
                    .find(name)
                    .map(member -> new Resources(member.room().size()))
                    .orElse(Resources.NONE));
  }

  /** Call with the unit's lock. */
  List<Candidate> candidatesFor(Unit unit) {
    Locality locality = data.of(unit.key);
    unit.shuns.values().removeIf(shun -> !shun.until().isAfter(clock.instant()));
    return members.all().stream()
        .map(member ->
            new Candidate(
                member.name(),
                member.room(),
                member.inquirer(),
                objectionTo(member, locality, unit)))
        .toList();
  }

  /** Call with the unit's lock. */
  boolean awaitsClaims(Unit unit) {
    if (unit.dispatch != null || !data.areInUse()) {
      return false;
    }
    Instant created =
        Optional.ofNullable(unit.workload)
            .flatMap(
                workload -> Times.parse(workload.object().getMetadata().getCreationTimestamp()))
            .orElse(Instant.EPOCH);
    // The timestamp is in whole seconds, and by another clock.
    Instant since = Collections.min(List.of(unit.firstSeen, created.plusSeconds(1)));
    return since.plus(TIME_FOR_CLAIMS).isAfter(clock.instant());
  }

  private static @Nullable String objectionTo(Member member, Locality locality, Unit unit) {
    Unit.Shun shun = unit.shuns.get(member.name());
    if (!locality.allows(member.name())) {
      return "it does not hold the data";
    } else if (!member.isReady()) {
      return "it is " + member.health().state();
    }
    return shun == null ? null : shun.why();
  }

  private void publish(Unit unit) {
    unit.wishFor(wishOf(unit).orElse(null));
    line.put(unit.key, entryOf(unit));
    announce(unit);
    file(unit.key, barred, unit.bar != Unit.Bar.NONE);
    file(
        unit.key,
        queued,
        unit.parts().stream().anyMatch(part -> part.queued() && part.awaitsItsStart()));
    if (unit.workload == null && unit.dispatch == null && !unit.isStoringGrant) {
      unit.isForgotten = true;
      byKey.remove(unit.key);
    }
  }

  private Optional<Wish> wishOf(Unit unit) {
    Workload workload = unit.owner();
    if (workload == null || !workload.faults().isEmpty() || isLocal(unit) || awaitsClaims(unit)) {
      return Optional.empty();
    }
    String resumer =
        workload.object() instanceof Job job
            ? commands
                .apply(job)
                .filter(command -> JobAction.RESUME_JOB.toString().equals(command.getAction()))
                .map(command -> command.getMetadata().getUid())
                .orElse("")
            : "";
    Optional<Wish> wish =
        unit.storedParts().isEmpty()
            ? Optional.of(Wish.first(workload))
            : Wish.next(
                workload,
                unit.storedParts(),
                part -> members.contactWith(part.member()) == Contact.LOST,
                resumer);
    return wish.filter(any ->
        any instanceof Wish.Amend || (workload.isActive() && data.of(unit.key).obstacle() == null));
  }

  private @Nullable Entry entryOf(Unit unit) {
    Tariff tariff = tariffOf(unit);
    List<Part> parts = unit.parts();
    Resources held = tariff.heldBy(parts);
    Wish wish = unit.grant == null ? unit.wish : null;
    if (wish == null && held == null) {
      return null;
    }
    unit.wanted =
        wish == null ? Resources.NONE : Charges.most(tariff.estimate(wish, parts), unit.surcharge);
    Entry.Standing standing =
        wish instanceof Wish.Place place && place.isRepair()
            ? Entry.Standing.REPAIR
            : Entry.Standing.IN_LINE;
    return new Entry(
        subjectOf(unit),
        held,
        parts.stream()
            .filter(Part::countsAgainstItsQueue)
            .map(Progress::sinceOf)
            .max(Comparator.naturalOrder())
            .orElse(null),
        wish == null ? null : unit.wanted,
        unit.bar == Unit.Bar.NONE ? standing : Entry.Standing.BARRED);
  }

  /**
   * What a Dispatch holds is charged to the queue that it names, whatever became of its workload.
   */
  static Entry.Subject subjectOf(Unit unit) {
    Workload workload = unit.owner();
    Dispatch.Spec stored =
        unit.grant != null
            ? unit.grant.spec()
            : unit.dispatch == null ? null : unit.dispatch.getSpec();
    if (workload == null) {
      HasMetadata standIn =
          unit.dispatch == null ? Objects.requireNonNull(unit.grant).taker() : unit.dispatch;
      return Entry.Subject.of(standIn, Objects.requireNonNull(stored).queue(), null, null);
    }
    JobSpec spec = workload.firstSpec();
    return Entry.Subject.of(
        workload.object(),
        stored == null ? spec.queue() : stored.queue(),
        spec.priorityClassName(),
        spec.runningEstimate());
  }

  private void announce(Unit unit) {
    Workload workload = unit.owner();
    Map<String, Inquirer> old = new HashMap<>(unit.announced);
    unit.announced.clear();
    for (Part part : unit.parts()) {
      Member member = members.find(part.member()).orElse(null);
      if (member != null && workload != null && workload.canMake(part) && part.awaitsItsStart()) {
        String id =
            "%s %s %d".formatted(unit.key, part.name(), part.attempt())
                + (part.queued() ? " queued" : "");
        unit.announced.put(id, member.inquirer());
        if (member.inquirer().equals(old.remove(id))) {
          continue;
        }
        if (part.queued()) {
          member.inquirer().noteQueued(id);
        } else {
          member.inquirer().expect(id, workload.outlineOf(part));
        }
      }
    }
    old.forEach((id, inquirer) -> inquirer.forget(id));
  }

  private static void file(Key key, Set<Key> set, boolean belongs) {
    if (belongs) {
      set.add(key);
    } else {
      set.remove(key);
    }
  }
}
