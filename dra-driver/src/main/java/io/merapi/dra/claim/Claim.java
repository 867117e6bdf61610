package io.merapi.dra.claim;

import io.merapi.dra.device.DeviceName;
import io.merapi.kube.Watch;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What a ResourceClaim has been allocated on this node. */
public record Claim(String namespace, String name, String uid, List<Part> parts) {
  /**
   * One allocated device.
   *
   * @param admin whether it is for admin access, which holds nothing and has no limit
   * @param memoryBytes of a share; 0 is all of the card
   * @param cores of a share, in percent; 0 is no throttle
   */
  public record Part(String request, String device, boolean admin, long memoryBytes, int cores) {
    /** Throws {@link IllegalArgumentException} for what no slice of ours has. */
    public Part {
      Objects.requireNonNull(request, "request");
      var _ = DeviceName.parse(device);
      if (memoryBytes < 0 || cores < 0 || cores > 100) {
        throw new IllegalArgumentException(
            "device %s cannot give %d bytes and %d cores".formatted(device, memoryBytes, cores));
      }
    }

    public DeviceName name() {
      return DeviceName.parse(device);
    }

    public long memoryOf(long cardBytes) {
      return memoryBytes == 0 ? cardBytes : memoryBytes;
    }
  }

  public Claim {
    parts = List.copyOf(parts);
  }

  /** The parts that others cannot have. */
  public Stream<Part> holdings() {
    return parts.stream().filter(part -> !part.admin());
  }

  /** {@code namespace/name}. */
  public String key() {
    return Watch.key(namespace, name);
  }
}
