package io.merapi.gpu.cdi;

import io.merapi.gpu.host.Documents;
import io.merapi.gpu.host.MissingException;
import io.merapi.gpu.host.WholeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Finds the toolkit's spec among a node's CDI specs, reading each file only when it has changed.
 */
public final class ToolkitSpecs {
  // By nvidia-ctk and by the GPU Operator's toolkit container, the better first.
  private static final List<String> KINDS = List.of("nvidia.com/gpu", "management.nvidia.com/gpu");

  private final List<Path> folders;
  private Map<Version, Reading> known = Map.of();

  private record Version(Path file, FileTime modified, long size) {}

  private record Reading(Optional<ToolkitSpec> spec, Optional<String> defect) {}

  /** Of two specs of one kind, that in the earlier folder wins. */
  public ToolkitSpecs(List<Path> folders) {
    this.folders = folders;
  }

  /** Throws {@link MissingException} unless there is a spec for this version of the driver. */
  public DriverEdits find(String driverVersion) {
    known = readAll();
    List<ToolkitSpec> specs =
        known.values().stream()
            .flatMap(reading -> reading.spec().stream())
            .sorted(Comparator.comparingInt(spec -> KINDS.indexOf(spec.kind())))
            .toList();
    for (ToolkitSpec spec : specs) {
      if (spec.flaw(driverVersion).isEmpty()) {
        return spec;
      }
    }
    if (!specs.isEmpty()) {
      throw new MissingException(specs.getFirst().flaw(driverVersion).orElseThrow());
    }
    throw new MissingException(
        "there is no CDI spec of kind %s in %s: install the NVIDIA container toolkit and %s%s"
            .formatted(
                KINDS.getFirst(),
                folders.stream().map(Path::toString).collect(Collectors.joining(" or ")),
                ToolkitSpec.MEND,
                known.values().stream()
                    .flatMap(reading -> reading.defect().stream())
                    .map(defect -> " (" + defect + ")")
                    .collect(Collectors.joining())));
  }

  private Map<Version, Reading> readAll() {
    Map<Version, Reading> readings = new LinkedHashMap<>();
    for (Path file :
        folders.stream().flatMap(folder -> WholeFiles.list(folder).stream()).toList()) {
      String name = file.getFileName().toString();
      if (!name.startsWith("merapi.io-") && (name.endsWith(".yaml") || name.endsWith(".json"))) {
        try {
          Version version = new Version(file, Files.getLastModifiedTime(file), Files.size(file));
          readings.put(version, known.containsKey(version) ? known.get(version) : read(file));
        } catch (IOException _) {
          // It has just been deleted.
        }
      }
    }
    return readings;
  }

  private static Reading read(Path file) {
    try {
      String text = Files.readString(file);
      ToolkitSpec spec =
          new ToolkitSpec(
              file,
              file.toString().endsWith(".json") ? Documents.json(text) : Documents.yaml(text));
      return new Reading(
          Optional.of(spec).filter(_ -> KINDS.contains(spec.kind())), Optional.empty());
    } catch (IOException | IllegalArgumentException failure) {
      return new Reading(
          Optional.empty(), Optional.of("cannot read " + file + ": " + failure.getMessage()));
    }
  }
}
