package io.merapi.cli.simulation;

import io.merapi.cli.scenario.Scenario;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.trace.Source;
import io.merapi.engine.spec.Policy;
import io.merapi.translate.configuration.InvalidConfigurationException;
import io.merapi.translate.configuration.SchedulerConfiguration;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;

/** The schedulers that a scenario can be put to. */
public final class Contenders {
  public static final String SHIPPED = "shipped";

  /** Running it takes a listener for the number of jobs that are done. */
  public record Contender(String name, Function<IntConsumer, Outcome> run) {}

  private final Scenario scenario;
  private final boolean fills;
  private final boolean isPlain;
  private final Consumer<String> warnings;

  /**
   * Takes what they are to do.
   *
   * @param fills whether each job is offered once, and not replayed
   * @param isPlain whether a scheduler that knows only amounts could replay it
   */
  public Contenders(Scenario scenario, boolean fills, boolean isPlain, Consumer<String> warnings) {
    this.scenario = scenario;
    this.fills = fills;
    this.isPlain = isPlain;
    this.warnings = warnings;
  }

  /** Any name but those that are built in is a file's. */
  public Contender named(String name) {
    return new Contender(
        name,
        switch (name) {
          case SHIPPED -> engine(Policy.DEFAULT);
          case "best-fit" -> engine(BestFit.policyFor(scenario));
          case "fcfs", "easy" -> textbook(name);
          default -> engine(policyIn(Source.of(Path.of(name))));
        });
  }

  private Function<IntConsumer, Outcome> engine(Policy policy) {
    return progress ->
        fills ? Filling.run(scenario, policy, progress) : Replay.run(scenario, policy, progress);
  }

  private Function<IntConsumer, Outcome> textbook(String name) {
    if (fills || !isPlain) {
      throw new Failure(
          Exit.BAD_INPUT,
          name
              + " only replays a trace of whole GPUs or none, on listed or counted nodes, with no manifests");
    }
    if (name.equals("easy")
        && scenario.jobs().stream()
            .allMatch(job -> job.group().group().terms().runningEstimate() == null)) {
      warnings.accept("no job has an estimate, so easy is the same as fcfs; see --estimates");
    }
    return progress -> Textbook.run(scenario, name.equals("easy"), progress);
  }

  private Policy policyIn(Source source) {
    try {
      SchedulerConfiguration configuration = SchedulerConfiguration.parse(source.bytes());
      configuration.warnings().forEach(warning -> warnings.accept(source.path() + ": " + warning));
      if (configuration.extender() != null) {
        warnings.accept(source.path() + ": its extender is not called in a simulation");
      }
      if (configuration.metrics() != null) {
        warnings.accept(source.path() + ": no load is measured in a simulation");
      }
      return configuration.policy();
    } catch (InvalidConfigurationException invalid) {
      throw source.fault(String.valueOf(invalid.getMessage()));
    }
  }
}
