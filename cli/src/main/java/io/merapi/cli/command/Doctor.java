package io.merapi.cli.command;

import io.merapi.cli.doctor.Examination;
import io.merapi.cli.doctor.Report;
import io.merapi.cli.document.Json;
import io.merapi.cli.document.YamlWriter;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Check a cluster, before or after Merapi is installed. Nothing is stored.",
    footer = {"", "Exits with 7 for a problem, or else with 8 if a check could not be made."})
final class Doctor extends ClusterAction {
  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Where to try the webhooks with dry runs. Default: default.")
  String namespace = "default";

  @Option(
      names = "--scheduler-conf",
      paramLabel = "FILE",
      description = "A scheduler configuration to check, in place of the cluster's.")
  @Nullable Path configurationFile;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "json or yaml, or wide to name every object.")
  Output.@Nullable Format format;

  @Override
  Exit run(Session session) {
    if (format == Output.Format.NAME) {
      throw badInput("--output must be json, yaml or wide");
    }
    Optional<byte[]> configuration = Optional.ofNullable(configurationFile).map(Doctor::read);
    Report report =
        Examination.of(
            session.api(), namespace, configuration, session.terminal().clock().instant());
    session
        .terminal()
        .print(
            switch (format) {
              case JSON -> Json.pretty(report.data());
              case YAML -> YamlWriter.write(report.data());
              case null, default -> report.text(format == Output.Format.WIDE);
            });
    return report.exit();
  }

  private static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException failure) {
      throw new Failure(Exit.BAD_INPUT, "cannot read " + file, failure);
    }
  }
}
