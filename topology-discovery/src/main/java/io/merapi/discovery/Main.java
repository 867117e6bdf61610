package io.merapi.discovery;

import io.merapi.discovery.configuration.DaemonOptions;
import io.merapi.discovery.controller.Controller;
import io.merapi.discovery.node.NodeCommand;
import io.merapi.discovery.render.Render;
import io.merapi.discovery.source.HostPrograms;
import io.merapi.kube.Program;
import io.merapi.kube.StartupException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code topology-discovery} program. Without a subcommand it is the controller. */
@Command(
    name = "topology-discovery",
    subcommands = {Render.class, NodeCommand.class},
    description = "Finds the network's tiers, and publishes them as HyperNodes.")
public final class Main extends Program {
  @Option(
      names = "--configmap",
      paramLabel = "NAMESPACE/NAME",
      description = "Holds volcano-controller.conf. Default: ${DEFAULT-VALUE}.")
  private String configMap = "volcano-system/volcano-controller-configmap";

  @Option(
      names = "--ibnetdiscover",
      paramLabel = "PROGRAM",
      description = "Its name or path on the host. Default: ${DEFAULT-VALUE}.")
  private String ibnetdiscover = "ibnetdiscover";

  @Mixin private final DaemonOptions options = new DaemonOptions();

  public static void main(String[] arguments) {
    System.exit(new Main().commandLine().execute(arguments));
  }

  /** It runs until a signal ends it, which may be at any time. */
  @Override
  public Integer call() {
    if (!configMap.matches("[^/]+/[^/]+")) {
      throw new StartupException("--configmap must be NAMESPACE/NAME");
    }
    String[] name = configMap.split("/", -1);
    var programs = new HostPrograms(options.hostRoot());
    new Controller(options.start(), name[0], name[1], programs, ibnetdiscover)
        .run(options.monitoringAddress());
    return 1;
  }
}
