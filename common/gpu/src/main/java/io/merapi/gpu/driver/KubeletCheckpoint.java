package io.merapi.gpu.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/** The kubelet's own record of device resources. No API tells of one whose plugin has gone. */
final class KubeletCheckpoint {
  /**
   * The names of resources.
   *
   * @param registered those whose plugins are there, or are still expected back
   * @param allocated those that pods had when the record was written
   */
  record Contents(Set<String> registered, Set<String> allocated) {
    static final Contents EMPTY = new Contents(Set.of(), Set.of());
  }

  private final Path file;
  private List<?> stamp = List.of();
  private Contents contents = Contents.EMPTY;

  KubeletCheckpoint(Path kubeletDirectory) {
    file = kubeletDirectory.resolve("device-plugins/kubelet_internal_checkpoint");
  }

  /** A record that is absent or unreadable is empty, as it is for the kubelet. */
  Contents read() {
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      List<?> latest = Arrays.asList(now.fileKey(), now.lastModifiedTime(), now.size());
      if (!latest.equals(stamp)) {
        contents = parse();
        stamp = latest;
      }
      return contents;
    } catch (IOException | JacksonException _) {
      return Contents.EMPTY;
    }
  }

  /** As a stream, since it may have megabytes of device IDs. */
  private Contents parse() {
    var found = new Contents(new HashSet<>(), new HashSet<>());
    try (JsonParser parser = JsonMapper.shared().createParser(file)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.VALUE_STRING && "ResourceName".equals(parser.currentName())) {
          found.allocated().add(parser.getString());
        } else if (token == JsonToken.PROPERTY_NAME
            && "RegisteredDevices".equals(parser.streamReadContext().getParent().currentName())) {
          found.registered().add(parser.currentName());
        }
      }
    }
    return found;
  }
}
