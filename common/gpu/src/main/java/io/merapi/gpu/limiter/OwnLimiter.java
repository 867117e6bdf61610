package io.merapi.gpu.limiter;

import io.merapi.gpu.cdi.Edits;
import io.merapi.gpu.host.MissingException;
import io.merapi.gpu.host.WholeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** Merapi's limiter. It alone can add up limits that come from several CDI devices. */
public final class OwnLimiter extends Limiter {
  private static final String HOME = "/usr/local/merapi/";
  private static final String NAME = "libmerapi-limiter.so";

  /** Where the daemons' images have the library. */
  public static final String IN_IMAGE = "/usr/local/lib/merapi/" + NAME;

  private final Path source;
  private final Path library;
  private final Path preload;
  private boolean copied;

  /** The library is copied from the source to the folder, which lies on the host. */
  public OwnLimiter(Path source, Path folder) {
    this.source = source;
    library = folder.resolve(NAME);
    preload = folder.resolve("merapi.preload");
  }

  @Override
  public Edits edits(List<Limit> limits, Path ownFile) {
    write(limits, ownFile);
    return preload().readOnly(ownFile, HOME + "limits");
  }

  /** Loads the library into each process. It does no harm to apply this more than once. */
  public Edits preload() {
    return new Edits()
        .readOnly(library, HOME + NAME)
        .readOnly(preload, PRELOAD)
        .scratch(HOME + "state", 16);
  }

  /** One of a container's limits. The file's name must differ from those of the others. */
  public Edits addend(Limit limit, Path ownFile) {
    write(List.of(limit), ownFile);
    return new Edits().readOnly(ownFile, HOME + "limits.d/" + ownFile.getFileName());
  }

  @Override
  void installFiles() {
    if (!copied || !Files.exists(library)) {
      try {
        WholeFiles.write(library, Files.readAllBytes(source));
      } catch (IOException _) {
        throw new MissingException("cannot read " + source);
      }
      copied = true;
    }
    WholeFiles.write(preload, HOME + NAME + "\n");
  }

  private static void write(List<Limit> limits, Path file) {
    WholeFiles.write(
        file,
        limits.stream()
            .map(limit -> limit.card() + " " + limit.memoryBytes() + " " + limit.cores() + "\n")
            .collect(Collectors.joining()));
  }
}
