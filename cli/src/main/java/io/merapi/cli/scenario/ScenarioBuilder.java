package io.merapi.cli.scenario;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.batch.Job;
import io.merapi.cli.document.Json;
import io.merapi.cli.scenario.Documents.Document;
import io.merapi.cli.snapshot.Snapshot;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.trace.Machine;
import io.merapi.cli.trace.Source;
import io.merapi.cli.trace.Trace;
import io.merapi.engine.protocol.Event;
import io.merapi.translate.Notice;
import io.merapi.translate.Pods;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Puts a scenario together from manifests, a list of nodes and a trace, any of which may be absent.
 */
public final class ScenarioBuilder {
  private static final Instant WITHOUT_A_SNAPSHOT = Instant.parse("2026-01-01T00:00:00Z");

  private final Store store = new Store();
  private final List<String> schedulerNames;
  private final Consumer<String> warnings;
  private final Controllers controllers;
  private List<Machine> machines = List.of();
  private Instant start = WITHOUT_A_SNAPSHOT;

  public ScenarioBuilder(List<String> schedulerNames, Consumer<String> warnings) {
    this.schedulerNames = schedulerNames;
    this.warnings = warnings;
    controllers = new Controllers(store, schedulerNames, warnings);
  }

  /** The run starts when the snapshot was taken, or when the newest object was made. */
  public void add(Source manifests) {
    for (Document document : Documents.in(manifests, warnings)) {
      JsonNode object = document.object();
      for (String moment :
          List.of(Json.created(object), Json.annotation(object, Snapshot.TAKEN_AT))) {
        try {
          start = moment.isEmpty() ? start : Collections.max(List.of(start, Instant.parse(moment)));
        } catch (DateTimeParseException _) {
          throw document.fault(moment + " is not a time such as " + WITHOUT_A_SNAPSHOT);
        }
      }
      controllers.apply(document);
    }
  }

  public void setMachines(List<Machine> listed) {
    machines = listed;
  }

  /** The most that one node has. */
  public int gpusOnANode() {
    return Math.max(
        machines.stream().mapToInt(Machine::gpus).max().orElse(0),
        capacityOfManifests().mostGpusOnANode());
  }

  public double gpus() {
    return machines.stream().mapToInt(Machine::gpus).sum() + capacityOfManifests().gpus();
  }

  public Scenario build(@Nullable Trace trace) {
    boolean sharesCards = trace != null && trace.needsCards();
    for (int position = 0; position < machines.size(); position++) {
      store.put(Machines.nodeOf(machines.get(position), position, sharesCards));
    }
    if (store.all(Node.class).isEmpty()) {
      throw new Failure(
          Exit.BAD_INPUT,
          "there is no node; give --nodes, --node-count, or manifests that have some");
    }
    controllers.run();
    store.all(Pod.class).stream()
        .filter(pod -> Pods.nodeOf(pod) == null)
        .flatMap(pod -> PodClaims.makeFor(pod, store).stream())
        .forEach(store::put);
    Stream.ofNullable(trace)
        .flatMap(it -> it.jobs().stream())
        .map(TraceWorkloads::queueOf)
        .distinct()
        .forEach(store::addQueueIfAbsent);
    long millis = start.toEpochMilli();
    StoredWorkloads.date(store, millis);
    Translation translation = new Translation(schedulerNames, this::tell);
    translation.putAll(
        store.all(HasMetadata.class).stream().filter(object -> !(object instanceof Job)).toList(),
        (object, failure) ->
            warnings.accept(
                "%s is left out: %s".formatted(Store.titleOf(object), failure.getMessage())));
    List<Event> setting = translation.setting();
    List<Workload> jobs = new ArrayList<>(new StoredWorkloads(store, translation).all(warnings));
    if (trace != null) {
      jobs.addAll(
          new TraceWorkloads(translation, schedulerNames.getFirst(), !machines.isEmpty())
              .of(trace, millis));
    }
    jobs.sort(Comparator.comparingLong(Workload::submittedAt));
    return new Scenario(setting, jobs, millis);
  }

  private Capacity capacityOfManifests() {
    Translation translation = new Translation(schedulerNames, _ -> {});
    translation.putAll(store.all(Node.class), (_, _) -> {});
    return new Capacity(translation.nodes());
  }

  private void tell(Notice notice) {
    warnings.accept(Store.titleOf(notice.object()) + ": " + notice.message());
  }
}
