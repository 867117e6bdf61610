package io.merapi.gpu.node;

import io.merapi.gpu.health.Gpus;
import io.merapi.gpu.mig.Cutter;
import io.merapi.gpu.mig.MigEdits;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The flags of a daemon that cuts MIG instances. */
public final class MigOptions {
  @Option(
      names = "--cards-directory",
      paramLabel = "FOLDER",
      description =
          "Records which instances are Merapi's. It must outlast a reboot, and be the same for the MIG and DRA daemons. Default: ${DEFAULT-VALUE}.")
  Path cardsDirectory = Path.of("/var/lib/merapi/cards");

  @Option(
      names = "--procfs-directory",
      paramLabel = "FOLDER",
      description = "Where procfs is mounted. Default: ${DEFAULT-VALUE}.")
  Path procfs = Path.of("/proc");

  public Cutter cutter(Gpus gpus) {
    return new Cutter(gpus, cardsDirectory, procfs);
  }

  public MigEdits edits() {
    return new MigEdits(procfs);
  }
}
