package io.merapi.node;

import java.util.List;
import java.util.regex.Pattern;

/** A card as a container sees it: its size by CUDA and by NVML. */
record Seen(String uuid, long cudaBytes, long nvmlBytes) {
  private static final Pattern LINE =
      Pattern.compile("uuid=(\\S+) cuda_total=(\\d+) .*nvml_total=(\\d+)");

  static Seen card(String uuid, long mebibytes) {
    return new Seen(uuid, mebibytes << 20, mebibytes << 20);
  }

  /** Reads the output of {@code cuda-probe size}. */
  static List<Seen> parse(String output) {
    return LINE.matcher(output)
        .results()
        .map(line ->
            new Seen(line.group(1), Long.parseLong(line.group(2)), Long.parseLong(line.group(3))))
        .toList();
  }
}
