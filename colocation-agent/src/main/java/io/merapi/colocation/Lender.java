package io.merapi.colocation;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.colocation.config.Feature;
import io.merapi.colocation.config.Kind;
import io.merapi.colocation.config.Settings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what the node offers to batch pods. */
final class Lender {
  private final Spare spare;
  private final Pressure pressure;

  /** Before the floor of what pods have borrowed. Null until the node has been seen. */
  private @Nullable Use onOffer;

  Lender(Options options) {
    spare = new Spare(options.ratio, options.smoothing);
    pressure = new Pressure(options.pressureTime);
  }

  /** A node that has stopped lending is still guarded, until its last borrower has gone. */
  void note(
      Node node,
      List<Resident> residents,
      Settings settings,
      Optional<Meter.Reading> reading,
      Use allocatable) {
    if (onOffer == null) {
      onOffer =
          Use.from(kind -> Resident.amountIn(node.getStatus().getAllocatable(), kind.lentName()));
      pressure.inherit(Status.pressureOn(node));
    }
    reading.ifPresent(latest -> {
      spare.note(ownersUseIn(latest, residents), latest.span());
      pressure.note(latest, allocatable, settings);
    });
    if (!settings.has(Feature.OVERSUBSCRIPTION)
        && residents.stream().noneMatch(Resident::borrows)) {
      pressure.forget();
    }
  }

  /** Never less than pods have borrowed, or the kubelet would fail them at its next start. */
  Map<Kind, Long> offer(List<Resident> residents, Set<Kind> lent, Use allocatable) {
    Use before = Objects.requireNonNull(onOffer);
    Use latest =
        Use.from(kind ->
            lent.contains(kind) && !isPaused()
                ? spare.offer(kind, allocatable.of(kind), before.of(kind))
                : 0);
    onOffer = latest;
    Use borrowed = residents.stream().map(Resident::borrowed).reduce(Use.NONE, Use::plus);
    return Stream.of(Kind.values())
        .filter(kind -> lent.contains(kind) || borrowed.of(kind) > 0)
        .collect(
            Collectors.toMap(kind -> kind, kind -> Math.max(latest.of(kind), borrowed.of(kind))));
  }

  boolean isPaused() {
    return !pressed().isEmpty();
  }

  Set<Kind> pressed() {
    return pressure.pressed();
  }

  Optional<Kind> dueForEviction() {
    return pressure.dueForEviction();
  }

  private static Use ownersUseIn(Meter.Reading reading, List<Resident> residents) {
    long idleButExclusive =
        residents.stream()
            .mapToLong(each -> Math.max(0, Spare.exclusiveCpuOf(each) - reading.of(each).cpu()))
            .sum();
    Use total = reading.total().plus(new Use(idleButExclusive, 0));
    return Use.from(kind ->
        total.of(kind)
            - residents.stream()
                .mapToLong(each -> Math.min(each.loan(kind), reading.of(each).of(kind)))
                .sum());
  }
}
