package io.merapi.bench.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Runs each contender through the scenarios on a sandbox of its own, and prints the medians. */
@Command(name = "scripts/bench cluster", mixinStandardHelpOptions = true, sortOptions = false)
final class Main implements Callable<Integer> {
  @Option(
      names = "--contenders",
      split = ",",
      description = "Some of bare, kube-scheduler, direct, extender and peer. By default all.")
  private @Nullable Set<String> chosen;

  @Option(names = "--scenarios", split = ",", description = "Some of ${COMPLETION-CANDIDATES}.")
  private Set<Scenario> scenarios = EnumSet.allOf(Scenario.class);

  @Option(names = "--runs", description = "How many are counted. Default: ${DEFAULT-VALUE}.")
  private int runs = 3;

  @Option(
      names = "--warm-ups",
      description =
          "Backlogs that the JVM gets first, to compile its code. Default: ${DEFAULT-VALUE}.")
  private int warmUps = 3;

  @Option(
      names = "--peer",
      paramLabel = "COMMAND",
      description =
          "A program of the peer, by its full path, and its flags. {kubeconfig} is filled in.")
  private List<String> peer = new ArrayList<>();

  @Option(names = "--peer-scheduler-name", description = "Default: ${DEFAULT-VALUE}.")
  private String peerSchedulerName = "volcano";

  @Option(names = "--peer-crds", description = "The full path of CRDs to use in place of Merapi's.")
  private @Nullable Path peerCrds;

  @Option(names = "--large", description = "Only measure the extender with 100,000 pods.")
  private boolean large;

  @Option(names = "--churn", paramLabel = "MINUTES", description = "Only watch its memory.")
  private @Nullable Integer churnMinutes;

  private final Map<Scenario, List<String>> rows = new EnumMap<>(Scenario.class);

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Main()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkOptions();
    if (large || churnMinutes != null) {
      measureFootprint();
      return 0;
    }
    boolean allFinished = true;
    for (Contender contender : contenders()) {
      try (Stage stage = new Stage(contender, contender.commands().isEmpty() ? null : peerCrds)) {
        stage.open();
        allFinished &= measure(stage);
      } catch (RuntimeException failure) {
        System.err.printf("%s was given up: %s%n", contender.name(), failure);
        allFinished = false;
      }
    }
    System.out.println("\n| Scenario | Contender | " + Sample.HEADING + " |");
    System.out.println("|---".repeat(9) + "|");
    rows.values().forEach(lines -> lines.forEach(System.out::println));
    return allFinished ? 0 : 1;
  }

  private void checkOptions() {
    require(runs > 0, "--runs must be at least 1");
    require(churnMinutes == null || churnMinutes > 0, "--churn must be at least 1");
    require(!large || churnMinutes == null, "--large and --churn are separate runs");
    require(peerCrds == null || !peer.isEmpty(), "--peer-crds needs --peer");
    require(peerCrds == null || Files.exists(peerCrds), "there is no " + peerCrds);
    for (List<String> command : peerCommands()) {
      require(
          Files.isExecutable(Path.of(command.getFirst())), command.getFirst() + " is no program");
    }
    require(!contenders().isEmpty(), "none of these scenarios suits any of these contenders");
  }

  private void require(boolean holds, String complaint) {
    if (!holds) {
      throw new ParameterException(new CommandLine(this), complaint);
    }
  }

  private List<List<String>> peerCommands() {
    return peer.stream().map(line -> List.of(line.strip().split("\\s+"))).toList();
  }

  private void measureFootprint() throws IOException, InterruptedException {
    try (Stage stage = new Stage(Contender.DIRECT, null)) {
      stage.open();
      if (churnMinutes == null) {
        new Footprint(stage).ofALargeCluster();
      } else {
        new Footprint(stage).overTime(Duration.ofMinutes(churnMinutes));
      }
    }
  }

  private List<Contender> contenders() {
    List<Contender> all =
        new ArrayList<>(
            List.of(Contender.BARE, Contender.STOCK, Contender.DIRECT, Contender.EXTENDER));
    if (!peer.isEmpty()) {
      all.add(new Contender("peer", peerSchedulerName, Set.of(), peerCommands()));
    }
    List<String> names = all.stream().map(Contender::name).toList();
    require(chosen == null || names.containsAll(chosen), "--contenders must be among " + names);
    return all.stream()
        .filter(each -> chosen == null || chosen.contains(each.name()))
        .filter(each -> scenarios.stream().anyMatch(scenario -> scenario.suits.test(each)))
        .toList();
  }

  /** Returns whether the contender finished every scenario. */
  private boolean measure(Stage stage) throws InterruptedException {
    Contender contender = stage.contender;
    stage.growTo(Scenario.BACKLOG.nodes);
    stage.settle();
    for (int run = 0; run < (contender.isMerapi() ? warmUps : 0); run++) {
      System.err.printf("%s, warming up | %s%n", contender.name(), new Loads(stage).backlog());
    }
    boolean allFinished = true;
    for (Scenario scenario : Scenario.values()) {
      if (scenarios.contains(scenario) && scenario.suits.test(contender)) {
        String figures;
        try {
          figures = measure(stage, scenario) + (stage.takeUnrest() ? " (never at rest)" : "");
        } catch (IllegalStateException failure) {
          figures = failure.getMessage();
          System.err.printf("%s, %s | %s%n", contender.name(), scenario, figures);
          allFinished = false;
        }
        rows.computeIfAbsent(scenario, _ -> new ArrayList<>())
            .add("| %s | %s | %s |".formatted(scenario, contender.name(), figures));
        stage.clear();
      }
    }
    return allFinished;
  }

  private Sample measure(Stage stage, Scenario scenario) throws InterruptedException {
    stage.growTo(scenario.nodes);
    stage.settle();
    Loads loads = new Loads(stage);
    scenario.prepare(loads);
    if (scenario.needsRehearsal()) {
      System.err.printf("%s, rehearsal | %s%n", stage.contender.name(), scenario.run.on(loads));
    }
    List<Sample> samples = new ArrayList<>();
    while (samples.size() < runs) {
      samples.add(scenario.run.on(loads));
      System.err.printf("%s, %s | %s%n", stage.contender.name(), scenario, samples.getLast());
    }
    return Sample.medianOf(samples);
  }
}
