package io.merapi.gpu.plugin.container;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One answer to the kubelet's Allocate.
 *
 * @param name of its CDI device, and never used again. It ends in a digest of the devices, so that
 *     the name of a damaged record's file is enough to make that record again
 * @param holder null until it is known, and then never changed
 */
record Allocation(String name, Set<String> devices, @Nullable Holder holder) {
  static Allocation fresh(Set<String> devices) {
    return new Allocation("c" + half(UUID.randomUUID()) + digest(devices), devices, null);
  }

  static boolean isNameFor(String name, Set<String> devices) {
    return name.endsWith(digest(devices));
  }

  private static String digest(Set<String> devices) {
    return half(
        UUID.nameUUIDFromBytes(
            String.join(" ", new TreeSet<>(devices)).getBytes(StandardCharsets.UTF_8)));
  }

  private static String half(UUID id) {
    return HexFormat.of().toHexDigits(id.getLeastSignificantBits());
  }
}
