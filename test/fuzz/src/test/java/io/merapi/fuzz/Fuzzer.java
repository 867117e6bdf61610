package io.merapi.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.merapi.cli.client.ClientTargets;
import io.merapi.controllers.admission.AdmissionTargets;
import io.merapi.controllers.cron.CronTargets;
import io.merapi.controllers.job.LedgerTargets;
import io.merapi.gpu.health.FaultTargets;
import io.merapi.gpu.node.MigWishTargets;
import io.merapi.gpu.plugin.settings.SettingsTargets;
import io.merapi.numa.machine.NumaTargets;
import io.merapi.server.UsageTargets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Jazzer's way in. Targets lie in their parser's package where that is not public. */
public final class Fuzzer {
  private static Target chosen;

  /** A run loads only one area, since Jazzer takes its time over each class. */
  private enum Area {
    FORMATS,
    SCHEDULER,
    ADMISSION,
    CONTROLLERS,
    GPU,
    NUMA,
    DISCOVERY,
    HUB,
    VCCTL;

    List<Target> targets() {
      return switch (this) {
        case FORMATS -> FormatTargets.all();
        case SCHEDULER -> join(SchedulerTargets.all(), UsageTargets.all());
        case ADMISSION -> AdmissionTargets.all();
        case CONTROLLERS -> join(CronTargets.all(), LedgerTargets.all());
        case GPU -> join(SettingsTargets.all(), join(FaultTargets.all(), MigWishTargets.all()));
        case NUMA -> NumaTargets.all();
        case DISCOVERY -> DiscoveryTargets.all();
        case HUB -> HubTargets.all();
        case VCCTL -> ClientTargets.all();
      };
    }

    private static List<Target> join(List<Target> first, List<Target> second) {
      return Stream.concat(first.stream(), second.stream()).toList();
    }
  }

  private Fuzzer() {}

  /** Lists each target as AREA/NAME, and puts its samples in a corpus below the given folder. */
  public static void main(String[] arguments) throws Exception {
    for (Area area : Area.values()) {
      for (Target target : area.targets()) {
        String name = area.name().toLowerCase(Locale.ROOT) + "/" + target.name();
        Path corpus = Files.createDirectories(Path.of(arguments[0], name, "corpus"));
        for (int index = 0; index < target.samples().size(); index++) {
          Files.writeString(corpus.resolve("sample-" + index), target.samples().get(index));
        }
        System.out.println(name);
      }
    }
  }

  /** A sample that is refused would leave the depths of its parser untried, so it is a failure. */
  public static void fuzzerInitialize(String[] arguments) throws Exception {
    String[] names = arguments[0].split("/");
    chosen =
        Area.valueOf(names[0].toUpperCase(Locale.ROOT)).targets().stream()
            .filter(target -> target.name().equals(names[1]))
            .findFirst()
            .orElseThrow();
    for (String sample : chosen.samples()) {
      chosen.parser().read(sample.getBytes(UTF_8));
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    chosen.run(input);
  }
}
