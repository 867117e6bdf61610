package io.merapi.hub.dispatch;

import io.merapi.api.batch.JobPhase;
import io.merapi.api.hub.Dispatch;
import io.merapi.api.hub.Part;
import io.merapi.hub.line.Line;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Note;
import io.merapi.hub.workload.Workload;
import io.merapi.kube.Serialization;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers {@code vcctl explain} at a hub. */
record Accountant(Units units, Line line, Reasons reasons) {
  private record Snapshot(
      Workload workload,
      @Nullable Dispatch dispatch,
      boolean waits,
      @Nullable Note note,
      @Nullable Inquiry inquiry) {}

  Optional<Account> of(Key key) {
    return units
        .read(
            key,
            unit ->
                unit.workload == null
                    ? null
                    : new Snapshot(
                        unit.workload,
                        unit.dispatch,
                        unit.wish != null,
                        reasons.of(unit),
                        Inquiry.of(unit, units)))
        .map(now ->
            new Account(
                key.kind().title(),
                key.namespace(),
                key.name(),
                now.workload().firstSpec().queue(),
                now.waits() ? line.placeOf(key).orElse(null) : null,
                now.note() == null ? null : now.note().message(),
                now.inquiry() == null ? List.of() : verdictsOf(now.inquiry()),
                now.dispatch() == null ? List.of() : partsOf(now.dispatch())));
  }

  private static List<Account.Verdict> verdictsOf(Inquiry inquiry) {
    return switch (inquiry.search(Layout.Goal.START)) {
      case Outcome.Refused refusal ->
          refusal.lacks().entrySet().stream()
              .map(lack -> new Account.Verdict(lack.getKey(), false, lack.getValue()))
              .toList();
      case Outcome.Placed(List<Part> parts) ->
          parts.stream()
              .filter(part -> part.stage() == Part.Stage.SENT && part.attempt() == 0)
              .map(part ->
                  new Account.Verdict(
                      part.member(), true, "it could start %s now".formatted(part.name())))
              .toList();
    };
  }

  private List<Account.Whereabouts> partsOf(Dispatch dispatch) {
    return dispatch.getSpec().parts().stream()
        .map(part -> {
          Sighting seen = new Lookout(reasons.members()).sight(dispatch, part, false);
          JobPhase phase = seen.copy() == null ? part.stoppedIn() : seen.status().phase();
          return new Account.Whereabouts(
              part.name(),
              part.member(),
              Serialization.shared().convertValue(part.stage(), String.class),
              phase == null ? "" : phase.toString(),
              part.awaitsItsStart() ? seen.trouble().orElse(null) : null);
        })
        .toList();
  }
}
