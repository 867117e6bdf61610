package io.merapi.discovery.reader;

import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What InfiniBand's node descriptions say. They are free text, which hosts and firmware set. */
final class Descriptions {
  /** What firmware calls a device until its host or its operator names it. */
  private static final Pattern FACTORY =
      Pattern.compile(
          "(?i)Mellanox Technologies|^MT\\d{4,5}( |$)|^ConnectX|^QLogic Infiniband|^(0x)?\\p{XDigit}{16}$");

  private static final Pattern DEVICE_ONLY = Pattern.compile("(?i)HCA-\\d+|(mlx\\d|hfi1)_\\w+");
  private static final Pattern HOST = Pattern.compile("\\p{Alnum}[\\w.-]*");

  /**
   * As in {@code MF0;name:MQM8700/U1}, or {@code MF0;name:MCS8500/L20/U2} for a director's chip.
   */
  private static final Pattern MANAGED = Pattern.compile("MF\\d+;([^:]*):[^/]*(.*)");

  private Descriptions() {}

  /** Whether it is the part of a switch that computes for SHARP, which poses as an adapter. */
  static boolean isAggregationNode(String description) {
    return description.contains("Aggregation Node");
  }

  /** The host in a description such as {@code gpu-01 mlx5_0}. */
  static Optional<String> host(String description) {
    String first = description.strip().split("\\s+", 2)[0];
    return FACTORY.matcher(description.strip()).find()
            || DEVICE_ONLY.matcher(first).matches()
            || !HOST.matcher(first).matches()
        ? Optional.empty()
        : Optional.of(first);
  }

  /** Empty if nobody has named it. */
  static String switchName(String description) {
    Matcher managed = MANAGED.matcher(description.strip());
    if (managed.matches()) {
      return managed.group(1) + (managed.group(2).equals("/U1") ? "" : managed.group(2));
    }
    return FACTORY.matcher(description).find() ? "" : description.strip();
  }

  /** One spelling of a GUID, which tools print with or without a prefix and leading zeros. */
  static String guid(long number) {
    return HexFormat.of().toHexDigits(number);
  }
}
