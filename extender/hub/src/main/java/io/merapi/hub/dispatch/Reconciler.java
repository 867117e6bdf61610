package io.merapi.hub.dispatch;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.batch.Job;
import io.merapi.api.bus.Command;
import io.merapi.api.hub.Dispatch;
import io.merapi.api.hub.Part;
import io.merapi.controllers.base.Facilities;
import io.merapi.hub.data.DataSources;
import io.merapi.hub.data.Locality;
import io.merapi.hub.member.Contact;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Note;
import io.merapi.hub.workload.Workload;
import io.merapi.kube.Failures;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Brings one unit up to date. Its Dispatch is written first, and all that is done in members
 * follows from that, so after a crash it is found again.
 */
final class Reconciler {
  /** For one that waits for a time limit, or for a copy to come or go. */
  private static final Duration WHILE_UNSETTLED = Duration.ofSeconds(2);

  private record Snapshot(
      @Nullable Workload workload,
      @Nullable Workload owner,
      @Nullable Dispatch dispatch,
      Map<Integer, String> recalls,
      boolean isLocal,
      boolean awaitsClaims) {}

  private final Facilities facilities;
  private final Units units;
  private final DataSources data;
  private final Limits limits;
  private final Function<Job, Optional<Command>> commands;
  private final BiConsumer<Key, Duration> wakeAfter;
  private final Reasons reasons;
  private final DispatchStore store;
  private final Lookout lookout;
  private final Courier courier;
  private final Reporter reporter;
  private final Orders orders;

  Reconciler(
      Facilities facilities,
      Units units,
      Reasons reasons,
      String hubId,
      Limits limits,
      Function<Job, Optional<Command>> commands,
      BiConsumer<Key, Duration> wakeAfter) {
    this.facilities = facilities;
    this.units = units;
    this.reasons = reasons;
    this.limits = limits;
    this.commands = commands;
    this.wakeAfter = wakeAfter;
    data = reasons.data();
    store = new DispatchStore(facilities.client(), units);
    lookout = new Lookout(reasons.members());
    courier = new Courier(reasons.members(), data, hubId, facilities.clock());
    reporter = new Reporter(facilities, units, reasons, wakeAfter);
    orders = new Orders(facilities, reasons.members(), reporter);
  }

  void reconcile(Key key) {
    units.refresh(key);
    List<Part> sent = store.storeGrant(key);
    Snapshot now =
        units
            .read(
                key,
                unit ->
                    new Snapshot(
                        unit.workload,
                        unit.owner(),
                        unit.dispatch,
                        Map.copyOf(unit.recalls),
                        Units.isLocal(unit),
                        units.awaitsClaims(unit)))
            .orElse(null);
    if (now == null) {
      return;
    }
    if (now.awaitsClaims()) {
      wakeAfter.accept(key, Units.TIME_FOR_CLAIMS.dividedBy(2));
    }
    Workload workload = now.workload();
    if (workload != null && now.isLocal()) {
      if (workload.isActive()) {
        units
            .read(key, reasons::of)
            .ifPresent(note -> complain(workload, "NotDispatched", note.message()));
      }
      return;
    }
    Optional.ofNullable(workload).ifPresent(owner -> sent.forEach(part -> tellSent(owner, part)));
    Command command =
        now.owner() != null && now.owner().object() instanceof Job job
            ? commands.apply(job).orElse(null)
            : null;
    Map<String, Sighting> sightings = new HashMap<>();
    Dispatch dispatch =
        now.dispatch() == null ? null : advance(key, now, now.dispatch(), command, sightings);
    try {
      if (dispatch != null) {
        deliver(key, now.owner(), dispatch, sightings);
      }
    } finally {
      if (workload != null && !workload.object().isMarkedForDeletion()) {
        show(
            workload,
            dispatch == null || now.owner() == null ? List.of() : dispatch.getSpec().parts(),
            command,
            sightings);
      }
    }
  }

  /** Returns the Dispatch as it then is, or null if it has gone. */
  private @Nullable Dispatch advance(
      Key key,
      Snapshot now,
      Dispatch dispatch,
      @Nullable Command command,
      Map<String, Sighting> sightings) {
    Instant time = facilities.clock().instant();
    List<Part> parts = lookout.partsOf(dispatch);
    Map<Integer, String> recalls = new HashMap<>(now.recalls());
    recalls
        .keySet()
        .retainAll(parts.stream().filter(Part::awaitsItsStart).map(Part::attempt).toList());
    Locality locality = data.of(key);
    for (Part part : parts) {
      if (part.awaitsItsStart() && !locality.allows(part.member())) {
        recalls.put(part.attempt(), "member %s does not hold its data".formatted(part.member()));
      }
      boolean isAtStake =
          part.awaitsItsStart()
              && (recalls.containsKey(part.attempt()) || Progress.isOverdue(part, limits, time));
      Sighting seen = lookout.sight(dispatch, part, isAtStake);
      sightings.put(part.name(), seen);
      boolean isCalledOff =
          (command != null && Orders.changes(command, part))
              || (now.owner() != null && !now.owner().isActive() && part.countsAgainstItsQueue());
      if (seen.contact() == Contact.LOST && isCalledOff && !part.hasFinished()) {
        recalls.put(
            part.attempt(),
            "member %s is lost, and the job is not to go on as it was".formatted(part.member()));
      }
    }
    Progress progress =
        new Progress(
            new Progress.Scene(
                now.owner(),
                parts,
                sightings,
                recalls,
                command == null ? "" : command.getMetadata().getUid(),
                limits,
                time));
    if (now.owner() == null
        && progress.parts().stream().allMatch(part -> part.stage() == Part.Stage.WAITING)) {
      store.remove(key, dispatch);
      wakeAfter.accept(key, Duration.ZERO);
      return null;
    }
    // Before the parts are free, or the next turn could choose the same member.
    progress.setbacks().stream()
        .filter(setback -> setback.culprit() != null)
        .forEach(
            setback -> shun(key, Objects.requireNonNull(setback.culprit()), setback.message()));
    Dispatch stored = store.update(key, dispatch, progress.parts());
    Optional.ofNullable(now.owner())
        .ifPresent(owner -> progress.setbacks().forEach(setback -> tellOf(owner, setback)));
    if (!isSettled(progress.parts(), sightings)) {
      wakeAfter.accept(key, WHILE_UNSETTLED);
    }
    return stored;
  }

  /** A part whose member fails does not keep the others from theirs. */
  private void deliver(
      Key key, @Nullable Workload owner, Dispatch dispatch, Map<String, Sighting> sightings) {
    KubernetesClientException last = null;
    for (Part part : dispatch.getSpec().parts()) {
      try {
        courier
            .deliver(owner, dispatch, part, sightings.getOrDefault(part.name(), Sighting.NOWHERE))
            .ifPresent(refusal -> {
              shun(key, part.member(), refusal);
              units.change(
                  key,
                  unit ->
                      unit.recalls.put(
                          part.attempt(), "member %s: %s".formatted(part.member(), refusal)));
              wakeAfter.accept(key, Duration.ZERO);
            });
      } catch (KubernetesClientException failure) {
        last = failure;
        if (owner != null && Courier.isRefusal(failure)) {
          complain(
              owner,
              "MemberRefused",
              "member %s: %s".formatted(part.member(), Failures.describe(failure)));
        }
      }
    }
    if (last != null) {
      throw last;
    }
  }

  private void show(
      Workload workload,
      List<Part> parts,
      @Nullable Command command,
      Map<String, Sighting> sightings) {
    Part first = parts.isEmpty() ? null : parts.getFirst();
    Sighting seen =
        first == null ? Sighting.NOWHERE : sightings.getOrDefault(first.name(), Sighting.NOWHERE);
    boolean hasWritten = false;
    try {
      hasWritten = command != null && orders.serve((Job) workload.object(), command, first, seen);
    } finally {
      if (!hasWritten) {
        Failures.unlessGone(() -> reporter.report(workload, parts, sightings));
      }
    }
  }

  private static boolean isSettled(List<Part> parts, Map<String, Sighting> sightings) {
    return parts.stream().allMatch(part -> part.stage() == Part.Stage.WAITING)
        || parts.stream()
            .allMatch(part ->
                part.stage() != Part.Stage.WITHDRAWING
                    && (part.hasFinished()
                        || ((part.stage() == Part.Stage.STARTED || part.stoppedIn() != null)
                            && sightings.getOrDefault(part.name(), Sighting.NOWHERE).contact()
                                == Contact.CONNECTED)));
  }

  private void shun(Key key, String member, String why) {
    Instant until = facilities.clock().instant().plus(limits.start().multipliedBy(2));
    units.change(key, unit -> unit.shuns.put(member, new Unit.Shun(why, until)));
  }

  private void tellSent(Workload workload, Part part) {
    facilities.metrics().counter("merapi_hub_dispatches", "member", part.member()).increment();
    facilities
        .events()
        .normal(
            workload.object(),
            Note.DISPATCHED,
            "%s is sent to member %s%s"
                .formatted(
                    part.name(), part.member(), part.queued() ? ", to wait for room there" : ""));
  }

  private void tellOf(Workload workload, Progress.Setback setback) {
    facilities
        .metrics()
        .counter("merapi_hub_withdrawals", "cause", setback.cause().name().toLowerCase(Locale.ROOT))
        .increment();
    facilities.events().warning(workload.object(), "Withdrawn", setback.message());
  }

  private void complain(Workload workload, String reason, String message) {
    units.change(
        workload.key(),
        unit -> {
          if (!message.equals(unit.lastComplaint)) {
            unit.lastComplaint = message;
            facilities.events().warning(workload.object(), reason, message);
          }
        });
  }
}
