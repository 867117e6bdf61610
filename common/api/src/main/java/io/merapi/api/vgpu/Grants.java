package io.merapi.api.vgpu;

import java.util.List;
import java.util.stream.Collectors;

/**
 * The format of {@link VgpuNames#GRANTS}: the shares of each container that asks for any, in the
 * order of {@link VgpuRequest#of}. Volcano writes the same, but grants nothing to sidecars.
 */
public final class Grants {
  private Grants() {}

  public static String format(List<List<Share>> containers) {
    return containers.stream()
        .map(shares -> shares.stream().map(Grants::entry).collect(Collectors.joining()))
        .collect(Collectors.joining(";"));
  }

  /**
   * Reads the annotation. Some releases of Volcano left an empty place for a container without a
   * GPU, and such places are skipped.
   *
   * @throws IllegalArgumentException naming what is wrong with it
   */
  public static List<List<Share>> parse(String text) {
    return Fields.entries(text, ";").stream()
        .map(container -> Fields.entries(container, ":").stream().map(Grants::share).toList())
        .toList();
  }

  private static String entry(Share share) {
    return share.card() + ",NVIDIA," + share.memory() + "," + share.cores() + ":";
  }

  private static Share share(String entry) {
    List<String> fields = Fields.of(entry, 4);
    // The grant of a MIG instance names its card, and then its place in brackets.
    String card = fields.getFirst().replaceFirst("\\[.*", "");
    return new Share(
        card,
        Fields.count(fields.get(2), "the memory on " + Fields.quote(card)),
        Fields.count(fields.get(3), "the cores on " + Fields.quote(card)));
  }
}
