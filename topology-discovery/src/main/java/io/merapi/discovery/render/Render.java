package io.merapi.discovery.render;

import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import io.merapi.discovery.graph.Warnings;
import io.merapi.discovery.tree.Discovery;
import io.merapi.discovery.tree.Surroundings;
import io.merapi.discovery.tree.Tree;
import io.merapi.discovery.tree.TreeBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code render} command. The tree goes to standard output, and all else to standard error. */
@Command(
    name = "render",
    description = "Shows the tree that saved files give. It needs no cluster.",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    usageHelpWidth = 100)
public final class Render implements Callable<Integer> {
  @ArgGroup(exclusive = false, multiplicity = "1..*")
  private List<Input> inputs = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "tree (the default), yaml, json or dot.")
  private Format format = Format.TREE;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The daemon's configuration, for the label source's networkTopologyTypes.")
  private @Nullable Path configuration;

  @Option(
      names = "--nodes",
      paramLabel = "FILE",
      description =
          "What 'kubectl get nodes -o json' prints. Hosts are then matched with these nodes.")
  private @Nullable Path nodes;

  @Spec private @Nullable CommandSpec command;

  private static final class Input {
    @Option(
        names = "--source",
        required = true,
        paramLabel = "SOURCE",
        converter = SourceName.class,
        description = "ufm, ibnetdiscover, roce (or lldp), label or nvlink. Several give one tree.")
    Source source = Source.IBNETDISCOVER;

    @Option(
        names = {"-f", "--file"},
        required = true,
        arity = "1..*",
        paramLabel = "FILE",
        description = "That source's files or folders, or - for standard input.")
    List<Path> files = new ArrayList<>();
  }

  private static final class SourceName implements CommandLine.ITypeConverter<Source> {
    @Override
    public Source convert(String name) {
      try {
        return Source.parse(name);
      } catch (IllegalArgumentException unknown) {
        throw new CommandLine.TypeConversionException(unknown.getMessage());
      }
    }
  }

  @Override
  public Integer call() {
    Inputs files = new Inputs();
    if (configuration != null) {
      files.configure(configuration);
    }
    Surroundings surroundings =
        new Surroundings(nodes == null ? null : files.nodeNames(nodes), Tree.EMPTY, Set.of());
    List<Fabric> fabrics =
        inputs.stream().map(input -> files.read(input.source, input.files)).toList();
    Discovery discovery = TreeBuilder.build(fabrics, surroundings);

    CommandLine terminal = Objects.requireNonNull(command).commandLine();
    terminal.getOut().print(format.print(discovery.tree()));
    terminal.getOut().flush();
    discovery.warnings().forEach(warning -> terminal.getErr().println("warning: " + warning));
    fabrics.stream()
        .filter(fabric -> fabric.hosts().isEmpty())
        .forEach(fabric -> terminal.getErr().println("warning: " + withoutHosts(fabric)));
    Discovery.Counts counts = discovery.counts();
    terminal
        .getErr()
        .printf(
            "%s in %s, %s%n",
            Format.count(counts.hosts(), "host"),
            Format.count(counts.leafGroups(), "leaf group"),
            Format.count(discovery.tree().domains().size(), "HyperNode"));
    return 0;
  }

  private static String withoutHosts(Fabric fabric) {
    return fabric.source().id()
        + ": "
        + switch (fabric.source()) {
          case LABEL -> "no node has the lowest label of a type; --config names the labels";
          case NVLINK -> "no node is in an NVLink domain";
          default ->
              Warnings.about(
                      "no host has a link to any of the switches", fabric.switches().values())
                  .orElse("there are no switches");
        };
  }
}
