package io.merapi.discovery.render;

import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import io.merapi.discovery.reader.BadInputException;
import io.merapi.discovery.reader.Documents;
import io.merapi.discovery.reader.Ibnetdiscover;
import io.merapi.discovery.reader.Labels;
import io.merapi.discovery.reader.Lldp;
import io.merapi.discovery.reader.LldpFabric;
import io.merapi.discovery.reader.NvLink;
import io.merapi.discovery.reader.UfmPorts;
import io.merapi.kube.StartupException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import tools.jackson.databind.JsonNode;

/** Reads the files of each source. A failure names its file. */
final class Inputs {
  private static final Path STANDARD_INPUT = Path.of("-");

  private interface Reading {
    void read(Path file, InputStream bytes) throws IOException;
  }

  private final Map<String, List<String>> labelTypes = new LinkedHashMap<>();

  /** Takes {@code networkTopologyTypes} from the daemon's configuration, or its ConfigMap. */
  void configure(Path configuration) {
    readEach(
        List.of(configuration),
        (_, bytes) -> {
          for (JsonNode document : Documents.read(bytes)) {
            addLabelTypes(document);
          }
          if (labelTypes.isEmpty()) {
            throw new BadInputException("it has no networkTopologyTypes");
          }
        });
  }

  Set<String> nodeNames(Path file) {
    return nodes(List.of(file)).names();
  }

  Fabric read(Source source, List<Path> files) {
    return switch (source) {
      case IBNETDISCOVER -> ibnetdiscover(files);
      case UFM -> ufm(files);
      case ROCE -> lldp(files);
      case LABEL -> labels(nodes(files));
      case NVLINK -> NvLink.fabric(nodes(files).nvLinkDomains());
    };
  }

  private static Fabric ibnetdiscover(List<Path> files) {
    List<Fabric> fabrics = new ArrayList<>();
    readEach(files, (_, bytes) -> fabrics.add(Ibnetdiscover.read(bytes)));
    if (fabrics.size() > 1) {
      throw new StartupException(
          "ibnetdiscover takes one file; give each dump a --source of its own");
    }
    return fabrics.getFirst();
  }

  private static Fabric ufm(List<Path> files) {
    UfmPorts ports = new UfmPorts();
    List<UfmPorts.Page> pages = new ArrayList<>();
    readEach(files, (_, bytes) -> pages.add(ports.read(bytes)));
    int rows = pages.stream().mapToInt(UfmPorts.Page::rows).sum();
    long total = pages.getFirst().total().orElse(0);
    if (rows < total) {
      throw new StartupException(
          "%s: only %d of UFM's %d ports are here: give each page"
              .formatted(files.getFirst(), rows, total));
    }
    Fabric fabric = ports.fabric();
    // UFM always sees a switch, so this is no fabric but a reply that has gone wrong.
    if (fabric.switches().isEmpty()) {
      throw new StartupException(
          "%s: none of its %d rows tells of a switch".formatted(files.getFirst(), rows));
    }
    return fabric;
  }

  /** A dump is of the device that its file is named after. */
  private static Fabric lldp(List<Path> files) {
    List<Lldp.Dump> dumps = new ArrayList<>();
    readEach(
        files,
        (file, bytes) -> {
          String device =
              file.equals(STANDARD_INPUT)
                  ? "localhost"
                  : file.getFileName()
                      .toString()
                      .replaceFirst("(?i)(\\.(json0?|txt))?(\\.gz)?$", "");
          SavedNodes nodes = new SavedNodes();
          for (JsonNode document : Documents.read(bytes)) {
            if (!nodes.add(document)) {
              dumps.add(Lldp.dump(device, document));
            }
          }
          dumps.addAll(nodes.neighbours());
        });
    try {
      return LldpFabric.of(dumps);
    } catch (BadInputException bad) {
      throw new StartupException(String.valueOf(bad.getMessage()));
    }
  }

  private Fabric labels(SavedNodes nodes) {
    return Labels.fabric(labelTypes.isEmpty() ? wellKnownLabelTypes() : labelTypes, nodes.labels());
  }

  private static Map<String, List<String>> wellKnownLabelTypes() {
    Map<String, List<String>> types = new LinkedHashMap<>();
    types.put("volcano", List.of("volcano.sh/hypercluster", "volcano.sh/hypernode"));
    types.put("tor", List.of("volcano.sh/tor"));
    types.put(
        "network",
        Stream.of("core", "spine", "leaf")
            .map(tier -> "network.topology.nvidia.com/" + tier)
            .toList());
    return types;
  }

  private SavedNodes nodes(List<Path> files) {
    SavedNodes nodes = new SavedNodes();
    readEach(
        files,
        (_, bytes) -> {
          boolean hasNodes = false;
          for (JsonNode document : Documents.read(bytes)) {
            hasNodes |= nodes.add(document);
          }
          if (!hasNodes) {
            throw new BadInputException(
                "it holds no nodes: give what 'kubectl get nodes -o json' prints");
          }
        });
    return nodes;
  }

  private void addLabelTypes(JsonNode document) throws IOException {
    document
        .findValues("networkTopologyTypes")
        .forEach(types -> labelTypes.putAll(Labels.types(types)));
    for (JsonNode entry : document.path("data")) {
      String text = entry.stringValue("");
      if (text.contains("networkTopologyTypes")) {
        addLabelTypes(
            Documents.read(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)))
                .getFirst());
      }
    }
  }

  private static void readEach(List<Path> paths, Reading reading) {
    for (Path file : paths.stream().flatMap(Inputs::filesIn).toList()) {
      try (InputStream bytes =
          file.equals(STANDARD_INPUT) ? System.in : Files.newInputStream(file)) {
        reading.read(file, file.toString().endsWith(".gz") ? new GZIPInputStream(bytes) : bytes);
      } catch (NoSuchFileException missing) {
        throw new StartupException(file + ": no such file");
      } catch (IOException failure) {
        throw new StartupException("cannot read " + file, failure);
      } catch (BadInputException bad) {
        throw new StartupException(file + ": " + bad.getMessage());
      }
    }
  }

  private static Stream<Path> filesIn(Path path) {
    if (!Files.isDirectory(path)) {
      return Stream.of(path);
    }
    try (Stream<Path> entries = Files.list(path)) {
      List<Path> files =
          entries
              .filter(Files::isRegularFile)
              .filter(file -> !file.getFileName().toString().startsWith("."))
              .sorted()
              .toList();
      if (files.isEmpty()) {
        throw new StartupException(path + ": the folder has no files");
      }
      return files.stream();
    } catch (IOException failure) {
      throw new StartupException("cannot read " + path, failure);
    }
  }
}
