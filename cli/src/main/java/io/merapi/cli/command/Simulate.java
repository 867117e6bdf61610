package io.merapi.cli.command;

import io.merapi.cli.report.Page;
import io.merapi.cli.report.Result;
import io.merapi.cli.report.Summary;
import io.merapi.cli.scenario.Capacity;
import io.merapi.cli.scenario.Scenario;
import io.merapi.cli.simulation.Contenders;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Run the scheduler's engine in virtual time, with no cluster.")
final class Simulate extends Action {
  @Mixin SimulationInputs inputs = new SimulationInputs();

  @Option(
      names = "--scheduler-conf",
      paramLabel = "FILE",
      description = "The scheduler configuration. Default: the shipped one.")
  String configuration = Contenders.SHIPPED;

  @Option(
      names = "--compare",
      paramLabel = "FILE",
      description = "Another configuration, or shipped, fcfs, easy or best-fit. May be repeated.")
  List<String> compared = new ArrayList<>();

  @Option(names = "--report", paramLabel = "FILE", description = "Write a page of HTML too.")
  @Nullable Path report;

  @Mixin DataOutput output = new DataOutput();

  @Override
  public Exit run(Terminal terminal) {
    if (report != null
        && (Files.isDirectory(report)
            || !Files.isDirectory(Objects.requireNonNull(report.toAbsolutePath().getParent())))) {
      throw badInput(
          "cannot write %s: it is a folder, or its folder does not exist".formatted(report));
    }
    Consumer<String> warnings = terminal.warningOnce();
    SimulationInputs.Loaded loaded = inputs.load(this, terminal, warnings);
    Scenario scenario = loaded.scenario();
    Contenders contenders = new Contenders(scenario, inputs.fills(), loaded.isPlain(), warnings);
    List<Contenders.Contender> chosen =
        Stream.concat(Stream.of(configuration), compared.stream()).map(contenders::named).toList();
    List<Result> results =
        chosen.stream()
            .map(each ->
                new Result(
                    each.name(),
                    each.run().apply(new Progress(terminal, each.name(), scenario.jobs().size()))))
            .toList();
    Summary summary =
        new Summary(
            scenario.nodes().size(),
            new Capacity(scenario.nodes()).gpus(),
            loaded.unusableRows(),
            results);
    terminal.print(output.isData() ? output.of(summary.data()) : summary.text());
    if (report != null) {
      write(report, Page.of(summary));
    }
    return Exit.DONE;
  }

  private static void write(Path file, String page) {
    try {
      Files.write(file, page.getBytes(StandardCharsets.UTF_8));
    } catch (IOException failure) {
      throw new Failure(Exit.FAILED, "cannot write " + file, failure);
    }
  }
}
