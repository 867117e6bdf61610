package io.merapi.gpu.mig;

import io.merapi.gpu.host.Documents;
import io.merapi.gpu.host.WholeFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.zip.CRC32;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Keeps each card's checkpoint in a file. They are not synced to the disk: what loses a write also
 * ends the boot, and with it the instances.
 */
final class CheckpointFiles {
  private static final Logger LOG = LoggerFactory.getLogger(CheckpointFiles.class);
  private static final int FORMAT = 1;

  private final Path folder;
  private final Path bootId;
  private final BiConsumer<Path, String> writer;

  CheckpointFiles(Path folder, Path procfs) {
    this(folder, procfs, WholeFiles::write);
  }

  CheckpointFiles(Path folder, Path procfs, BiConsumer<Path, String> writer) {
    this.folder = folder;
    this.bootId = procfs.resolve("sys/kernel/random/boot_id");
    this.writer = writer;
  }

  /** One of an earlier boot comes back empty, and a missing or damaged one incomplete as well. */
  Checkpoint read(String card) throws MigException {
    try {
      String boot = Files.readString(bootId).strip();
      return stored(fileOf(card))
          .map(found -> found.boot().equals(boot) ? found : new Checkpoint(boot, true, List.of()))
          .orElseGet(() -> new Checkpoint(boot, false, List.of()));
    } catch (IOException failure) {
      throw new MigException("cannot read the checkpoint of card " + card + ": " + failure, true);
    }
  }

  void write(String card, Checkpoint checkpoint) throws MigException {
    JsonNode contents = JsonMapper.shared().valueToTree(checkpoint);
    JsonNode document =
        JsonMapper.shared()
            .createObjectNode()
            .put("format", FORMAT)
            .put("checksum", checksum(contents))
            .set("checkpoint", contents);
    try {
      writer.accept(fileOf(card), document.toString());
    } catch (UncheckedIOException failure) {
      throw new MigException(String.valueOf(failure.getMessage()), true);
    }
  }

  private static Optional<Checkpoint> stored(Path file) throws IOException {
    try {
      return Optional.of(parse(new String(Files.readAllBytes(file), StandardCharsets.UTF_8)));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } catch (IllegalArgumentException | JacksonException damage) {
      Path aside = file.resolveSibling(file.getFileName() + ".damaged");
      Files.move(file, aside, StandardCopyOption.REPLACE_EXISTING);
      LOG.warn(
          "A checkpoint is damaged, so it is kept as {} and rebuilt: {}",
          aside,
          damage.getMessage());
      return Optional.empty();
    }
  }

  private static Checkpoint parse(String text) {
    JsonNode document = Documents.json(text);
    JsonNode contents = document.path("checkpoint");
    if (document.path("format").asInt(0) != FORMAT || !contents.isObject()) {
      throw new IllegalArgumentException("it is not of format " + FORMAT);
    }
    // One wrong digit would make a running pod's instance look like another's.
    if (document.path("checksum").asLong(-1) != checksum(contents)) {
      throw new IllegalArgumentException("its checksum is wrong");
    }
    return JsonMapper.shared().treeToValue(contents, Checkpoint.class);
  }

  private static long checksum(JsonNode contents) {
    var checksum = new CRC32();
    checksum.update(contents.toString().getBytes(StandardCharsets.UTF_8));
    return checksum.getValue();
  }

  private Path fileOf(String card) {
    return folder.resolve(card + ".json");
  }
}
