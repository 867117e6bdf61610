package io.merapi.hub.dispatch;

import io.merapi.api.hub.Part;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.workload.Charges;
import io.merapi.hub.workload.Template;
import io.merapi.hub.workload.Workload;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds up what a workload is charged.
 *
 * @param workload null once its object has gone
 * @param ceilings the size of a member, or for no name that of the largest
 */
record Tariff(@Nullable Workload workload, Function<String, Resources> ceilings) {
  /** Null if it holds nothing. */
  @Nullable Resources heldBy(List<Part> parts) {
    return parts.stream().noneMatch(Part::countsAgainstItsQueue)
        ? null
        : Charges.sum(parts.stream().filter(Part::countsAgainstItsQueue).map(this::of));
  }

  /** What it takes to get from some parts to others. */
  Resources between(List<Part> before, List<Part> after) {
    return beyond(before, Objects.requireNonNullElse(heldBy(after), Resources.NONE));
  }

  /** The least that a wish will take, as far as is known before any member is asked. */
  Resources estimate(Wish wish, List<Part> present) {
    return switch (wish) {
      case Wish.Amend(Part part) -> between(present, List.of(part));
      case Wish.Place place -> {
        Workload own = Objects.requireNonNull(workload);
        Stream<Part> chosen =
            cheapestFirst(place.open()).stream()
                .limit(place.needed())
                .filter(part -> !part.countsAgainstItsQueue());
        Stream<Part> cut =
            place.autos().stream()
                .map(template ->
                    own.cut(template, 0, Objects.requireNonNull(template.split()).units()));
        Stream<Part> all =
            Stream.of(place.parts().stream().filter(Part::countsAgainstItsQueue), chosen, cut)
                .flatMap(parts -> parts);
        yield beyond(present, Charges.sum(all.map(this::of)));
      }
    };
  }

  /** Those that are charged already go first, and then those with the fewest devices and CPUs. */
  List<Part> cheapestFirst(List<Part> parts) {
    return parts.stream()
        .sorted(
            Comparator.comparing((Part part) -> !part.countsAgainstItsQueue())
                .thenComparingLong(part -> devicesIn(of(part)))
                .thenComparingLong(part -> of(part).of(Resources.CPU)))
        .toList();
  }

  /** For all its pods, since the member starts those beyond the minimum unasked. */
  Resources of(Part part) {
    Template template =
        workload != null && workload.canMake(part) ? workload.templateOf(part) : null;
    Map<String, Map<String, Long>> charges =
        new HashMap<>(template == null ? Map.of() : template.estimates());
    charges.replaceAll(
        (_, each) -> Charges.known(new Resources(each), ceilings.apply("")).amounts());
    charges.putAll(part.charges());
    Resources all = Charges.of(part.replicas(), charges);
    return template != null && template.isElastic()
        ? Charges.capped(all, ceilings.apply(part.member()))
        : all;
  }

  private Resources beyond(List<Part> before, Resources total) {
    return Charges.beyond(total, Objects.requireNonNullElse(heldBy(before), Resources.NONE));
  }

  private static long devicesIn(Resources amounts) {
    return amounts.amounts().entrySet().stream()
        .filter(entry -> Resources.isDevice(entry.getKey()))
        .mapToLong(Map.Entry::getValue)
        .max()
        .orElse(0);
  }
}
