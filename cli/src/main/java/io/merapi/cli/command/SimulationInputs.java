package io.merapi.cli.command;

import io.merapi.cli.scenario.Scenario;
import io.merapi.cli.scenario.ScenarioBuilder;
import io.merapi.cli.terminal.Terminal;
import io.merapi.cli.trace.Estimates;
import io.merapi.cli.trace.Inflation;
import io.merapi.cli.trace.Machine;
import io.merapi.cli.trace.Need;
import io.merapi.cli.trace.Openb;
import io.merapi.cli.trace.Source;
import io.merapi.cli.trace.Trace;
import io.merapi.cli.trace.Traces;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what is simulated. */
final class SimulationInputs {
  private static final int MOST_NODES = 1_000_000;
  private static final int MOST_GPUS = 64;
  private static final int MOST_INFLATION = 10;
  private static final long CORES_FOR_A_GPU = 16;
  private static final long MEBIBYTES_FOR_A_CORE = 8 << 10;

  /** A plain one is a trace of whole GPUs or none, on a list of nodes. */
  record Loaded(Scenario scenario, Map<String, Integer> unusableRows, boolean isPlain) {}

  enum Unit {
    SECONDS,
    MINUTES,
    HOURS
  }

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description = "Manifests, or a snapshot. May be repeated.")
  List<Path> manifests = new ArrayList<>();

  @Option(
      names = "--trace",
      paramLabel = "FILE",
      description =
          "A table of jobs, an openb list of pods, or a log in the Standard Workload Format.")
  @Nullable Path traceFile;

  @Option(
      names = "--nodes",
      paramLabel = "FILE",
      description = "An openb list of nodes, or manifests.")
  @Nullable Path nodesFile;

  @Option(
      names = "--node-count",
      paramLabel = "N",
      description =
          "So many like nodes. For a log in the Standard Workload Format, each is one processor.")
  @Nullable Integer nodeCount;

  @Option(
      names = "--gpus-per-node",
      paramLabel = "N",
      description = "With --node-count. Default: 8.")
  int gpusPerNode = 8;

  @Option(
      names = "--time-unit",
      paramLabel = "UNIT",
      description =
          "Of plain numbers in a table of jobs: seconds, minutes or hours. Default: seconds.")
  Unit timeUnit = Unit.SECONDS;

  @Option(
      names = "--estimates",
      paramLabel = "KIND",
      description =
          "What the scheduler is told of a trace's run times: ${COMPLETION-CANDIDATES}. Default: given.")
  Estimates estimates = Estimates.GIVEN;

  @Option(
      names = "--inflate",
      paramLabel = "FACTOR",
      description =
          "Ignore times, and offer the trace's jobs until they ask for so many times the GPUs.")
  @Nullable Double inflation;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "For --inflate and padded estimates. Default: 42.")
  long seed = 42;

  @Option(
      names = "--scheduler-name",
      paramLabel = "NAME",
      description = "Whose pods are placed. May be repeated. Default: volcano and agent-scheduler.")
  List<String> schedulerNames = new ArrayList<>();

  boolean fills() {
    return inflation != null;
  }

  Loaded load(Action action, Terminal terminal, Consumer<String> warnings) {
    check();
    Source source = traceFile == null ? null : Source.of(traceFile);
    Traces.Format format = source == null ? null : Traces.formatOf(source);
    warnOfUnused(action, terminal, format);
    Random random = new Random(seed);
    ScenarioBuilder builder =
        new ScenarioBuilder(
            schedulerNames.isEmpty() ? List.of("volcano", "agent-scheduler") : schedulerNames,
            warnings);
    manifests.forEach(file -> builder.add(Source.of(file)));
    List<Machine> machines = machines(builder, format == Traces.Format.SWF);
    builder.setMachines(fills() ? shuffled(machines, random) : machines);
    if (source == null) {
      return new Loaded(builder.build(null), Map.of(), false);
    }
    Duration unit = ChronoUnit.valueOf(timeUnit.name()).getDuration();
    Trace trace = Traces.read(source, new Traces.Options(!fills(), unit, builder.gpusOnANode()));
    trace
        .unusable()
        .forEach((why, count) ->
            warnings.accept(
                "%s: left out %d %s %s"
                    .formatted(traceFile, count, count == 1 ? "row" : "rows", why)));
    Trace offered =
        inflation == null
            ? estimates.applyTo(trace, random)
            : Inflation.of(trace, Math.round(inflation * builder.gpus() * Need.WHOLE_GPU), random);
    return new Loaded(
        builder.build(offered),
        trace.unusable(),
        manifests.isEmpty() && !machines.isEmpty() && !trace.needsCards());
  }

  private void check() {
    require(
        traceFile != null || !manifests.isEmpty(), "give --trace, or manifests with --filename");
    require(nodesFile == null || nodeCount == null, "give --nodes or --node-count, not both");
    require(
        nodeCount == null || (nodeCount > 0 && nodeCount <= MOST_NODES),
        "--node-count must be from 1 to " + MOST_NODES);
    require(
        gpusPerNode >= 0 && gpusPerNode <= MOST_GPUS,
        "--gpus-per-node must be from 0 to " + MOST_GPUS);
    require(inflation == null || traceFile != null, "--inflate needs --trace");
    require(
        inflation == null || (inflation > 0 && inflation <= MOST_INFLATION),
        "--inflate must be above 0 and at most %d, such as 1.3".formatted(MOST_INFLATION));
  }

  private void warnOfUnused(Action action, Terminal terminal, Traces.@Nullable Format format) {
    if (format != Traces.Format.JOBS || fills()) {
      action.warnOfUnused(terminal, "unless a table of jobs is replayed", "--time-unit");
    }
    if (format == null || fills()) {
      action.warnOfUnused(terminal, "unless a trace is replayed", "--estimates");
    }
    if (nodeCount == null || format == Traces.Format.SWF) {
      action.warnOfUnused(terminal, "with these nodes", "--gpus-per-node");
    }
  }

  private List<Machine> machines(ScenarioBuilder builder, boolean areProcessors) {
    if (nodesFile != null) {
      Source source = Source.of(nodesFile);
      Optional<List<Machine>> listed = Openb.nodesIn(source);
      if (listed.isEmpty()) {
        builder.add(source);
      }
      return listed.orElse(List.of());
    }
    int gpus = areProcessors ? 0 : gpusPerNode;
    long cores = areProcessors ? 1 : CORES_FOR_A_GPU * Math.max(1, gpus);
    return IntStream.range(0, Objects.requireNonNullElse(nodeCount, 0))
        .mapToObj(index ->
            new Machine(
                "node-%06d".formatted(index),
                1_000 * cores,
                MEBIBYTES_FOR_A_CORE * cores,
                gpus,
                "GPU"))
        .toList();
  }

  /** Ties go to the first node by name, and the order of a list should not decide them. */
  private static List<Machine> shuffled(List<Machine> machines, Random random) {
    List<Machine> order = new ArrayList<>(machines);
    order.sort(Comparator.comparing(Machine::name));
    Collections.shuffle(order, random);
    return IntStream.range(0, order.size())
        .mapToObj(index -> order.get(index).withPrefix("%07d-".formatted(index)))
        .toList();
  }

  private static void require(boolean holds, String complaint) {
    if (!holds) {
      throw Action.badInput(complaint);
    }
  }
}
