package io.merapi.engine.spec;

import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When the nodes of each revocable zone are lent to preemptible pods.
 *
 * @param drainPeriod between a gang's losses in a closed zone, or null if none is drained
 * @param isPreferred whether a pod that may use a lent node would rather
 */
public record Lending(
    Map<String, Hours> zones, ZoneId timeZone, @Nullable Long drainPeriod, boolean isPreferred) {
  public static final String LABEL = "volcano.sh/revocable-zone";

  /** An end that is not after the start is on the next day. */
  public record Hours(LocalTime start, LocalTime end) {
    boolean include(LocalTime time) {
      return end.isAfter(start)
          ? !time.isBefore(start) && time.isBefore(end)
          : !time.isBefore(start) || time.isBefore(end);
    }

    @Override
    public String toString() {
      return start + "-" + end;
    }
  }

  public Set<String> openAt(long moment) {
    LocalTime time = Instant.ofEpochMilli(moment).atZone(timeZone).toLocalTime();
    return zones.entrySet().stream()
        .filter(zone -> zone.getValue().include(time))
        .map(Map.Entry::getKey)
        .collect(Collectors.toUnmodifiableSet());
  }

  /** The next moment at which a zone may open or close, as it can when the clocks change. */
  public long nextChangeAfter(long moment) {
    ZonedDateTime now = Instant.ofEpochMilli(moment).atZone(timeZone);
    Stream<Instant> edges =
        zones.values().stream()
            .flatMap(hours -> Stream.of(hours.start(), hours.end()))
            .flatMap(time -> Stream.of(now.with(time), now.plusDays(1).with(time)))
            .map(ZonedDateTime::toInstant);
    Stream<Instant> clockChange =
        Stream.ofNullable(timeZone.getRules().nextTransition(now.toInstant()))
            .map(change -> change.getInstant());
    return Stream.concat(edges, clockChange)
        .mapToLong(Instant::toEpochMilli)
        .filter(edge -> edge > moment)
        .min()
        .orElse(Long.MAX_VALUE);
  }
}
