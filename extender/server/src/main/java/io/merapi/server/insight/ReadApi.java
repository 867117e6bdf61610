package io.merapi.server.insight;

import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Overview;
import io.merapi.kube.http.Routes;
import io.merapi.server.accounting.Account;
import io.merapi.server.accounting.GpuMeter;
import io.merapi.server.accounting.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers queries on the leader. Each has its own virtual thread. */
public final class ReadApi {
  /** All who ask within this time share one copy of the cluster. */
  private static final Duration OVERVIEW_LIFE = Duration.ofSeconds(1);

  private static final Duration USUAL_PERIOD = Duration.ofDays(30);
  private static final double HOUR = 3_600;

  private record Copy(Overview overview, Instant takenAt) {}

  private record UsageRow(
      String queue,
      String namespace,
      String model,
      double ownedGpuHours,
      double borrowedGpuHours,
      double lostGpuHours) {}

  private record UsageAnswer(
      Instant from, Instant to, List<UsageRow> rows, List<String> warnings) {}

  private final Reception reception;
  private final Counsel counsel;
  private final Subjects subjects;
  private final Explanations explanations;
  private final GpuMeter meter;
  private final InstantSource clock;
  private @Nullable Copy latest;

  public ReadApi(
      Viewers viewers, Counsel counsel, Subjects subjects, GpuMeter meter, InstantSource clock) {
    reception = new Reception(viewers, this::answer);
    this.counsel = counsel;
    this.subjects = subjects;
    this.meter = meter;
    this.clock = clock;
    explanations = new Explanations(counsel, subjects, clock);
  }

  public Routes.Reply answer(Query query) {
    return reception.answer(query);
  }

  private Object answer(Query query, Viewers.Viewer viewer) {
    return switch (query.path()) {
      case "overview" -> {
        Copy copy = copy();
        yield new OverviewAnswer(copy.overview(), viewer, subjects).at(copy.takenAt());
      }
      case "explanation" -> explanations.ofExisting(query, viewer);
      case "preview" -> explanations.ofNewcomer(query, viewer);
      case "room" -> new Trials(counsel).room(viewer);
      case "trial" -> new Trials(counsel).answer(query, viewer);
      case "members" -> throw Rejection.notFound("this is no hub, so it has no members");
      case "usage" -> usage(query, viewer);
      default ->
          throw Rejection.notFound(
              "the read API has overview, explanation, preview, usage, room and trial");
    };
  }

  private synchronized Copy copy() {
    if (latest == null
        || Duration.between(latest.takenAt(), clock.instant()).abs().compareTo(OVERVIEW_LIFE) > 0) {
      latest = new Copy(counsel.ask(Engine::overview), clock.instant());
    }
    return latest;
  }

  private UsageAnswer usage(Query query, Viewers.Viewer viewer) {
    Instant to = timeOf(query, "to").orElse(clock.instant());
    Instant from = timeOf(query, "from").orElse(to.minus(USUAL_PERIOD));
    if (!from.isBefore(to)) {
      throw Rejection.badRequest("the period must start before it ends");
    }
    Statement statement = meter.between(from, to);
    Set<String> open =
        viewer.openAmong(statement.times().keySet().stream().map(Account::namespace));
    List<UsageRow> rows = new ArrayList<>();
    statement
        .times()
        .forEach((account, time) -> {
          if (open.contains(account.namespace())) {
            rows.add(
                new UsageRow(
                    account.queue(),
                    account.namespace(),
                    account.model(),
                    time.owned() / HOUR,
                    time.borrowed() / HOUR,
                    time.lost() / HOUR));
          }
        });
    List<String> warnings = new ArrayList<>(Stream.ofNullable(meter.trouble()).toList());
    if (!viewer.may(Right.LIST_PODGROUPS)) {
      warnings.add("only the namespaces in which you may list PodGroups are counted");
    }
    return new UsageAnswer(
        statement.from().truncatedTo(ChronoUnit.SECONDS),
        statement.to().truncatedTo(ChronoUnit.SECONDS),
        rows,
        warnings);
  }

  private static Optional<Instant> timeOf(Query query, String parameter) {
    try {
      return Optional.of(query.parameter(parameter))
          .filter(text -> !text.isEmpty())
          .map(text -> OffsetDateTime.parse(text).toInstant());
    } catch (DateTimeParseException _) {
      throw Rejection.badRequest(parameter + " must be a time such as 2027-01-04T09:30:00Z");
    }
  }
}
