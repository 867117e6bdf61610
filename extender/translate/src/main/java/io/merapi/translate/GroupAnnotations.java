package io.merapi.translate;

import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.hub.HubNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.GroupTerms.Count;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a PodGroup's annotations say about time and eviction. */
record GroupAnnotations(
    @Nullable Long runningEstimate,
    @Nullable Long slaWaitingTime,
    boolean preemptable,
    @Nullable Count minAvailable,
    @Nullable Count maxUnavailable,
    @Nullable Long rescheduledAt,
    @Nullable Long heldUntil) {
  private static final Count ALL = new Count(100, true);
  private static final Count NONE = new Count(0, false);

  static GroupAnnotations of(PodGroup group, Consumer<String> ignored) {
    Marks marks = new Marks(group, ignored);
    return new GroupAnnotations(
        marks.duration(Names.RUNNING_ESTIMATE).orElse(null),
        marks
            .duration(Names.SLA_WAITING_TIME)
            .or(() -> marks.duration(Names.BARE_SLA_WAITING_TIME))
            .orElse(null),
        marks.permitsEviction(Names.PREEMPTABLE),
        budgetOf(group, Names.MIN_AVAILABLE, ALL, ignored),
        budgetOf(group, Names.MAX_UNAVAILABLE, NONE, ignored),
        Metadata.annotation(group, Names.RESCHEDULED_AT)
            .map(GroupAnnotations::momentOf)
            .orElse(null),
        Metadata.annotation(group, HubNames.HELD_UNTIL)
            .map(GroupAnnotations::momentOf)
            .orElse(null));
  }

  GroupTerms toTerms(boolean mayEvictOthers, boolean mayGrow, @Nullable String dismissal) {
    return new GroupTerms(
        runningEstimate,
        slaWaitingTime,
        preemptable,
        mayEvictOthers,
        minAvailable,
        maxUnavailable,
        mayGrow,
        dismissal,
        rescheduledAt,
        heldUntil);
  }

  /** What cannot be read counts as long ago, which keeps every pod in place. */
  private static long momentOf(String text) {
    try {
      return Instant.parse(text).toEpochMilli();
    } catch (DateTimeException | ArithmeticException _) {
      return 0;
    }
  }

  private static @Nullable Count budgetOf(
      PodGroup group, String name, Count strictest, Consumer<String> ignored) {
    String text = Metadata.annotation(group, name).map(String::strip).orElse(null);
    if (text == null) {
      return null;
    }
    if (text.matches("\\d{1,9}|(100|\\d{1,2})%")) {
      return new Count(Integer.parseInt(text.replace("%", "")), text.endsWith("%"));
    }
    ignored.accept(
        "no pod of the group is evicted, as its %s of %s is not a count such as 2 or 25%%"
            .formatted(name, Marks.quote(text)));
    return strictest;
  }
}
